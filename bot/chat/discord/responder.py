"""The responses to one interaction, the first of which Discord must have within 3 seconds."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.chat.discord.layout import Piece
from bot.chat.discord.routes import NETWORK_ERRORS

UPLOAD_BY_SECONDS = 1.0
_QUICK_UPLOAD_BYTES = 256 * 2**10
"""Nothing can defer while the first response uploads, so a late or large one is deferred first."""
_ALREADY_ACKNOWLEDGED = 40060


class Responder:
    """One interaction's responses. Its placeholder is always ephemeral: the reply may be secret."""

    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self._lock = asyncio.Lock()
        self._placeholder = self._arrived = False
        self._began = time.monotonic()

    @property
    def answered(self) -> bool:
        return self._arrived or self.interaction.response.is_done()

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
            if not self.answered and await self._respond(piece, manner):
                return
            if self._placeholder and private:
                await self.interaction.edit_original_response(**piece.options("attachments"))
                self._placeholder = False
            else:
                if self._placeholder:
                    # While it is still loading, a follow-up would replace it and be ephemeral.
                    await self.interaction.edit_original_response(content="…")
                await self.interaction.followup.send(**piece.options() | manner)

    async def _respond(self, piece: Piece, manner: dict[str, Any]) -> bool:
        """Sends it as the first response, or else defers. Says whether it was sent."""
        size = sum(len(upload.data) for upload in piece.uploads)
        late = time.monotonic() - self._began > UPLOAD_BY_SECONDS
        if tried := size <= (0 if late else _QUICK_UPLOAD_BYTES):
            with suppress(*NETWORK_ERRORS):
                await self.interaction.response.send_message(**piece.options() | manner)
                return True
        try:
            await self._defer()
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            # Only Discord's answer was lost: to this piece, or else to an earlier deferral.
            self._arrived, self._placeholder = True, not tried
            return tried
        return False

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
