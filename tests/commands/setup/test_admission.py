"""Joining late, or on another side, waits for a GM."""

import pytest

from bot.table.dispatch import concerns
from tests.support.scenarios import alice, begin, bob, goblin, scenario
from tests.support.table import Chat

LURKER = goblin(name="Lurker", at="A1", hidden=True)
PROVOKING = (goblin(at="E4"), alice())
"""The goblin's `walk E1` draws a free attack, so the GM is asked about it."""


async def test_a_late_joiner_waits_for_the_gm_who_sees_the_figures(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!join Zed hp=99 extra_targets=7", "eve")
    assert (heard.status, heard.pings) == ("asked", ("gm",))
    assert "HP 99/99" in heard.text.splitlines() and "extra_targets=7" in heard.text
    for user in ("eve", "alice"):
        assert (await chat.say("!yes", user)).status == "refused"
        assert (await chat.press("admit 1", user)).code == "not_allowed"
    zed = (await chat.say("!yes")).unit("Zed")
    assert (zed["hp"], zed["player"], zed["team"]) == (99, "eve", "blue")


@pytest.mark.parametrize("word", ["はい", "yes"])
async def test_the_gm_needs_no_prefix(word):
    async with Chat(concerns=concerns) as chat:
        await begin(chat, alice(), goblin())
        await chat.say("!join Zed", "eve")
        assert (await chat.say(word, "eve")).status == "ignored"
        assert (await chat.say(word)).unit("Zed")["player"] == "eve"


async def test_an_ok_long_afterwards_admits_nobody(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!join Zed", "eve")
    await chat.wait(3600)
    heard = await chat.say("ok")
    assert heard.status == "asked" and "Zed" not in heard.state["units"]
    assert "Zed" in (await chat.say("ok")).state["units"]


@pytest.mark.parametrize("line", ["claim Goblin", "join Spy red", "join Spy team=green"])
async def test_another_side_waits_even_in_the_lobby_and_with_joins_open(chat, line):
    await chat.load(scenario(alice(), goblin(), LURKER))
    assert (await chat.say("!config joins open")).status == "ok"
    heard = await chat.say(f"!{line}", "eve")
    assert heard.status == "asked" and "Lurker" not in heard.state["units"]
    await chat.say("!no")
    assert "Lurker" not in (await chat.say("!board private", "eve")).state["units"]
    assert (await chat.say("!yes")).code == "not_now"


async def test_joins_open_lets_a_late_joiner_in(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!卓設定 途中参加 自由")
    assert (await chat.say("!join Zed", "eve")).status == "ok"


async def test_several_requests_outlast_the_fight_and_a_restart(saved_chat):
    chat = saved_chat
    await begin(chat, alice(), goblin())
    asked = await chat.say("!join Zed F5", "eve")
    await chat.say("!join Zed", "dan")
    await chat.say("!walk F5", "alice")
    await chat.restart()
    unsure = await chat.say("!yes")
    assert unsure.status == "asked" and len(unsure.state["units"]) == 2
    assert (await chat.press("admit 1", on=asked)).unit("Zed")["at"] != "F5"
    assert (await chat.press("admit 1", on=asked)).status == "refused"
    assert (await chat.say("!yes")).unit("Zed A")["player"] == "dan"


async def test_the_gm_s_own_question_comes_first(chat):
    await begin(chat, *PROVOKING)
    await chat.say("!join Zed", "eve")
    assert (await chat.say("!walk E1")).status == "asked"
    assert "Zed" not in (await chat.say("!yes", rolls=[100])).state["units"]
    assert "Zed" in (await chat.say("!yes")).state["units"]


async def test_a_yes_to_a_question_that_has_lapsed_admits_nobody(chat):
    await begin(chat, *PROVOKING)
    await chat.say("!join Zed", "eve")
    await chat.say("!forget")
    assert "Zed" not in (await chat.say("!yes")).state["units"]


async def test_a_player_s_question_stays_the_player_s(chat):
    await begin(chat, *reversed(PROVOKING))
    await chat.say("!walk E8", "alice")
    await chat.say("!join Zed", "eve")
    unsure = await chat.say("!yes")
    assert (unsure.status, unsure.unit("Alice")["at"]) == ("asked", "E5")
    assert (await chat.say("yes", "alice", rolls=[100])).unit("Alice")["at"] == "E8"


async def test_what_is_admitted_is_what_was_shown(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!char Zed hp=10 team=red", "eve")
    await chat.say("!join Zed", "eve")
    await chat.say("!char Zed hp=999", "eve")
    zed = (await chat.say("!admit Zed")).unit("Zed")
    assert (zed["hp"], zed["team"]) == (10, "blue")


async def test_a_claim_lapses_when_its_unit_is_given_away_and_can_be_withdrawn(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!claim Goblin", "eve")
    await chat.say("!claim Goblin", "dan")
    await chat.say("!no", "dan")
    await chat.say("!claim Goblin alice")
    heard = await chat.say("!yes")
    assert (heard.status, heard.unit("Goblin")["player"]) == ("refused", "alice")


@pytest.mark.parametrize("line", ["claim Goblin eve", "set Goblin player eve"])
@pytest.mark.parametrize(("team", "player"), [("blue", ""), ("heroes", "alice")])
async def test_later_joiners_do_not_follow_someone_to_the_enemy(chat, line, team, player):
    hero = {"name": "Alice", "team": team} | ({"player": player} if player else {})
    await chat.load(scenario(goblin(), hero, LURKER))
    await chat.say(f"!{line}")
    assert (await chat.say("!join Zed", "dan")).unit("Zed")["team"] == team
    assert (await chat.say("!join Spy red", "fay")).status == "asked"


async def test_an_empty_seat_and_its_secrets_are_for_a_moderator(chat):
    await begin(chat, alice(), bob(), goblin(), LURKER)
    await chat.say("!forget confirm")
    for line in ("gm", "gm bob", "new", "demo", "solo", "load demo", "undo", "log gm", "export"):
        heard = await chat.say(f"!{line}", "alice")
        assert heard.code == "not_allowed" and "Lurker" not in heard.state["units"], line
    await chat.say("!gm bob", "mod", moderator=True)
    assert (await chat.session()).gms == ("bob",)


@pytest.mark.parametrize("first", [0, 1])
async def test_a_question_about_overwriting_keeps_its_yes(chat, first):
    await begin(chat, alice(), goblin())
    await chat.say("!save Mill")
    questions = [("!save Mill", "gm"), ("!join Zed", "eve")]
    for question in (questions[first], questions[1 - first]):
        assert (await chat.say(*question)).status == "asked"
    saved = await chat.say("!yes")
    assert saved.status == "ok" and "Zed" not in saved.state["units"]
    assert "Zed" in (await chat.say("!yes")).state["units"]
