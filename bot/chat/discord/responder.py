"""The responses to one interaction, the first of which Discord must have within 3 seconds."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import discord

from bot.chat.discord.layout import Piece
from bot.chat.discord.routes import NETWORK_ERRORS, Posted

UPLOAD_BY_SECONDS = 1.0
_QUICK_UPLOAD_BYTES = 256 * 2**10
"""Nothing can defer while the first response uploads, so a late or large one is deferred first."""
_ALREADY_ACKNOWLEDGED = 40060
_TOKEN_MARGIN = timedelta(minutes=1)


class Responder:
    """One interaction's responses. Its placeholder is always ephemeral: the reply may be secret."""

    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self._lock = asyncio.Lock()
        self._placeholder = self._arrived = False
        self._tried_deferring = self._tried_sending = self._reset = False
        self._began = time.monotonic()
        self._last: int | None = None
        """The id of the message just sent, if Discord's answer came."""

    @property
    def answered(self) -> bool:
        return self._arrived or self.interaction.response.is_done()

    @property
    def answered_aside(self) -> bool:
        """With something that onlookers may not see, unlike the reset of a menu."""
        return self.answered and not self._reset

    async def defer(self) -> None:
        async with self._lock:
            await self._defer()

    async def _defer(self) -> None:
        await _with_second_try(self._try_deferring)

    async def _try_deferring(self) -> None:
        if self.answered:
            return
        self._tried_deferring = True
        taken = await self._first(self.interaction.response.defer(ephemeral=True, thinking=True))
        if taken or not self._tried_sending:
            self._placeholder = True
        else:
            # Either may have arrived, and a secret must not be written over a public response.
            self._placeholder = (await self.interaction.original_response()).flags.loading

    async def _first(self, response: Awaitable[object]) -> bool:
        """False if Discord already has one: an earlier try arrived, and its answer was lost."""
        try:
            await response
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            self._arrived = True
            return False
        return True

    async def show_progress(self, content: str) -> None:
        async with self._lock:
            await self._defer()
            if self._placeholder:
                await self.interaction.edit_original_response(content=content)

    async def reset_menu(self, source: discord.Message) -> None:
        """A menu shows the choice, and cannot take it again, until its message is edited.

        Only the text is written back, since the controls may have been changed meanwhile.
        """
        async with self._lock:
            if not self.answered:
                await self._first(self.interaction.response.edit_message(content=source.content))
                self._reset = not source.flags.ephemeral

    async def send(self, piece: Piece, private: bool) -> int | None:
        """Gives the message's id, if Discord has told it."""
        async with self._lock:
            self._last, self._reset = None, False
            await self._send(piece, private)
            return self._last

    async def _send(self, piece: Piece, private: bool) -> None:
        manner: dict[str, Any] = {"ephemeral": private, "suppress_embeds": True}
        if not self.answered and await self._respond(piece, manner):
            return
        if self._placeholder and private:
            await self._rewrite(piece)
            self._placeholder = False
        else:
            if self._placeholder:
                # While it is still loading, a follow-up would replace it and be ephemeral.
                await self.interaction.edit_original_response(content="…")
            await self._follow_up(piece, manner)

    async def _rewrite(self, piece: Piece) -> None:
        async def request() -> None:
            with piece.options("attachments") as options:
                self._last = (await self.interaction.edit_original_response(**options)).id

        await _with_second_try(request)

    async def _follow_up(self, piece: Piece, manner: dict[str, Any]) -> None:
        """A public one that fails is left to the channel. A private one may have no other way."""

        async def request() -> None:
            with piece.options() as options:
                made = await self.interaction.followup.send(wait=True, **options | manner)
            self._last = made.id

        await (_with_second_try(request) if manner["ephemeral"] else request())

    async def _respond(self, piece: Piece, manner: dict[str, Any]) -> bool:
        """Sends it as the first response, or else defers. Says whether it was sent."""
        size = sum(len(upload.data) for upload in piece.uploads)
        late = time.monotonic() - self._began > UPLOAD_BY_SECONDS
        # After a deferral that may have arrived, there would be no telling which of the two did.
        if self._tried_deferring or size > (0 if late else _QUICK_UPLOAD_BYTES):
            await self._defer()
            return False
        self._tried_sending = True

        async def request() -> None:
            with piece.options() as options:
                made = await self.interaction.response.send_message(**options | manner)
            self._last = made.message_id

        with suppress(*NETWORK_ERRORS):
            await self._first(request())
            return True
        await self._defer()
        return not self._placeholder

    async def finish(self) -> None:
        """Leaves the interaction acknowledged, with no placeholder."""
        async with self._lock:
            if not (self.answered or self._tried_deferring or self.interaction.message is None):
                # A control's, which shows nothing.
                await self._first(self.interaction.response.defer())
            await self._defer()
            if self._placeholder:
                await self.interaction.delete_original_response()
                self._placeholder = False


async def _with_second_try(request: Callable[[], Awaitable[object]]) -> None:
    """For what had better arrive twice than never. discord.py does not retry a cut connection."""
    try:
        await request()
    except NETWORK_ERRORS:
        await request()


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

    async def send(self, piece: Piece, nonce: str) -> Posted | None:
        if self.discreet:
            await self.responder.defer()
        message, interaction = (
            await self.responder.send(piece, self.private),
            self.responder.interaction,
        )
        if message is None or interaction.channel_id is None:
            return None
        if self.private:
            # Only the interaction's token can edit it, and for 15 minutes.
            return Posted(message, partial(_edit_in_time, interaction, message))
        in_channel = Posted.at(interaction.client, interaction.channel_id, message)
        until = interaction.expires_at - _TOKEN_MARGIN
        return Posted(message, partial(_edit_cheaply, interaction.followup, until, in_channel))


async def _edit_cheaply(
    webhook: discord.Webhook, until: datetime, posted: Posted, **changes: Any
) -> None:
    """An edit by the interaction's token does not count against the bot's rate limit."""
    if discord.utils.utcnow() < until:
        await webhook.edit_message(posted.id, **changes)
    else:
        await posted.edit(**changes)


async def _edit_in_time(
    interaction: discord.Interaction[Any], message: int, **changes: Any
) -> None:
    if not interaction.is_expired():
        await interaction.followup.edit_message(message, **changes)
