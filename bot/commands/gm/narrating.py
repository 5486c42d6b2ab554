"""The GM's narration, which the log and the replay keep."""

import re

from bot.commands.registry import Param, command
from bot.language.asides import pattern
from bot.language.keywords import keyword
from bot.model.call import Call
from bot.model.outcome import Outcome, refused, said
from engine.refusal import Refusal

_SET_APART = re.compile(
    r"^([^:：\n]{1,40})[:：]"  # Before a colon,
    r"|[(（\[【]([^)）\]】]{1,40})"  # in brackets,
    r"|^(?![A-Za-z]+ )(\S{1,40})\s"  # or before a space, where sentences have none.
)


@command("say", "gm", Param("narration"))
async def say(call: Call) -> Outcome:
    if not call.args:
        raise Refusal("not_understood", "say_how", prefix=call.prefix)
    if word := _mark_of_secrecy(call.args):
        return refused(Refusal("cannot", "no_secret_narration", word=word), to="sender")
    return said(call.args, logged=True).but(narration=call.args)


def _mark_of_secrecy(text: str) -> str:
    """`secret: ...` or `... (GM only)`. A story may well tell of a secret, in its own sentences."""
    marks = ("".join(groups).strip() for groups in _SET_APART.findall(text))
    return next(
        (m for m in marks if keyword(m, "in_secret") or pattern("secrecy").fullmatch(m)), ""
    )
