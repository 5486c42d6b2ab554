import pytest

from bot.language.effects import read_effect
from engine.refusal import Refusal
from engine.unit import Effect


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("poison", {"name": "poison"}),
        ("祝福 命中+10 3T", {"name": "祝福", "changes": {"hit": 10}, "turns": 3}),
        ("祝福命中＋１０　３ターン", {"name": "祝福", "changes": {"hit": 10}, "turns": 3}),
        (
            "Haste move+2 ap+1 2 turns",
            {"name": "Haste", "changes": {"move": 2, "ap": 1}, "turns": 2},
        ),
        ("鈍化 防御点-2", {"name": "鈍化", "changes": {"armour": -2}}),
        ("Fire Ward resist fire+50", {"name": "Fire Ward", "resist": {"fire": 50}}),
        ("護り 火耐性+50", {"name": "護り", "resist": {"fire": 50}}),
        ("Web paralysis 1T", {"name": "Web", "statuses": ("paralysis",), "turns": 1}),
        ("睡眠 2T", {"name": "睡眠", "statuses": ("sleep",), "turns": 2}),
        ("hit-5", {"name": "hit-5", "changes": {"hit": -5}}),
        ("rally strength+20%", {"name": "rally", "strength": 20}),
    ],
)
def test_an_effect_is_read(text, fields):
    assert read_effect(text) == Effect(**fields)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "effect_name"),
        ("3T", "effect_name"),
        ("haste luck+2", "effect_part"),
        ("haste move+2 soon", "effect_part"),
        ("haste 0T", "effect_part"),
        ("x" * 33, "long_effect"),
        ("haste move+99999999", "big_number"),
    ],
)
def test_a_bad_effect_names_its_fault(text, reason):
    with pytest.raises(Refusal) as refused:
        read_effect(text)
    assert refused.value.reason == f"language.{reason}"
