"""A table that is only a map, in a channel with another bot."""

import pytest

import bot.commands.everything  # noqa: F401
from bot.commands.registry import COMMANDS
from bot.commands.sharing import MAP_COMMANDS
from bot.render.description import unit_facts
from bot.words import words_for

THEIRS = [
    *("!i join", "!init next", "!init", "!initiative begin", "!roll 1d20", "!r 1d20+5", "!rr 2 d6"),
    *("!cast fireball -t Orc", "!attack Orc", "!a dagger", "!help", "!help cast", "!help save"),
    *("!char", "!character list", "!save dex", "!save death adv", "!check stealth", "!race elf"),
    *("!import https://example.com/sheet", "!status prone", "!rule cover", "!map -t Orc|C3"),
    *("!move -t Orc C4", "!damage Orc 3", "!start", "!end", "!rest", "!攻撃 Orc", "!2d6", "!d20"),
    *("2D6+1", "d20", "D66", "1d100<=50", "CC<=50", ":MP-3", ":HP-3", "I attack the Orc"),
    *("!s dex", "!s wisdom adv", "!y", "!no", "!join -p 12"),
    "!roll 1d20\n!roll 1d6",
    "!multiline\n!i next\n!r 1d20",
]


@pytest.fixture
async def table(chat):
    await chat.say("!new map")
    await chat.say("!spawn Orc C3")
    await chat.say("!join Ann A1", "ann")
    return chat


def test_every_map_command_exists():
    assert COMMANDS.keys() >= MAP_COMMANDS


async def test_the_other_bots_lines_get_no_answer(table):
    for user in ("gm", "ann"):
        assert [line for line in THEIRS if (await table.say(line, user)).reply.posts] == []


async def test_a_bare_join_by_someone_on_the_map_is_for_the_other_bot(table):
    for line in ("!join", "!join adv"):
        assert not (await table.say(line, "ann")).reply.posts
    assert (await table.say("!join Owl", "ann")).unit("Owl")
    assert (await table.say("!join", "bob")).unit("bob")


async def test_its_own_lines_are_answered(table):
    lines = ["!map", "!status Orc", "!save crypt", "!help map", "!ヘルプ", "!move Orc D4"]
    lines += ["!measure Ann Orc", "!effect Orc prone", "!rule fog sight", "!undo", "!replay"]
    for line in lines:
        assert (await table.say(line)).status == "ok", line
    assert (await table.say("I move to H8", "ann")).unit("Ann")["at"] == "H8"


async def test_a_slash_command_that_is_not_about_the_map_says_so(table):
    heard = await table.say("attack Orc", "ann", addressed=True)
    assert heard.code == "not_now"
    assert "only a map" in heard.text


async def test_no_hp_is_shown(table):
    for line in ("!order", "!status Orc", "!board text", "!finish"):
        assert "HP" not in (await table.say(line)).text
    heard = table.history[2]
    view = heard.scene.battle
    assert heard.unit("Orc")["hp"] is None
    assert "HP" not in " ".join(unit_facts(view, view.units[0], words_for("en")))
