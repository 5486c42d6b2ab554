"""Deleting what is stored about a user."""

from dataclasses import replace as changed

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.accounting import nothing_more
from bot.language.keywords import keyword
from bot.model.call import Call, Outcome
from bot.model.store import Forget
from bot.present.posts import said

_CONFIRM = Param("confirm", required=False, complete=completion.worded("keyword.shown.confirm"))


@command("forget", "anyone", _CONFIRM)
async def forget(call: Call) -> Outcome:
    """It is confirmed by typing, not by a button, which anyone in the channel might press."""
    if not keyword(call.args, "confirm"):
        nothing_more(call.args, "forget")
        return said(call.words("forget.sure", prefix=call.prefix)).replying(status="asked")
    return changed(said(call.words("forget.done")), writes=(Forget(user=call.user),))
