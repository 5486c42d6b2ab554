"""Takes a user out of everything that is stored, and leaves their battles playable."""

import re
from collections import defaultdict
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from bot.archive import Encounter, Entry
from bot.messages import UserId
from bot.session import Question, Session
from bot.storage import battles, blobs, parts
from bot.storage.faults import Fault
from bot.wording.words import words_for
from engine.events import Did
from engine.unit import Unit, UnitId

NOBODY = "?"


def forget(db: Connection, user: UserId) -> None:
    names: defaultdict[int, set[str]] = defaultdict(set)
    for battle, name in db.execute("SELECT battle, name FROM members WHERE user = ?", (user,)):
        names[battle].add(name)
    for battle, known_as in names.items():
        _forget_in(db, battle, _Eraser(user, known_as))
    # The ids stay, so that a repeated message is still not carried out again.
    db.execute(
        "UPDATE replies SET user = '', reply = NULL, sent = 1 WHERE user = :user OR channel IN"
        " (SELECT channel FROM members JOIN battles ON id = battle WHERE user = :user)",
        {"user": user},
    )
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


def _forget_in(db: Connection, battle: int, eraser: "_Eraser") -> None:
    pictures: set[str] = set()
    rows = "SELECT rowid FROM revisions WHERE battle = ? ORDER BY revision"
    for (row,) in db.execute(rows, (battle,)).fetchall():
        pictures |= _rewrite(db, row, eraser)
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
        self._names = {user, *names} - {""}
        longest_first = sorted(self._names, key=len, reverse=True)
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
            name=f"{nameless}{unit.id}" if unit.name in self._names else unit.name,
            nicknames=tuple(name for name in unit.nicknames if name not in self._names),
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
