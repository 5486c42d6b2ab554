"""What a message reads before its command runs, and writes after it: one job each."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from bot.model.messages import Message, Reply, UserId
from bot.model.session import Server, Session
from bot.model.store import Ask, Asked, Entry, Keep, Put, PutImage, Write
from bot.storage import battles, expiry, parts, questions, replies, shelves
from bot.storage.battles import Head
from bot.storage.faults import Fault
from bot.storage.forgetting import Erasure, forget

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Channel:
    head: Head | None = None
    newest: Session | None = None
    """None under a head where the battle is corrupt."""
    asked: Mapping[UserId, Asked] = field(default_factory=dict)

    @property
    def open_session(self) -> Session | None:
        return None if self.newest is None or self.newest.finished else self.newest

    @property
    def corrupt(self) -> bool:
        return self.head is not None and self.newest is None


@dataclass(frozen=True)
class Change:
    message: Message
    reply: Reply
    entry: Entry
    """Its revision is given on saving."""
    seen: Channel
    session: Session | None
    writes: tuple[Write, ...]


def read_channel(db: Connection, server: str, channel: str, known: Channel | None) -> Channel:
    """`known` is given back, with nothing decoded, unless its battle has moved on."""
    head = battles.head(db, server, channel)
    asked = questions.in_channel(db, server, channel)
    if known is not None and known.head == head and not known.corrupt:
        return known if known.asked == asked else Channel(head, known.newest, asked)
    try:
        return Channel(head, battles.load(db, server, *head) if head else None, asked)
    except Fault:
        log.exception("The battle in channel %s cannot be read", channel)
        return Channel(head, None, asked)


def read_server(db: Connection, server: str) -> Server:
    """Its settings are the one item, as JSON, on its `server` shelf."""
    row = db.execute("SELECT data FROM items WHERE owner = ? AND shelf = 'server'", (server,))
    try:
        return msgspec.json.decode((row.fetchone() or [b"{}"])[0], type=Server)
    except (msgspec.MsgspecError, UnicodeError):
        log.exception("The settings of server %s cannot be read", server)
        return Server()


def read(
    db: Connection, message: Message, known: Channel | None
) -> tuple[Channel, Server, Reply | None]:
    """The reply is the one that this message has had before."""
    channel = read_channel(db, message.server, message.channel, known)
    return channel, read_server(db, message.server), replies.find(db, message)


def write(db: Connection, change: Change, forgotten: Mapping[UserId, Erasure]) -> Session | None:
    """Gives the session as it was saved, with its revision."""
    message, writes = change.message, change.writes
    uploads = {image.digest: image.data for image in writes if isinstance(image, PutImage)}
    saved = change.session and _write_revision(db, change.session, change, uploads)
    # Deleting comes last, so that a renamed character keeps its portrait.
    for item in sorted((w for w in writes if isinstance(w, Put)), key=lambda w: w.data is None):
        shelves.put(db, item, uploads, message)
    for each in writes:
        if isinstance(each, Ask):
            questions.put(db, each, message)
        elif isinstance(each, Keep):
            expiry.keep(db, message, change.entry.time)
    if message.id is not None:
        replies.save(db, message, change.reply, change.entry.time, saved)
    for user, done in forgotten.items():
        forget(db, user, done)
    return saved


def _write_revision(
    db: Connection, session: Session, change: Change, uploads: dict[str, bytes]
) -> Session:
    message = change.message
    session = session.changed(server=message.server, channel=message.channel)
    revision = battles.advance(db, session, change.seen.head, change.entry.time)
    entry = replace(change.entry, revision=revision)
    session = battles.append(db, session.changed(revision=revision), entry, change.seen.newest)

    players = {unit.player for unit in session.battle.units if unit.player}
    unnamed = {(user, "") for user in (players | set(session.gms)) - session.names.keys()}
    named = {(message.user, message.user_name), *message.mentions.items(), *session.names.items()}
    battles.enrol(db, session.id, named | unnamed)

    pictures = session.battle.pictures
    bringers = {message.user, *players}
    parts.keep_images(db, "battle", session.id, pictures, uploads, message.server, bringers)
    return session
