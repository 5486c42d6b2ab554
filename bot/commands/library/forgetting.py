"""Deleting what is stored about a user."""

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.accounting import nothing_more
from bot.language.keywords import keyword
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.model.store import Forget

_CONFIRM = Param("confirm", required=False, complete=completion.worded("keyword.shown.confirm"))


@command("forget", "anyone", _CONFIRM)
async def forget(call: Call) -> Outcome:
    """It is confirmed by typing, not by a button, which anyone in the channel might press."""
    if not keyword(call.args, "confirm"):
        nothing_more(call.args, "forget")
        return said(Note("forget.sure", prefix=call.prefix)).but(status="asked")
    return said(Note("forget.done")).but(writes=(Forget(user=call.user),))
