"""Messages that are not certain: what is offered for them, and what is let pass."""

import pytest

from bot.language.reader import read
from engine.battle import Turn
from tests.support.speech import heard, offered, stage

FRIENDS, FOES = {"アン": "E5", "Bob": "C5"}, {"オークA": "E2", "オークB": "H5"}
BATTLE = stage(FRIENDS, FOES)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("galumph over to F4", "walk F4"),
        ("F4までのっそのっそ", "walk F4"),
        ("might you shuffle me along to F4, please?", "walk F4"),
        ("オークAじゃない方を撃つ", "shoot オークB"),
        ("shoto orc a", "shoot オークA"),
        ("fcae east", "face E"),
        ("I slather Bob in goodness", "heal Bob"),
        ("I give orc a a taste of my sword, yummy", "walk E3, attack オークA"),
        ("Bob looks peaky. Healing.", "heal Bob"),
        ("アンはE3へ駆けた", "run E3"),
        ("She ponders the void. (wait action)", "wait"),
        ("turn around", "face S"),
        ("もう終わり", "end"),
    ],
)
def test_the_likeliest_reading_comes_first(text, first):
    readings = offered(text, BATTLE)
    assert readings[0] == first and len(readings) <= 3


def test_of_readings_that_fit_alike_the_legal_one_comes_first():
    behind = stage(FRIENDS, {"Orc A": "E9", "Orc B": "E4"})
    assert offered("I stab the orc thusly", behind)[0] == "attack Orc B"


def test_a_crowd_gives_three_readings_in_chat_and_all_to_a_command():
    crowd = stage(FRIENDS, {f"Orc {n}": f"{column}3" for n, column in enumerate("CDEFG", 1)})
    assert [len(offered("shoot the orc", crowd, commanded)) for commanded in (False, True)] == [
        3,
        5,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "オークAじゃない方",
        "That's a d6",
        "D6.",
        "E3ね",
        "E3ね、了解",
        "オークAを攻撃ですね",
        "北に2マスね",
        "E3まで2マス",
        "I'm at E4",
        "two down",
        "solid hit on orc a",
        "before I shoot orc a, I walk to E4",
        "shoot orc a, moving to E4 first",
        "hit orc a, then hit orc a",
        "shoot orc a, not with the bow",
    ],
)
def test_what_may_be_meant_otherwise_is_not_acted_on(text):
    assert heard(text, BATTLE) in ("-", "?")


@pytest.mark.parametrize(
    "text",
    [
        "where would E3 get me",
        "if I reach E3 I'm toast",
        "Bob, get yourself to D4",
        "orc a hits like a truck",
        "I clobbered orc a last week",
        "オークAの魔法こわすぎ",
        "E3は危険かもね",
        "F4把握",
        "オークAは撃たないでおく",
        "the violins swell and we all head home",
        "駅まで走ったら間に合いました",
    ],
)
def test_talk_draws_no_prompt(text):
    assert heard(text, BATTLE) == "-"


def test_an_everyday_word_ends_a_turn_in_which_something_was_done():
    moved = BATTLE.changed(turns=(Turn(unit=1, deeds=("walk",)),))
    assert [heard("that's it", battle) for battle in (BATTLE, moved)] == ["?", "end"]


def test_a_name_is_suggested_only_if_the_verb_could_be_aimed_at_it():
    battle = stage({"Ann": "E5", "Marla": "C5"}, {"Marlo": "E2", "Marly": "H5"})
    battle = battle.with_units(battle.by_id[4].changed(hp=0))
    for verb, name in (("attack", "Marlo"), ("heal", "Marla")):
        refusal = read(f"{verb} Marlx", battle, battle.units[0], commanded=True).refusal
        assert [unit.name for unit in refusal.facts["units"]] == [name]
