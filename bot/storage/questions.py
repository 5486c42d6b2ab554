"""Commands that wait for their sender's yes. They belong to a channel, which may have no battle."""

from sqlite3 import Connection

import msgspec

from bot.model.messages import File, Message, UserId
from bot.model.store import Ask, Asked

_OWN = "FROM questions WHERE channel = ? AND server = ? AND user = ?"


def in_channel(db: Connection, server: str, channel: str) -> dict[UserId, Asked]:
    sql = "SELECT user, question FROM questions WHERE channel = ? AND server = ?"
    rows = db.execute(sql, (channel, server))
    return {user: msgspec.json.decode(question, type=Asked) for user, question in rows}


def files(db: Connection, message: Message) -> tuple[File, ...]:
    row = db.execute(f"SELECT files {_OWN}", _key(message)).fetchone()
    return msgspec.msgpack.decode(row[0], type=tuple[File, ...]) if row else ()


def put(db: Connection, ask: Ask, message: Message) -> None:
    db.execute(f"DELETE {_OWN}", _key(message))
    if question := ask.question:
        packed = msgspec.json.encode(question), msgspec.msgpack.encode(message.files)
        sql = "INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        db.execute(sql, (*_key(message), question.time, *packed))


def _key(message: Message) -> tuple[str, str, UserId]:
    return message.channel, message.server, message.user
