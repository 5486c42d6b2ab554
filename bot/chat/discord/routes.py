"""The ways that a message can reach people unasked, a channel or a DM, and retrying them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

import aiohttp
import discord

from bot.chat.discord.layout import Piece
from bot.chat.discord.places import Place

log = logging.getLogger(__name__)

NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
SEND_ERRORS = (*NETWORK_ERRORS, discord.HTTPException)
RETRY_SECONDS: tuple[float, ...] = (1, 5, 15, 60, 120, 300)
"""discord.py retries a 429 and most 5xx answers for a while. These are for when it gives up."""


class Unreachable(Exception):
    """Discord did not answer for minutes, or the token was reset. The reply stays in the outbox."""


class Route(Protocol):
    @property
    def can_attach(self) -> bool: ...

    @property
    def footer(self) -> str: ...

    async def send(self, piece: Piece, nonce: str) -> None: ...


@dataclass(frozen=True)
class ToChannel:
    client: discord.Client
    place: Place
    footer = ""

    @property
    def can_attach(self) -> bool:
        allowed = self.place.permissions(self.client)
        return allowed is None or allowed.attach_files

    async def open(self) -> discord.abc.Messageable:
        return self.client.get_partial_messageable(self.place.channel, guild_id=self.place.guild)

    async def send(self, piece: Piece, nonce: str) -> None:
        await _send_patiently(self, piece, nonce)


@dataclass(frozen=True)
class ToUser:
    client: discord.Client
    user: int
    footer: str
    can_attach = True

    async def open(self) -> discord.abc.Messageable:
        return await self.client.create_dm(discord.Object(self.user))

    async def send(self, piece: Piece, nonce: str) -> None:
        await _send_patiently(self, piece, nonce)


async def _send_patiently(route: ToChannel | ToUser, piece: Piece, nonce: str) -> None:
    """discord.py has Discord enforce the nonce, so a try that did arrive is not posted again."""

    async def post() -> None:
        channel = await route.open()
        await channel.send(**piece.options(), nonce=nonce, suppress_embeds=True)

    await patiently(post)


async def patiently(request: Callable[[], Awaitable[None]]) -> None:
    """Tries again while the fault is not the request's own. Raises `Unreachable` in the end."""
    for pause in (*RETRY_SECONDS, None):
        try:
            await request()
            return
        except SEND_ERRORS as error:
            if isinstance(error, discord.HTTPException) and error.status == 401:
                raise Unreachable from error
            if not isinstance(error, NETWORK_ERRORS) and error.status != 429:
                raise
            if pause is None:
                raise Unreachable from error
            log.warning("A request is tried again in %g s: %s", pause, describe(error))
            await asyncio.sleep(pause)


def describe(error: BaseException) -> str:
    """For the log. A network error's own text may hold a URL with an interaction's token."""
    return str(error)[:300] if isinstance(error, discord.HTTPException) else type(error).__name__
