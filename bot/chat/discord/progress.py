"""Slow work's progress, as one message that is edited and in the end removed."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import discord

from bot.chat.discord.markup import clip, escape
from bot.chat.discord.routes import SEND_ERRORS, describe

log = logging.getLogger(__name__)

INTERVAL = 2.0
_LENGTH = 500


class Progress:
    """Never holds up the work: an update that comes too soon is dropped."""

    def __init__(self, show: Callable[[str], Awaitable[None]]) -> None:
        self._show = show
        self._next = 0.0
        self._showing: asyncio.Task[None] | None = None

    async def __call__(self, text: str) -> None:
        if time.monotonic() >= self._next and (self._showing is None or self._showing.done()):
            self._next = time.monotonic() + INTERVAL
            self._showing = asyncio.create_task(quietly(self._show(escape(clip(text, _LENGTH)))))

    async def settle(self) -> None:
        """Does not wait at all, if there was no progress."""
        if self._showing is not None:
            await self._showing


class Notice:
    """A typed command's progress. It goes by DM, since the result may prove to be private."""

    def __init__(self, user: discord.abc.Messageable) -> None:
        self._user = user
        self._tried = False
        self._message: discord.Message | None = None

    async def show(self, content: str) -> None:
        if not self._tried:
            self._tried = True  # Closed DMs would refuse each update, and Discord counts refusals.
            self._message = await self._user.send(content, silent=True)
        elif self._message is not None:
            await self._message.edit(content=content)

    async def remove(self) -> None:
        if self._message is not None:
            await self._message.delete()


async def quietly(request: Awaitable[object]) -> None:
    """For a request that nothing depends on."""
    try:
        await request
    except SEND_ERRORS as error:
        log.warning("A request to Discord failed: %s", describe(error))
