"""Private posts that could not be delivered, kept until their owner asks for them.

They are rows among the saved replies, so whatever deletes a user's or a channel's deletes them.
"""

from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from bot.model.messages import Message, Post, Reply
from bot.storage import replies
from bot.storage.expiry import DAY
from bot.storage.faults import Conflict
from bot.storage.retention import REPLIES_KEPT

KEPT = 7 * DAY
_HELD = "channel = ? AND message GLOB 'held/*'"


def keep(db: Connection, message: Message, post: Post, now: float) -> None:
    """For the message's user. The same message's id is kept once."""
    name = f"held/{message.id}"
    with suppress(Conflict):
        # Dated ahead, so that the sweep of old replies comes to it when its own time is up.
        dated = now + KEPT - REPLIES_KEPT
        replies.save(db, replace(message, id=name), Reply(posts=(post,)), dated)
        replies.mark_sent(db, name)


def any_in(db: Connection, channel: str) -> bool:
    """Whether the channel has had one lately, shown or not."""
    return db.execute(f"SELECT 1 FROM replies WHERE {_HELD}", (channel,)).fetchone() is not None


def newest(db: Connection, asker: Message, most: int) -> tuple[dict[str, Post], int]:
    """The asker's in that channel by name, the oldest of them first, and how many more wait."""
    sql = f"SELECT message FROM replies WHERE {_HELD} AND user = ? AND reply NOT NULL ORDER BY id"
    names = [name for (name,) in db.execute(sql, (asker.channel, asker.user))]
    found = {name: replies.find(db, replace(asker, id=name)) for name in names[-most:]}
    posts = {name: reply.posts[0] for name, reply in found.items() if reply and reply.posts}
    return posts, len(names) - len(found)


def discard(db: Connection, name: str) -> None:
    db.execute("UPDATE replies SET reply = NULL WHERE message = ?", (name,))
