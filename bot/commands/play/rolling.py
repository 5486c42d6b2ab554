"""Dice, with or without a battle."""

import re

from bot.commands.registry import Param, command
from bot.language.accounting import misused, unused
from bot.language.keywords import keyword
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Telling
from engine.dice.notation import parse_roll
from engine.refusal import Refusal

_NOTATION = re.compile(r"[kd][hl][0-9]*|[x×][0-9]+|[0-9]*d[0-9]+(?:[-+][0-9d]+)*")


@command("roll", "anyone", Param("dice"))
async def roll(call: Call) -> Outcome:
    try:
        return roll_text(call, call.args)
    except Refusal as refusal:
        vague = refusal.code == "not_understood" and not refusal.facts
        raise (misused(call.args, refusal) if vague else refusal) from None


def _check_comment(text: str, comment: str) -> None:
    """What was meant as part of the roll must not pass for a remark on it."""
    words = fold(comment).split()
    if words and _NOTATION.fullmatch(words[0]):
        raise unused(words[0])
    if "d20" in fold(text).removesuffix(fold(comment)):
        for word in words:
            if keyword(word.strip("().,!"), "second_d20"):
                raise unused(word)


def roll_text(call: Call, text: str) -> Outcome:
    parsed, session = parse_roll(text), call.open_session
    _check_comment(text, parsed.comment)
    rolled = (shows.Rolled(parsed, parsed.roll(call.dice)),)
    if session and (call.is_gm or session.undoable_by == call.user):
        session = session.changed(undoable_by=None)  # The roll may be for that very move.
    notice = Note("roll.secret", user=call.message.user_name or call.user)
    telling = Telling(rolled, to="gms" if parsed.secret else "table", cover=notice, logged=True)
    return Outcome((telling,), session=session, why=telling)
