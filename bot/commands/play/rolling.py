"""Dice, with or without a battle."""

import re

from msgspec.structs import replace

from bot.commands.registry import Param, command
from bot.language.accounting import misused, unused
from bot.language.keywords import keyword
from bot.language.text import fold
from bot.model.call import Call, Outcome
from bot.model.messages import File, Post, Reply
from bot.present.rolls import worded_result
from engine.dice.notation import parse_roll
from engine.refusal import Refusal

_SHOWN = 1500
"""Characters of a result that go in the message. A longer one is attached whole."""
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
    parsed, words, session = parse_roll(text), call.words, call.open_session
    _check_comment(text, parsed.comment)
    result = parsed.roll(call.dice)
    who = call.message.user_name or call.user
    worded = worded_result(parsed, result, words)
    brief = worded if len(worded) <= _SHOWN else worded[:_SHOWN] + "…"
    line = words("roll.result", user=who, result=brief, comment=parsed.comment[:200]).strip()
    whole = () if brief == worded else (File(name="roll.txt", data=worded.encode()),)
    post = Post(text=line, files=whole)
    if session and (call.is_gm or session.undoable_by == call.user):
        session = session.changed(undoable_by=None)  # The roll may be for that very move.
    if not parsed.secret:
        reply = Reply(posts=(post,), data={"dice": result})
        return Outcome(reply, session and session.changed(why=line), log=line if session else "")
    notice = words("roll.secret", user=who)
    readers = dict.fromkeys((call.user, *(session.gms if session else ())))
    posts = (Post(text=notice), *(replace(post, to=reader) for reader in readers))
    reply = Reply(posts=posts, data={"dice": result})
    return Outcome(reply, session, log=notice, secret_log=line) if session else Outcome(reply)
