"""A battle's summary: one message, pinned where the bot may, and edited as play goes on."""

import logging
from contextlib import suppress
from functools import partial

import discord
import msgspec
from cachetools import LRUCache

from bot.chat.discord import markup
from bot.chat.discord.boards import Boards
from bot.chat.discord.chores import Chores
from bot.chat.discord.layout import LENGTH
from bot.chat.discord.places import Place, guild_of
from bot.chat.discord.progress import quietly
from bot.chat.discord.routes import NETWORK_ERRORS, SEND_ERRORS, describe, nonce_of
from bot.model.session import Session
from bot.storage.faults import Fault
from bot.table.queues import Queues
from bot.table.tables import Tables

log = logging.getLogger(__name__)

_REMEMBERED = 10_000
_LINK_ROOM = 150


class _Kept(msgspec.Struct):
    """What a restart must not forget. All of it is ids."""

    battle: int = 0
    message: int = 0
    pinned: bool = False
    board: int = 0
    stamp: str = ""


class Summaries:
    def __init__(self, client: discord.Client, tables: Tables, boards: Boards) -> None:
        self.chores = Chores()
        self._client = client
        self._tables = tables
        self._boards = boards
        self._queues = Queues()
        self._kept: LRUCache[str, _Kept] = LRUCache(_REMEMBERED)
        self._written: LRUCache[int, int] = LRUCache(_REMEMBERED)
        """By message, the hash of its text."""
        self._pin_tried: LRUCache[int, bool] = LRUCache(_REMEMBERED)

    async def open(self, session: Session) -> None:
        """Comes before a battle's first board, so that the board stays at the bottom."""
        with suppress(Fault):
            kept = await self._recall(session.channel)
            if kept.battle != session.id and session.battle.started:
                await quietly(self._refresh(session.server, session.channel))

    def follow(self, session: Session) -> None:
        """However much happens until the next tick, it costs one edit."""
        self.chores.later(session.channel, partial(self._refresh, session.server, session.channel))

    async def _recall(self, channel: str) -> _Kept:
        if channel not in self._kept:
            stored = await self._tables.channel_note(channel)
            kept = msgspec.json.decode(stored or "{}", type=_Kept)
            self._boards.recall(channel, kept.board, kept.stamp)
            self._kept.setdefault(channel, kept)
        return self._kept[channel]

    async def _refresh(self, server: str, channel: str) -> None:
        with suppress(Fault):
            async with self._queues.turn(channel):
                kept = await self._recall(channel)
                if (session := await self._tables.session(server, channel)) is None:
                    return
                before = msgspec.json.encode(kept)
                try:
                    await self._bring_up_to_date(session, kept)
                except NETWORK_ERRORS:
                    self.follow(session)
                    raise
                finally:
                    if (after := msgspec.json.encode(kept)) != before:
                        await self._tables.set_channel_note(channel, after.decode())

    async def _bring_up_to_date(self, session: Session, kept: _Kept) -> None:
        place = Place(guild_of(session.server), int(session.channel))
        kept.board, kept.stamp = self._boards.latest(session.channel)
        if kept.battle != session.id:
            await self._unpin(place, kept)
            if session.finished or not session.battle.started:
                return
            kept.battle, kept.message = session.id, 0
            kept.board = 0
        text = _text(await self._tables.write_summary(session), session, place, kept.board)
        if not (kept.message and await self._edit(place, kept.message, text)):
            nonce = nonce_of(f"summary/{session.id}/{kept.message}")
            made = await self._channel(place).send(
                text, nonce=nonce, silent=True, suppress_embeds=True
            )
            await self._unpin(place, kept)
            kept.message = made.id
        self._written[kept.message] = hash(text)
        await (self._unpin if session.finished else self._pin)(place, kept)

    async def _edit(self, place: Place, message: int, text: str) -> bool:
        """False if that message will not do any more."""
        if self._written.get(message) != hash(text):
            try:
                await self._channel(place).get_partial_message(message).edit(content=text)
            except (discord.NotFound, discord.Forbidden):
                return False
        return True

    async def _pin(self, place: Place, kept: _Kept) -> None:
        """It is not asked for in vain or twice, since Discord counts refusals."""
        allowed = place.permissions(self._client)
        if kept.pinned or kept.message in self._pin_tried or (allowed and not allowed.pin_messages):
            return
        self._pin_tried[kept.message] = True
        try:
            await self._channel(place).get_partial_message(kept.message).pin()
            kept.pinned = True
        except SEND_ERRORS as error:
            log.warning("A summary could not be pinned: %s", describe(error))

    async def _unpin(self, place: Place, kept: _Kept) -> None:
        if kept.pinned:
            kept.pinned = False
            await quietly(self._channel(place).get_partial_message(kept.message).unpin())

    def _channel(self, place: Place) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(place.channel, guild_id=place.guild)


def _text(summary: str, session: Session, place: Place, board: int) -> str:
    room = LENGTH - _LINK_ROOM
    text = markup.pages_of(markup.lines_of(summary, room), room)[0]
    return f"{text}\n{session.words('summary.board')} {place.link(board)}" if board else text
