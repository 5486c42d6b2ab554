"""Roundabout delays, slips in names, and spells that the unit lacks."""

import pytest

from bot.language.reader import read
from bot.present.actions import meaning
from tests.support.speech import heard, stage

FRIENDS = {"アン": "E5", "Bob": "C5", "ボブ太": "F6", "ジグ": "F5"}
BATTLE = stage(FRIENDS, {"Goblin A": "E4", "Goblin B": "D4", "オーク": "F4"})
BATTLE = BATTLE.changed(queue=BATTLE.order[1:])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Bob can go ahead of me", "delay Bob"),
        ("I'll take my turn after Bob", "delay Bob"),
        ("I'll wait for Bob to go", "delay Bob"),
        ("drop me below Bob in the order", "delay Bob"),
        ("skip me for now, come back to me later", "delay"),
        ("ジグさんお先にどうぞ", "delay ジグ"),
        ("ジグが終わってから動きます", "delay ジグ"),
        ("行動順をジグの後ろに", "delay ジグ"),
        ("手番を保留します", "delay"),
        ("heal Bbo", "heal Bob"),
        ("I attack the goblni", "attack Goblin A"),
        ("オオクを攻撃", "attack オーク"),
        ("ジクを回復", "heal ジグ"),
    ],
)
def test_it_is_offered_and_not_done(text, first):
    (action,) = read(text, BATTLE, BATTLE.units[0], commanded=False).options[0]
    assert meaning(action, BATTLE) == first


@pytest.mark.parametrize(
    "text",
    [
        "Bob goes after me",
        "last round",
        "is Bob done",
        "ジグの番です",
        "最後のターン",
        "ジグは後で",
    ],
)
def test_other_talk_of_the_order_is_talk(text):
    assert heard(text, BATTLE) == "-"


def test_going_behind_someone_is_still_a_walk():
    assert heard("ジグの後ろに移動", BATTLE).startswith("walk")


@pytest.mark.parametrize(
    "text",
    ["魔法 ほげほげ オーク", "魔法 Goblin A ほげほげ", "魔法 ほげほげ E3", "cast ほげほげ at E3"],
)
def test_a_spell_that_it_lacks_is_named_as_one(text):
    refusal = read(text, BATTLE, BATTLE.units[0], commanded=True).refusal
    assert (refusal.reason, refusal.facts["name"]) == ("language.unknown_weapon", "ほげほげ")


@pytest.mark.parametrize("commanded", [False, True])
@pytest.mark.parametrize("text", ["I wait for Goblin A to attack", "I will wait for Bob to go"])
def test_what_another_is_awaited_to_do_is_not_done(text, commanded):
    assert heard(text, BATTLE, commanded) in ("?", "-", "!not_understood")


def test_nor_is_what_the_speaker_gets_ready_for():
    assert heard("I get ready for Goblin A to attack", BATTLE) in ("?", "-")
