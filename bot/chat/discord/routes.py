"""The ways that a message can reach people unasked, a channel or a DM, and retrying them."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self, TypeVar

import aiohttp
import discord

from bot.chat.discord.layout import Piece
from bot.chat.discord.places import Place

log = logging.getLogger(__name__)

_Answer = TypeVar("_Answer")

NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
SEND_ERRORS = (*NETWORK_ERRORS, discord.HTTPException)
RETRY_SECONDS: tuple[float, ...] = (1, 5, 15, 60, 120, 300)
"""discord.py retries a 429 and most 5xx answers for a while. These are for when it gives up."""


class Unreachable(Exception):
    """Discord did not answer for minutes, or the token was reset. The reply stays in the outbox."""


class Posted(NamedTuple):
    """A message that went out, and how to edit it."""

    id: int
    edit: Callable[..., Awaitable[object]]

    @classmethod
    def at(cls, client: discord.Client, channel: int, message: int) -> Self:
        return cls(
            message, client.get_partial_messageable(channel).get_partial_message(message).edit
        )


class Route(Protocol):
    @property
    def can_attach(self) -> bool: ...

    @property
    def footer(self) -> str: ...

    async def send(self, piece: Piece, nonce: str) -> Posted | None: ...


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

    async def send(self, piece: Piece, nonce: str) -> Posted:
        return await _send_patiently(self, piece, nonce)


@dataclass(frozen=True)
class ToUser:
    client: discord.Client
    user: int
    footer: str
    can_attach = True

    async def open(self) -> discord.abc.Messageable:
        return await self.client.create_dm(discord.Object(self.user))

    async def send(self, piece: Piece, nonce: str) -> Posted:
        return await _send_patiently(self, piece, nonce)


async def _send_patiently(route: ToChannel | ToUser, piece: Piece, nonce: str) -> Posted:
    """discord.py has Discord enforce the nonce, so a try that did arrive is not posted again."""

    async def post() -> Posted:
        channel = await route.open()
        with piece.options() as options:
            made = await channel.send(**options, nonce=nonce, suppress_embeds=True)
        posted = Posted.at(route.client, made.channel.id, made.id)
        if piece.uploads and not made.attachments:
            # Its text went out alone before a restart, and the board may never have followed.
            with piece.options("attachments") as options:
                await posted.edit(**options)
        return posted

    return await patiently(post)


def nonce_of(key: str) -> str:
    """The same after a restart, and within Discord's 25 characters."""
    return hashlib.blake2s(key.encode(errors="replace"), digest_size=12).hexdigest()


async def patiently(request: Callable[[], Awaitable[_Answer]]) -> _Answer:
    """Tries again while the fault is not the request's own. Raises `Unreachable` in the end."""
    pauses = iter(RETRY_SECONDS)
    while True:
        try:
            return await request()
        except SEND_ERRORS as error:
            if isinstance(error, discord.HTTPException) and error.status == 401:
                raise Unreachable from error
            if not isinstance(error, NETWORK_ERRORS) and error.status != 429:
                raise
            if (pause := next(pauses, None)) is None:
                raise Unreachable from error
            log.warning("A request is tried again in %g s: %s", pause, describe(error))
            await asyncio.sleep(pause)


def describe(error: BaseException) -> str:
    """For the log. A network error's own text may hold a URL with an interaction's token."""
    return str(error)[:300] if isinstance(error, discord.HTTPException) else type(error).__name__
