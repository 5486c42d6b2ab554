"""Takes a user out of everything that is stored, and leaves their battles playable."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bot.archive import Encounter, Entry
from bot.messages import UserId
from bot.session import Question, Session
from bot.storage import battles, blobs, parts, replies
from bot.storage.database import Database
from bot.storage.faults import Fault
from bot.wording.words import words_for
from engine.events import Did
from engine.unit import Unit, UnitId

NOBODY = "?"
_REVISIONS_AT_A_TIME = 25
_BREATH = 0.01
"""Seconds for which the write lock is left free, for other processes."""


class Erased(NamedTuple):
    """How far a battle's history is rid of a user."""

    eraser: "_Eraser"
    revision: int = 0
    pictures: frozenset[str] = frozenset()
    """Those that the rewritten revisions still show."""


async def erase_history(database: Database, user: UserId) -> dict[int, Erased]:
    """The long part of `forget`, a little at a time so that play goes on. It can be repeated."""
    done = {}
    for battle, names in (await database.read(_names, user)).items():
        before, erased = None, Erased(_Eraser(user, names))
        while erased != before:
            before = erased
            erased = await database.write(_erase, battle, before, _REVISIONS_AT_A_TIME)
            await asyncio.sleep(_BREATH)
        done[battle] = erased
    return done


def forget(db: Connection, user: UserId, done: Mapping[int, Erased]) -> None:
    """Takes up each battle where `erase_history` left it."""
    for battle, names in _names(db, user).items():
        erased = done.get(battle)
        if erased is None or not names <= {"", *erased.eraser.names}:
            erased = Erased(_Eraser(user, names))
        _finish(db, battle, _erase(db, battle, erased).pictures)
    replies.forget(db, user)
    db.execute("DELETE FROM members WHERE user = ?", (user,))
    db.execute("DELETE FROM items WHERE owner = ? AND shelf = 'character'", (user,))
    _forget_in_encounters(db, user)


def _forget_in_encounters(db: Connection, user: UserId) -> None:
    """They belong to the server, so they stay, for its moderators."""
    sql = "SELECT id, data FROM items WHERE shelf = 'encounter' AND instr(data, ?)"
    for row, data in db.execute(sql, (msgspec.json.encode(user),)).fetchall():
        old = msgspec.json.decode(data, type=Encounter)
        new = Encounter(
            saver=NOBODY if old.saver == user else old.saver,
            scenario=old.scenario,
            players={unit: player for unit, player in old.players.items() if player != user},
        )
        db.execute("UPDATE items SET data = ? WHERE id = ?", (msgspec.json.encode(new), row))


def _names(db: Connection, user: UserId) -> dict[int, set[str]]:
    names: defaultdict[int, set[str]] = defaultdict(set)
    for battle, name in db.execute("SELECT battle, name FROM members WHERE user = ?", (user,)):
        names[battle].add(name)
    return names


def _erase(db: Connection, battle: int, erased: Erased, most: int = -1) -> Erased:
    sql = (
        "SELECT rowid, revision FROM revisions WHERE battle = ? AND revision > ?"
        " ORDER BY revision LIMIT ?"
    )
    for row, revision in db.execute(sql, (battle, erased.revision, most)).fetchall():
        erased = Erased(erased.eraser, revision, erased.pictures | _rewrite(db, row, erased.eraser))
    return erased


def _finish(db: Connection, battle: int, pictures: frozenset[str]) -> None:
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


def _rewrite(db: Connection, row: int, eraser: "_Eraser") -> set[str]:
    """Gives the pictures that the revision still shows. One that cannot be read is deleted."""
    sql = "SELECT CAST(entry AS BLOB), CAST(session AS BLOB) FROM revisions WHERE rowid = ?"
    stored = db.execute(sql, (row,)).fetchone()
    try:
        entry = eraser.entry(blobs.unpack(stored[0], Entry))
        session = eraser.session(battles.unpack_session(db, stored[1]))
    except Fault:
        db.execute("DELETE FROM revisions WHERE rowid = ?", (row,))
        return set()
    db.execute(
        "UPDATE revisions SET public = ?, entry = ?, session = ? WHERE rowid = ?",
        (bool(entry.text), blobs.pack(entry), battles.pack_session(session, {}), row),
    )
    return session.battle.pictures


class _Eraser:
    """Is given a battle's revisions oldest first, and learns which units were the user's."""

    def __init__(self, user: UserId, names: set[str]) -> None:
        self._user = user
        self.names = {user, *names} - {""}
        longest_first = sorted(self.names, key=len, reverse=True)
        self._mention = re.compile("|".join(map(_whole_word, longest_first)))
        self._played: set[UnitId] = set()

    def entry(self, entry: Entry) -> Entry:
        if entry.user != self._user:
            said, text, secret = map(self._text, (entry.said, entry.text, entry.secret))
            return replace(entry, said=said, text=text, secret=secret)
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

    def _text(self, text: str) -> str:
        return self._mention.sub(NOBODY, text)


def _whole_word(name: str) -> str:
    """Dan is not in Daniel. Japanese has no spaces, so there any occurrence counts."""
    before = "(?<![A-Za-z0-9])" if name[0].isascii() else ""
    after = "(?![A-Za-z0-9])" if name[-1].isascii() else ""
    return before + re.escape(name) + after
