"""One JSON message in and one JSON reply out, a line each: for scripts, tests and bridges."""

from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO

import msgspec
from msgspec import Meta, Struct

from bot.chat.local import SERVER, Folder, attachments, buttons_of
from bot.model.messages import Message, Post, Reply
from bot.render.text import text_board
from bot.table.errors import refused
from bot.table.tables import Tables
from bot.words import Words
from engine.refusal import Refusal

LINE_BYTES = 2**20

Name = Annotated[str, Meta(min_length=1, max_length=200)] | int


class Line(Struct, frozen=True, kw_only=True):
    """Other keys are ignored, so that a bridge can pass its own along."""

    user: Name
    text: str
    channel: Name = "main"
    server: Name | None = None
    id: Name | None = None
    name: Name | None = None
    files: tuple[str, ...] | None = None
    rolls: tuple[int, ...] | None = None
    stamp: str | None = None
    moderator: bool = False

    def message(self, *, blank: bool = False) -> Message:
        """A `blank` one says nothing, and so is answered with only the state."""
        server, channel = str(SERVER if self.server is None else self.server), str(self.channel)
        if blank:
            return Message(user=str(self.user), server=server, channel=channel, text="")
        scoped = msgspec.json.encode([server, channel, str(self.id)]).decode()
        return Message(
            user=str(self.user),
            user_name=str(self.name or self.user),
            server=server,
            channel=channel,
            text=self.text,
            id=None if self.id is None else scoped,
            files=attachments(self.files or ()),
            rolls=self.rolls or (),
            addressed=self.stamp is not None,
            stamp=self.stamp,
            moderator=self.moderator,
        )


class JsonLines:
    def __init__(self, tables: Tables, folder: Folder, words: Words) -> None:
        self._tables = tables
        self._folder = folder
        self._words = words

    async def serve(self, source: BinaryIO, sink: BinaryIO) -> None:
        # Reading blocks the event loop, which has nothing else to do between two messages.
        for raw in _lines(source):
            message, reply = await self._answer(raw)
            answer = await self._describe(reply, message.server if message else SERVER)
            sink.write(_one_line(answer))
            sink.flush()
            if message and message.id:
                await self._tables.sent(message.id)

    async def _answer(self, raw: bytes) -> tuple[Message | None, Reply]:
        line = message = None
        try:
            line = _parse(raw)
            message = line.message()
            reply = await self._tables.handle(message)
        except Refusal as refusal:
            reply = refused(refusal.code, self._words.refusal(refusal))
        if line and "state" not in reply.data:
            state = (await self._tables.handle(line.message(blank=True))).data.get("state")
            reply = msgspec.structs.replace(reply, data=reply.data | {"state": state})
        return message, reply

    async def _describe(self, reply: Reply, server: str) -> dict[str, Any]:
        public = next((post for post in reply.posts if post.to is None), Post())
        private = [
            {"to": post.to} | await self._post(post, server)
            for post in reply.posts
            if post.to is not None
        ]
        return {
            "status": reply.status,
            "code": reply.code,
            **await self._post(public, server),
            "private": private,
            "actions": reply.data.get("actions") or [],
            "cells": reply.data.get("cells"),
            "area": reply.data.get("area"),
            "attacks": reply.data.get("attacks") or [],
            "dice": reply.data.get("dice"),
            "offers": reply.data.get("offers"),
            "state": reply.data.get("state"),
        }

    async def _post(self, post: Post, server: str) -> dict[str, Any]:
        text = post.text
        if post.scene and post.text_board:
            text = f"{text}\n{text_board(post.scene)}".lstrip("\n")
        return {
            "text": text,
            "image": await self._folder.picture(self._tables, server, post),
            "pings": post.pings,
            "buttons": [
                {"label": button.label, "command": button.command, "stamp": post.stamp}
                for button in buttons_of(post)
            ],
            "files": [{"name": file.name, "path": self._folder.save(file)} for file in post.files],
        }


def _lines(source: BinaryIO) -> Iterator[bytes]:
    """Of an endless line only the start is held, which is enough to refuse it."""
    while line := source.readline(LINE_BYTES + 1):
        rest = line
        while len(rest) > LINE_BYTES and not rest.endswith(b"\n"):
            rest = source.readline(LINE_BYTES + 1)
        yield line


def _parse(raw: bytes) -> Line:
    if len(raw) > LINE_BYTES:
        raise Refusal("too_big", "json.too_long", limit=LINE_BYTES // 2**20)
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("not_understood", "json.encoding") from None
    if "\0" in text:  # UTF-16, which PowerShell writes.
        raise Refusal("not_understood", "json.encoding")
    try:
        return msgspec.json.decode(text, type=Line, strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal("not_understood", "json.malformed", detail=str(error)) from None


def _one_line(answer: dict[str, Any]) -> bytes:
    """JSON allows three more line breaks in a string, at which some readers would split."""
    line = msgspec.json.encode(answer)
    for char in "\x85\u2028\u2029":
        line = line.replace(char.encode(), b"\\u%04x" % ord(char))
    return line + b"\n"
