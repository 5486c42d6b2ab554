"""Takes a user out of everything that is stored, and leaves their battles playable."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bot.model.messages import UserId
from bot.model.session import Question, Session
from bot.model.store import Encounter, Entry
from bot.storage import battles, blobs, parts, replies, shelves
from bot.storage.database import Database
from bot.storage.faults import Conflict, Fault
from bot.words import words_for
from engine.events import Did
from engine.unit import Unit, UnitId

NOBODY = "?"
_REVISIONS_AT_A_TIME = 10
_ERASURES = "erasures"


@dataclass
class _History:
    """A battle's revisions as they will be without the user."""

    eraser: "_Eraser"
    revision: int = 0
    """The last that has been read."""
    pictures: set[str] = field(default_factory=set)
    """Those that it still shows."""
    rewritten: dict[int, tuple[bool, bytes, bytes]] = field(default_factory=dict)
    unreadable: set[int] = field(default_factory=set)

    def copy(self) -> "_History":
        gathered = self.pictures.copy(), self.rewritten.copy(), self.unreadable.copy()
        return _History(deepcopy(self.eraser), self.revision, *gathered)


class Erasure(NamedTuple):
    histories: dict[int, _History]
    forgotten: str | None
    """How many users had been forgotten when it was prepared."""


async def erase_history(database: Database, user: UserId) -> Erasure:
    """The long part of `forget`, a little at a time so that play goes on. It stores nothing."""
    erasure = Erasure({}, await database.read(shelves.note, _ERASURES))
    for battle, names in (await database.read(_names, user)).items():
        history = erasure.histories[battle] = _History(_Eraser(user, names))
        while await database.read(_read_on, battle, history, _REVISIONS_AT_A_TIME):
            pass
    return erasure


def forget(db: Connection, user: UserId, erasure: Erasure) -> None:
    """Stores all of it in the caller's one transaction, with whatever has been played since."""
    if shelves.note(db, _ERASURES) != erasure.forgotten:
        raise Conflict  # What was prepared still names someone who has been forgotten since.
    shelves.set_note(db, _ERASURES, str(int(erasure.forgotten or 0) + 1))
    for battle, names in _names(db, user).items():
        history = erasure.histories.get(battle)
        if history is None or not names <= {"", *history.eraser.names}:
            history = _History(_Eraser(user, names))
        history = history.copy()  # The transaction may be rolled back and run again.
        _read_on(db, battle, history)
        _store(db, battle, history)
    replies.forget(db, user)
    db.execute("DELETE FROM members WHERE user = ?", (user,))
    db.execute("DELETE FROM questions WHERE user = ?", (user,))
    db.execute("DELETE FROM items WHERE owner = ? AND shelf = 'character'", (user,))
    db.execute("UPDATE items SET keeper = NULL WHERE keeper = ?", (user,))
    _forget_in_encounters(db, user)


def _forget_in_encounters(db: Connection, user: UserId) -> None:
    """They belong to the server, so they stay, for its moderators."""
    sql = "SELECT id, data FROM items WHERE shelf = 'encounter' AND instr(data, ?)"
    for row, data in db.execute(sql, (msgspec.json.encode(user),)).fetchall():
        old = msgspec.json.decode(data, type=Encounter)
        new = replace(
            old,
            saver=NOBODY if old.saver == user else old.saver,
            players={unit: player for unit, player in old.players.items() if player != user},
        )
        db.execute("UPDATE items SET data = ? WHERE id = ?", (msgspec.json.encode(new), row))


def _names(db: Connection, user: UserId) -> dict[int, set[str]]:
    names: defaultdict[int, set[str]] = defaultdict(set)
    for battle, name in db.execute("SELECT battle, name FROM members WHERE user = ?", (user,)):
        names[battle].add(name)
    return names


def _read_on(db: Connection, battle: int, history: _History, most: int = -1) -> bool:
    """Whether there was more to read."""
    rows = db.execute(
        "SELECT revision, CAST(entry AS BLOB), CAST(session AS BLOB) FROM revisions"
        " WHERE battle = ? AND revision > ? ORDER BY revision LIMIT ?",
        (battle, history.revision, most),
    ).fetchall()
    for revision, line, state in rows:
        history.revision = revision
        try:
            entry = history.eraser.entry(blobs.unpack(line, Entry))
            session = history.eraser.session(battles.unpack_session(db, state))
        except Fault:
            history.unreadable.add(revision)
            continue
        history.pictures |= session.battle.pictures
        packed = blobs.pack(entry), battles.pack_session(session, {})
        if packed != (line, state):
            history.rewritten[revision] = (bool(entry.text), *packed)
    return bool(rows)


def _store(db: Connection, battle: int, history: _History) -> None:
    db.executemany(
        "UPDATE revisions SET public = ?, entry = ?, session = ? WHERE battle = ? AND revision = ?",
        [(*row, battle, revision) for revision, row in history.rewritten.items()],
    )
    db.executemany(
        "DELETE FROM revisions WHERE battle = ? AND revision = ?",
        [(battle, revision) for revision in history.unreadable],
    )
    _finish(db, battle, history.pictures)


def _finish(db: Connection, battle: int, pictures: set[str]) -> None:
    parts.drop_images(db, "battle", battle, parts.held_images(db, "battle", battle) - pictures)
    # A new last revision outdates the copy that any process holds, which still names the user.
    (last,) = db.execute("SELECT revision FROM battles WHERE id = ?", (battle,)).fetchone()
    db.execute("UPDATE battles SET revision = ? WHERE id = ?", (last + 1, battle))
    copied = (
        "SELECT session, touched FROM revisions JOIN battles ON id = battle"
        " WHERE battle = ? AND revisions.revision = ?"
    )
    for packed, touched in db.execute(copied, (battle, last)).fetchall():
        session = battles.unpack_session(db, packed).changed(revision=last + 1)
        battles.append(db, session, Entry(revision=last + 1, time=touched, user=""))


class _Eraser:
    """Is given a battle's revisions oldest first, and learns which units were the user's."""

    def __init__(self, user: UserId, names: set[str]) -> None:
        self._user = user
        self.names = {user, *names} - {""}
        self._played: set[UnitId] = set()

    def entry(self, entry: Entry) -> Entry:
        if entry.user != self._user:
            return entry
        # The answer to a user may quote them anywhere, so only the events are kept.
        events = tuple(replace(e, text="") if isinstance(e, Did) else e for e in entry.events)
        return Entry(revision=entry.revision, time=entry.time, user="", events=events)

    def session(self, session: Session) -> Session:
        self._played |= {unit.id for unit in session.battle.units if unit.player == self._user}
        nameless = words_for(session.settings.lang)("hosting.nameless")
        units = tuple(self._unit(unit, nameless) for unit in session.battle.units)
        return session.changed(
            battle=session.battle.changed(units=units),
            gms=tuple(gm for gm in session.gms if gm != self._user),
            names={user: name for user, name in session.names.items() if user != self._user},
            undoable_by=None if session.undoable_by == self._user else session.undoable_by,
            question=self._question(session.question),
            secret_question=self._question(session.secret_question),
            requests=tuple(r for r in session.requests if r.user != self._user),
            why="",
        )

    def _unit(self, unit: Unit, nameless: str) -> Unit:
        if unit.id not in self._played:
            return unit
        return unit.changed(
            player=None if unit.player == self._user else unit.player,
            portrait=None,
            name=f"{nameless}{unit.id}" if unit.name in self.names else unit.name,
            nicknames=tuple(name for name in unit.nicknames if name not in self.names),
        )

    def _question(self, question: Question | None) -> Question | None:
        return None if question is None or question.user == self._user else question
