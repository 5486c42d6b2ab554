"""Saved replies: the answer to a repeated message, and the outbox of those not yet sent."""

import logging
from collections.abc import Callable
from sqlite3 import Connection, IntegrityError

from msgspec.structs import replace

from bot.model.messages import IGNORED, Message, Post, Reply, UserId
from bot.model.session import Session
from bot.storage import blobs, parts
from bot.storage.faults import Conflict, Fault

log = logging.getLogger(__name__)


def save(
    db: Connection, message: Message, reply: Reply, now: float, saved: Session | None = None
) -> None:
    """`saved` is its revision. That battle outlasts the reply, and keeps the parts of both."""
    used: parts.Parts = {}
    packed = blobs.pack(replace(reply, posts=tuple(_detached(post, used) for post in reply.posts)))
    try:
        row = db.execute(
            "INSERT INTO replies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (
                message.id,
                message.server,
                message.channel,
                message.user,
                now,
                not reply.posts,
                packed,
            ),
        ).lastrowid
    except IntegrityError as error:
        raise Conflict from error
    assert row is not None
    shared = parts.keys_of(saved.battle) if saved else ()
    parts.keep(db, "reply", row, {key: used[key] for key in used if key not in shared})


def _detached(post: Post, used: parts.Parts) -> Post:
    if post.scene is None:
        return post
    return replace(post, scene=replace(post.scene, battle=parts.detach(post.scene.battle, used)))


def find(db: Connection, message: Message) -> Reply | None:
    row = db.execute(
        "SELECT server, reply FROM replies WHERE message = ?", (message.id,)
    ).fetchone()
    if row is None:
        return None
    server, packed = row
    return _unpack(db, packed) if server == message.server else IGNORED


def unsent(db: Connection, owns: Callable[[str], bool]) -> list[tuple[Message, Reply]]:
    rows = db.execute(
        "SELECT message, server, channel, user, reply FROM replies WHERE NOT sent ORDER BY id"
    )
    return [
        (Message(id=id, server=server, channel=channel, user=user, text=""), _unpack(db, packed))
        for id, server, channel, user, packed in rows
        if owns(server)
    ]


def mark_sent(db: Connection, message_id: str) -> None:
    db.execute(
        "UPDATE replies SET sent = 1, reply = CASE WHEN user != '' THEN reply END"
        " WHERE message = ?",
        (message_id,),
    )


def forget(db: Connection, user: UserId) -> None:
    """Blanks those that may name the user. Another's unsent one is blanked once it is sent.

    The ids stay, so that a repeated message is still not carried out again.
    """
    db.execute("UPDATE replies SET user = '', reply = NULL, sent = 1 WHERE user = ?", (user,))
    db.execute(
        "UPDATE replies SET user = '', reply = CASE WHEN NOT sent THEN reply END WHERE channel IN"
        " (SELECT channel FROM members JOIN battles ON id = battle WHERE user = ?)",
        (user,),
    )


def _unpack(db: Connection, packed: bytes | None) -> Reply:
    """A forgotten or damaged reply says nothing, but still shows that its message was done."""
    if packed is None:
        return IGNORED
    try:
        document = blobs.document(packed)
        with blobs.decoding():
            for post in document.get("posts", ()):
                if "scene" in post:
                    parts.attach(db, post["scene"]["battle"])
        return blobs.convert(document, Reply)
    except Fault:
        log.exception("A saved reply cannot be read")
        return IGNORED
