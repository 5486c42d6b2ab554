"""The ways that a message can reach people: a channel, a DM, or an interaction's response."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Any, Protocol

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
    """Discord did not answer for minutes. The reply stays in the outbox."""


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
    for pause in (*RETRY_SECONDS, None):
        try:
            channel = await route.open()
            await channel.send(**piece.options(), nonce=nonce, suppress_embeds=True)
            return
        except SEND_ERRORS as error:
            if not isinstance(error, NETWORK_ERRORS) and error.status != 429:
                raise
            if pause is None:
                raise Unreachable from error
            log.warning("A post is tried again in %g s: %s", pause, describe(error))
            await asyncio.sleep(pause)


def describe(error: BaseException) -> str:
    """For the log. A network error's own text may hold a URL with an interaction's token."""
    return str(error)[:300] if isinstance(error, discord.HTTPException) else type(error).__name__


class Responder:
    """One interaction's responses. Its placeholder is always ephemeral: the reply may be secret."""

    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self._lock = asyncio.Lock()
        self._placeholder = False

    @property
    def answered(self) -> bool:
        return self.interaction.response.is_done()

    async def defer(self) -> None:
        async with self._lock:
            await self._defer()

    async def _defer(self) -> None:
        if not self.answered:
            await self.interaction.response.defer(ephemeral=True, thinking=True)
            self._placeholder = True

    async def show_progress(self, content: str) -> None:
        async with self._lock:
            await self._defer()
            if self._placeholder:
                await self.interaction.edit_original_response(content=content)

    async def send(self, piece: Piece, private: bool) -> None:
        manner: dict[str, Any] = {"ephemeral": private, "suppress_embeds": True}
        async with self._lock:
            if not self.answered:
                await self.interaction.response.send_message(**piece.options() | manner)
            elif self._placeholder and private:
                await self.interaction.edit_original_response(**piece.options("attachments"))
                self._placeholder = False
            else:
                if self._placeholder:
                    # While it is still loading, a follow-up would replace it and be ephemeral.
                    await self.interaction.edit_original_response(content="…")
                await self.interaction.followup.send(**piece.options() | manner)

    async def finish(self) -> None:
        """Leaves the interaction acknowledged, with no placeholder."""
        async with self._lock:
            if not self.answered and self.interaction.message is not None:
                await self.interaction.response.defer()  # A control's, which shows nothing.
            await self._defer()
            if self._placeholder:
                await self.interaction.delete_original_response()
                self._placeholder = False


@dataclass(frozen=True)
class ToInteraction:
    responder: Responder
    private: bool
    footer: str = ""
    discreet: bool = False
    """Never the first response, which carries the request with it."""

    @property
    def can_attach(self) -> bool:
        interaction = self.responder.interaction
        return interaction.guild_id is None or interaction.app_permissions.attach_files

    async def send(self, piece: Piece, nonce: str) -> None:
        if self.discreet:
            await self.responder.defer()
        await self.responder.send(piece, self.private)
