"""A post as one or more Discord messages, each within Discord's limits."""

import io
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from bot.chat.discord import markup
from bot.chat.discord.controls import ROWS, Forms, Row, rows_of, view_of
from bot.chat.discord.places import is_snowflake
from bot.model.messages import Post
from bot.scene import Scene
from bot.table.tables import Tables
from bot.words import Words

log = logging.getLogger(__name__)

LENGTH = 2000
FILE_BYTES = 10 * 2**20
_FILES = 10
_ALT_LENGTH = 1024
_PINGS = 25
_PAGES = 3
"""Longer text is attached, so that it does not bury the channel."""
_BOARD_LENGTH = 1800


class Upload(NamedTuple):
    data: bytes
    name: str
    alt: str | None = None


@dataclass
class Piece:
    """One Discord message."""

    content: str = ""
    pings: list[int] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @contextmanager
    def options(self, files: str = "files") -> Iterator[dict[str, Any]]:
        """Arguments for one try at sending it, since a try uses up its files."""
        users = [discord.Object(user) for user in self.pings]
        allowed = discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=users
        )
        options: dict[str, Any] = {"content": self.content, "allowed_mentions": allowed}
        with ExitStack() as made:
            if self.uploads:
                options[files] = made.enter_context(self.files())
            if self.rows:
                options["view"] = made.enter_context(view_of(self.rows))
            yield options

    @contextmanager
    def files(self) -> Iterator[list[discord.File]]:
        """discord.py ties a buffer into a cycle, where its picture would await the collector."""
        files = [
            discord.File(io.BytesIO(data), name, description=alt)
            for data, name, alt in self.uploads
        ]
        try:
            yield files
        finally:
            for file in files:
                vars(file.fp).clear()


class Frame(NamedTuple):
    """What surrounds a post, and depends on where it goes."""

    can_attach: bool
    caption: str = ""
    hint: str = ""
    footer: str = ""
    """Markdown, which ends every message that has controls."""


@dataclass(frozen=True)
class Layout:
    tables: Tables
    forms: Forms
    server: str
    words: Words

    async def pieces(self, post: Post, frame: Frame) -> list[Piece]:
        room = LENGTH - len(frame.footer) - 1
        uploads, blocks = await self._board(post, frame.can_attach)
        for file in post.files:
            if len(file.data) > FILE_BYTES:
                limit = FILE_BYTES // 2**20
                blocks.append(self._note("file_too_big", name=file.name[:100], limit=limit))
            elif frame.can_attach:
                uploads.append(Upload(file.data, file.name))
            else:
                blocks.append(self._note("file_not_attached", name=file.name[:100]))
        text = markup.pages_of(markup.lines_of(post.text, room), room)
        if len(text) > _PAGES and frame.can_attach:
            # The end stays in sight, since it says whose turn it is.
            text = [text[0], self._note("text_attached"), text[-1]]
            uploads.append(Upload(post.text.encode(errors="replace"), "reply.txt"))
        pings = [int(user) for user in dict.fromkeys(post.pings) if is_snowflake(user)][:_PINGS]
        blocks = [
            *([markup.small(frame.caption)] if frame.caption else []),
            *text,
            *blocks,
            *([markup.small(frame.hint)] if frame.hint else []),
            *([" ".join(f"<@{user}>" for user in pings)] if pings else []),
        ]
        pieces = [Piece(page) for page in markup.pages_of(blocks, room)] or [Piece()]
        pieces[-1].pings = pings
        _hang(pieces, uploads, rows_of(post, self.forms), frame.footer)
        return [piece for piece in pieces if piece.content or piece.uploads or piece.rows]

    async def _board(self, post: Post, can_attach: bool) -> tuple[list[Upload], list[str]]:
        """A picture, or else a text board, or else a word of why there is neither."""
        if post.scene is None:
            return [], []
        if can_attach and not post.text_board and (picture := await self._picture(post.scene)):
            return [picture], []
        try:
            board = await self.tables.write_board(post.scene, _BOARD_LENGTH)
        except Exception:
            log.exception("The board could not be written")
            return [], [self._note("no_board")]
        return [], [markup.code_block(board)]

    async def _picture(self, scene: Scene) -> Upload | None:
        try:
            data, name, alt = await self.tables.draw(self.server, scene)
        except Exception:
            log.exception("The board could not be drawn")
            return None
        fits = len(data) <= FILE_BYTES
        return Upload(data, name, markup.clip(alt, _ALT_LENGTH)) if fits else None

    def _note(self, key: str, **facts: object) -> str:
        return markup.small(self.words(f"discord.{key}", **facts))


def _hang(pieces: list[Piece], uploads: list[Upload], rows: list[Row], footer: str) -> None:
    """Puts files and controls under the last page, and those that do not fit on further ones."""
    while True:
        last = pieces[-1]
        last.uploads, uploads = uploads[:_FILES], uploads[_FILES:]
        last.rows, rows = rows[:ROWS], rows[ROWS:]
        if footer:
            last.content = f"{last.content}\n{footer}".lstrip("\n")
        if not (uploads or rows):
            return
        pieces.append(Piece())
