"""A GM's command on several targets."""

import pytest

from tests.support.scenarios import alice, begin, goblin

UNITS = (alice(), goblin(), goblin(name="Wolf", at="A1"), goblin(name="鬼", at="L12"))


def hurt(heard):
    return {name: 30 - unit["hp"] for name, unit in heard.state["units"].items() if unit["hp"] < 30}


@pytest.mark.parametrize(
    ("targets", "names"),
    [
        ("Goblin and Wolf ", "Goblin Wolf"),
        ("Goblin, Wolf, and Alice ", "Goblin Wolf Alice"),
        ("Goblinと鬼に", "Goblin 鬼"),
        ("red and Wolf ", "Goblin Wolf 鬼"),
        ("赤チームに", "Goblin Wolf 鬼"),
        ("team blue ", "Alice"),
        ("味方に", "Alice"),
        ("enemies ", "Goblin Wolf 鬼"),
        ("敵全員に", "Goblin Wolf 鬼"),
        ("everyone ", "Alice Goblin Wolf 鬼"),
        ("enemies except Wolf ", "Goblin 鬼"),
        ("everyone but Alice and 鬼 ", "Goblin Wolf"),
        ("鬼以外の敵に", "Goblin Wolf"),
        ("Goblinと鬼を除く全員に", "Alice Wolf"),
        ("敵 鬼以外 ", "Goblin Wolf"),
        ("敵以外の全員に", "Alice"),
    ],
)
async def test_one_roll_and_one_undo(chat, targets, names):
    await begin(chat, *UNITS)
    heard = await chat.say(f"!damage {targets}1D6", rolls=[4, 1, 1])
    assert hurt(heard) == dict.fromkeys(names.split(), 4)
    assert hurt(await chat.say("!undo")) == {}


@pytest.mark.parametrize(
    "line", ["damage Wolf and Bear 3", "effect Wolfと熊 毒", "hide red zyzzyx", "damage area 3"]
)
async def test_an_unknown_target_stops_it_all(chat, line):
    await begin(chat, *UNITS)
    before = (await chat.session()).battle
    assert (await chat.say(f"!{line}")).status == "refused"
    assert (await chat.session()).battle == before


async def test_a_word_that_is_a_team_and_begins_a_name_is_not_guessed(chat):
    await begin(chat, *UNITS, goblin(name="Red Dragon", at="J2"))
    assert (await chat.say("!damage red 5")).status == "refused"
    assert hurt(await chat.say("!damage Red Dragon 5")) == {"Red Dragon": 5}


async def test_the_other_commands(chat):
    await begin(chat, *UNITS)
    assert (await chat.say("!effect red slow move-1")).unit("Wolf")["effects"] == ["slow"]
    assert (await chat.say("!effect red remove slow")).unit("鬼")["effects"] == []
    await chat.say("!hide Goblin and Wolf")
    assert list((await chat.say("!order", "alice")).state["units"]) == ["Alice", "鬼"]
    await chat.say("!reveal red")
    assert len((await chat.say("!order", "alice")).state["units"]) == 4
    await chat.say("!set Alice and Goblin and Wolf hp 0")
    assert (await chat.say("!remove down")).state["order"] == ["Alice", "鬼"]


@pytest.mark.parametrize("targets", ["goblins ", "all the goblins ", "Goblin全員に", "Goblinたち "])
async def test_a_plural_is_all_of_that_name(chat, targets):
    pack = goblin(name="Goblin A"), goblin(name="Goblin B", at="A1")
    await begin(chat, alice(), *pack, goblin(name="Goblin King", at="L12"))
    assert hurt(await chat.say(f"!damage {targets}3")) == {"Goblin A": 3, "Goblin B": 3}
