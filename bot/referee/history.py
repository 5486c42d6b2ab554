"""The part of a battle's log that still stands, once undo and redo have had their say."""

from typing import NamedTuple

from bot import budget
from bot.access.secrecy import channel_view
from bot.model.session import Session
from bot.model.store import Archive, Entry
from engine.views import View

_MOST_WORK = 200_000
"""Units read, over all revisions, each of which costs as much as `_UNITS_A_REVISION` more."""
_UNITS_A_REVISION = 20
_TIME_SHARE = 0.2


class History(NamedTuple):
    steps: list[tuple[Entry, Session]]
    """Oldest first, each with the session as it left it."""
    whole: bool
    """False if the battle was too long to read back to its beginning."""
    began: float


def moment(session: Session) -> View:
    """Equal for two revisions if the channel can tell no difference."""
    return channel_view(session.battle).changed(next_id=0)


async def number_of(archive: Archive, session: Session) -> int:
    """In its channel. One that this very message opened is about to be the next."""
    numbers = {one.id: one.number for one in await archive.battles()}
    return numbers.get(session.id) or max(numbers.values(), default=0) + 1


async def standing(archive: Archive, last: Session) -> History:
    """Talk and rolls stand or fall with the last public change before them."""
    entries = [entry for entry in await archive.log(last.id) if entry.revision <= last.revision]
    sessions = await _read_back(archive, last, entries)
    lines: dict[int, _Line] = {}
    line, before, told = _Line(0, None), None, []
    for entry in entries[-len(sessions) :]:
        session = sessions[entry.revision]
        if before is not None and _rewinds(before, session):
            line = _restored(session, sessions, lines)
        else:
            if session.undo == entry.revision - 1 and entry.text:
                line = _Line(entry.revision, line)
            if entry.text or entry.said:
                told.append((line.revision, entry, session))
        lines[entry.revision], before = line, session
    kept = line.revisions()
    reopened = max((n for n, session in sessions.items() if not session.finished), default=0)
    steps = [
        (entry, session)
        for change, entry, session in told
        if change in kept and not (session.finished and entry.revision < reopened)
    ]
    return History(steps, len(sessions) == len(entries), entries[0].time)


class _Line(NamedTuple):
    """A public change, and those that it was made on top of. Revision 0 is the beginning."""

    revision: int
    earlier: "_Line | None"

    def revisions(self) -> set[int]:
        found, line = {self.revision}, self.earlier
        while line is not None:
            found.add(line.revision)
            line = line.earlier
        return found


def _rewinds(before: Session, after: Session) -> bool:
    """Whether it is an undo or a redo. A change points back at the revision just before it."""
    if after.undo == before.revision:
        return False
    reopened = before.finished and not after.finished
    return reopened or (after.undo, after.redo_stack) != (before.undo, before.redo_stack)


def _restored(session: Session, sessions: dict[int, Session], lines: dict[int, _Line]) -> _Line:
    if session.undo is None or session.undo not in lines or session.undo + 1 not in lines:
        return _Line(0, None)
    # A move taken back from under secret changes leaves `undo` pointing just before that move.
    stands = moment(sessions[session.undo + 1]) == moment(session)
    return lines[session.undo + stands]


async def _read_back(archive: Archive, last: Session, entries: list[Entry]) -> dict[int, Session]:
    """Revisions share their unchanged units, or a long battle would fill memory."""
    sessions, later, work, time = {}, last, 0, budget.current()
    for entry in reversed(entries):
        session = await archive.revision(last.id, entry.revision)
        known = later.battle.by_id
        units = tuple(known[u.id] if known.get(u.id) == u else u for u in session.battle.units)
        later = session.changed(battle=session.battle.changed(units=units))
        sessions[entry.revision] = later
        work += len(units) + _UNITS_A_REVISION
        if work > _MOST_WORK or time.spent > time.limit * _TIME_SHARE:
            break
    return sessions
