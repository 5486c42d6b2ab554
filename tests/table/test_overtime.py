"""What a table hears, and keeps, when a command runs out of time."""

import pytest

from bot import budget
from bot.referee import npcs
from bot.table.pipeline import dispatch
from tests.support.duel import DUEL
from tests.support.table import Chat

PACK = DUEL + "".join(
    f'[[units]]\nname = "Wolf{n}"\nteam = "red"\nat = "F{n}"\ninitiative = {10 - n}\n'
    for n in (1, 2)
)


def run_away():
    """Skips to the end of the time that is allowed, and works on."""
    budget.current().spent = budget.current().limit
    while True:
        pass


async def wasteful(call):
    outcome = await dispatch(call)
    if call.user == "waster":
        run_away()
    return outcome


@pytest.mark.parametrize(("lang", "words"), [("en", "5 seconds"), ("ja", "5秒")])
async def test_it_says_so_and_changes_nothing_not_even_the_next_roll(lang, words):
    rolls = []
    for wastes in (False, True):
        async with Chat(dispatch=wasteful, lang=lang) as chat:
            await chat.load(DUEL)
            before = await chat.session()
            if wastes:
                heard = await chat.say("!roll 9D100", user="waster")
                assert (heard.status, heard.code) == ("refused", "too_big") and words in heard.text
            assert await chat.session() == before
            rolls.append((await chat.say("!roll 9D100")).text)
    assert rolls[0] == rolls[1]


async def test_a_run_of_npc_turns_keeps_the_whole_ones_and_can_go_on(monkeypatch):
    play_turn = npcs.play_turn

    def stalling(play, unit, *args, **named):
        play_turn(play, unit, *args, **named)
        if play[unit].name == "Wolf1":
            run_away()

    async with Chat() as chat:
        await chat.load(PACK)
        await chat.say("!start")
        await chat.say("!auto on")
        monkeypatch.setattr(npcs, "play_turn", stalling)
        heard = await chat.say("!end", user="alice")
        assert heard.status == "ok" and "!auto goes on" in heard.text
        assert heard.state["turn"] == "Wolf1"
        assert heard.unit("ゴブリン")["at"] != "F3" and heard.unit("Wolf1")["at"] == "F1"
        assert (await chat.say("!auto")).code == "too_big"
        monkeypatch.undo()
        assert (await chat.say("!auto")).unit("Wolf1")["at"] != "F1"


async def test_an_overheard_message_and_a_timer_are_held_to_it_too():
    stalls = False

    async def stalling(call):
        if stalls:
            run_away()
        return await dispatch(call)

    async with Chat(dispatch=stalling) as chat:
        await chat.load(DUEL)
        await chat.say("!start")
        assert (await chat.say("!config timer 1m")).status == "ok"
        before, stalls = await chat.session(), True
        assert (await chat.say("I walk to B1", user="alice")).code == "too_big"
        await chat.wait(70)
        assert (await chat.session()).battle == before.battle
        stalls = False
        assert await chat.wait(70)
