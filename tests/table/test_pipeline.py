"""Outcomes are data, so several can share one reply and one step of the history."""

from dataclasses import replace as changed
from functools import reduce

from msgspec.structs import replace

from bot.model.outcome import Outcome
from bot.present.presenter import present
from bot.referee.change import followed_by, recorded
from bot.table.pipeline import outcome_of
from tests.support.table import Chat

DUEL = """
[map]
rows = [".....", "....."]
[[units]]
name = "Ann"
at = "A1"
[[units]]
name = "Orc"
at = "E1"
"""


async def line_by_line(call):
    outcomes, session = [], call.open_session
    for line in call.message.text.split(" && "):
        message = replace(call.message, text=line)
        outcomes.append(await outcome_of(changed(call, message=message, open_session=session)))
        session = outcomes[-1].session or session
    return present(call, recorded(call, reduce(followed_by, outcomes, Outcome())))


async def test_several_commands_get_one_board_keep_their_secrets_and_are_undone_at_once():
    async with Chat(dispatch=line_by_line, lang="en") as chat:
        await chat.load(DUEL)
        before = (await chat.session()).battle
        heard = await chat.say("!place Ann B2 && !hide Orc && !place Orc D2 && !roll 1D6")
        assert "B2" in heard.text and "1D6" in heard.text and "D2" not in heard.text
        assert [unit.name for unit in heard.scene.battle.units] == ["Ann"]
        assert [post.to for post in heard.reply.posts] == [None, "gm"]
        assert "D2" in heard.reply.posts[1].text
        await chat.say("!undo")
        assert (await chat.session()).battle == before
