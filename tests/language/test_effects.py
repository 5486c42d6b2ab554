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
        ("aid extra_hp+5 3 turns", {"name": "aid", "extra_hp": 5, "turns": 3}),
        ("aid temp hp+5", {"name": "aid", "extra_hp": 5}),
        ("守り 一時HP+5", {"name": "守り", "extra_hp": 5}),
        ("守り追加ＨＰ＋５", {"name": "守り", "extra_hp": 5}),
        ("aid max_hp+5", {"name": "aid", "changes": {"max_hp": 5}}),
        ("aim hit+10%", {"name": "aim", "changes": {"hit": 10}}),
        ("exhaustion level 2", {"name": "exhaustion level 2"}),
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


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("aid current_hp+5", "current_hp+5"),
        ("aid extra_hp-5", "extra_hp-5"),
        ("rage damage+50%", "damage+50%"),
        ("bless hit 5", "hit 5"),
        ("bless hit=5 3T", "hit=5"),
        ("bless hit+1d4", "d4"),
        ("haste move x2", "move x2"),
        ("護り 火耐性50", "火耐性50"),
        ("bless 1 minute", "1 minute"),
        ("毒 3分", "3分"),
        ("bless hit+1 hit+2", "hit+2"),
        ("bless 2T 3T", "3T"),
    ],
)
def test_a_word_that_the_effect_would_not_use_is_named(text, word):
    with pytest.raises(Refusal) as refused:
        read_effect(text)
    assert refused.value.facts["word"] == word
