"""A channel's battles, past and present: listing them, finding one, and keeping them."""

from datetime import UTC, datetime

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.keywords import keyword, whole_number
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.model.session import Session
from bot.model.store import Keep, Listed
from bot.storage.faults import Fault
from engine.refusal import Refusal

_PAGE = 20
_WHICH = Param("battles_from", required=False, complete=completion.worded("keyword.shown.retain"))


@command("battles", "anyone", _WHICH)
async def battles(call: Call) -> Outcome:
    """The latest ones, or those from a number on. Anyone may keep them: that loses nothing."""
    listed = await call.archive.battles()
    if not listed:
        return said(Note("history.none"))
    if keyword(call.args, "retain"):
        return said(Note("history.kept")).but(writes=(Keep(),))
    first = whole_number(call.args, 1, listed[-1].number) if call.args else None
    page = [one for one in listed if one.number >= first][:_PAGE] if first else listed[-_PAGE:]
    lines = [await _line(call, one, newest=one is listed[-1]) for one in page]
    if len(page) < len(listed):
        lines.append(Note("history.more", count=len(listed), prefix=call.prefix))
    return said(*lines, Note("history.how", prefix=call.prefix))


async def _line(call: Call, one: Listed, *, newest: bool) -> Note:
    date = datetime.fromtimestamp(one.began, UTC).strftime("%Y-%m-%d")
    try:
        session = await call.archive.revision(one.id, one.revision)
    except Fault:
        return Note("history.damaged", number=one.number, date=date)
    return Note(
        "history.open" if newest and not session.finished else "history.finished",
        number=one.number,
        title=session.battle.title or Note("open.untitled"),
        date=date,
        round=session.battle.past_rounds + session.battle.round,
    )


async def numbered_battle(call: Call, text: str) -> Session:
    """With no number, the newest. Its record can still be had after `finish`."""
    newest = await call.archive.latest(call.message.channel)
    if not text and newest is not None:
        return newest
    listed = await call.archive.battles() if text else []
    if not listed:
        raise Refusal("no_battle", "no_battle", prefix=call.prefix)
    number = whole_number(text.lstrip("#＃"))
    for one in listed:
        if one.number == number:
            return await call.archive.revision(one.id, one.revision)
    raise Refusal("not_understood", "no_such_battle", number=number, prefix=call.prefix)
