import pytest

from bot.language.names import find_unit, is_reserved, match_units, split_unit
from bot.language.text import fold
from engine.refusal import Refusal
from tests.support.speech import stage

BATTLE = stage(
    {"アリス": "E5", "Dan": "C5", "Daniel": "C6", "山田太郎": "C7", "Sir Kay, Jr.": "C8"},
    {
        "ゴブリン1": "E2",
        "ゴブリン10": "H5",
        "オークA": "A1",
        "オークB": "B1",
        "Troll": "K1",
        "狼": "L1",
    },
)


def matches(text, battle=BATTLE):
    return [unit.name for unit in match_units(text, battle, battle.units[0])]


@pytest.mark.parametrize(
    ("forms", "name"),
    [
        ("ゴブリン1|ｺﾞﾌﾞﾘﾝ１|ごぶりん1|ゴブ1|ゴブリン一|ゴブリン1号|goblin 1|gob1|E2", "ゴブリン1"),
        ("ゴブリン10|ゴブ10", "ゴブリン10"),
        ("Dan|DAN|Danさん|ダン", "Dan"),
        ("Daniel|dani|ダニエル", "Daniel"),
        ("オークA|おーくえー|orc a|A", "オークA"),
        ("アリス|alice|arisu|アリスちゃん|自分|me", "アリス"),
        ("山田|太郎|たろう|山田さん", "山田太郎"),
        ("Sir Kay, Jr.|kay", "Sir Kay, Jr."),
        ("トロール|troll", "Troll"),
        ("おおかみ|wolf", "狼"),
    ],
)
def test_the_ways_to_name_a_unit(forms, name):
    assert {form: matches(form) for form in forms.split("|")} == {
        form: [name] for form in forms.split("|")
    }


@pytest.mark.parametrize(
    "text", ["ゴブリン2", "ゴブリン100", "オークC", "Dann", "Trol1", "Torll", "A9", ""]
)
def test_a_near_miss_is_nobody(text):
    assert matches(text) == []


def test_a_name_beats_a_nickname_which_beats_a_short_form():
    battle = BATTLE.with_units(BATTLE.by_id[1].changed(nicknames=("Dan", "Dani")))
    assert (matches("Dan", battle), matches("Dani", battle)) == (["Dan"], ["アリス"])


def test_names_that_fold_alike_are_told_apart_by_their_characters():
    battle = stage({"ネコ": "A1", "ねこ": "A2"}, {})
    assert [matches(text, battle) for text in ("ねこ", "ﾈｺ")] == [["ねこ"], ["ネコ", "ねこ"]]


@pytest.mark.parametrize(
    ("text", "code", "names"),
    [("オーク", "not_understood", ["オークA", "オークB"]), ("Torll", "unknown_unit", ["Troll"])],
)
def test_a_refusal_lists_whom_it_may_mean(text, code, names):
    with pytest.raises(Refusal) as refused:
        find_unit(text, BATTLE)
    assert refused.value.code == code
    assert [unit.name for unit in refused.value.facts["units"]] == names


@pytest.mark.parametrize(
    ("text", "name", "rest"),
    [
        ("ｵｰｸA ＨＰ 5", "オークA", "ＨＰ 5"),
        ("オークAhp 5", "オークA", "hp 5"),
        ("ゴブリン10 1", "ゴブリン10", "1"),
        ("ゴブリン1 0", "ゴブリン1", "0"),
        ("Troll12", "Troll", "12"),
        ("Daniel E3", "Daniel", "E3"),
        ("Sir Kay, Jr. name Kay", "Sir Kay, Jr.", "name Kay"),
        ("狼毒 3T", "狼", "毒 3T"),
    ],
)
def test_the_rest_keeps_its_characters(text, name, rest):
    unit, left = split_unit(text, BATTLE)
    assert (unit.name, left) == (name, rest)


def test_cells_and_directions_are_reserved():
    assert all(map(is_reserved, ["P1", "ａａ１０", "NE", "north", "北東"]))
    assert not any(map(is_reserved, ["Orc2", "A", "北斗", "R2-D2"]))


def test_folding():
    assert fold("ｺﾞﾌﾞﾘﾝＡ　It’s") == "ごぶりんa it's"
