"""Removing an offer's message once the offer has lapsed, so that the channel keeps no litter."""

import re

import discord
from cachetools import LRUCache

from bot.chat.discord.places import Place
from bot.chat.discord.progress import quietly
from bot.referee.offering import MARK
from bot.storage.faults import Fault
from bot.table.tables import Tables

_REMEMBERED = 10_000
_BUTTON = re.compile(rf"\|choose 1 {MARK}(\w+)$")


class Offers:
    """Learns of them as Discord echoes the bot's own posts, whichever route those took."""

    def __init__(self, client: discord.Client, tables: Tables) -> None:
        self._client = client
        self._tables = tables
        self._standing: LRUCache[str, tuple[int, str]] = LRUCache(_REMEMBERED)
        """By channel, the message and the mark of its offer."""

    async def note(self, posted: discord.Message) -> None:
        mark = _mark_on(posted) if posted.author == self._client.user else None
        if mark is None or posted.guild is None or posted.flags.ephemeral:
            return
        channel = str(posted.channel.id)
        earlier = self._standing.get(channel)
        self._standing[channel] = posted.id, mark
        if earlier and earlier[0] != posted.id:
            await self._remove(channel, earlier[0])
        await self.sweep(Place(posted.guild.id, posted.channel.id).server, channel)

    async def sweep(self, server: str, channel: str) -> None:
        if (standing := self._standing.get(channel)) is None:
            return
        try:
            session = await self._tables.session(server, channel)
        except Fault:
            return
        question = session.question if session else None
        lapsed = question is None or question.mark != standing[1]
        if lapsed and self._standing.get(channel) == standing:
            del self._standing[channel]
            await self._remove(channel, standing[0])

    async def _remove(self, channel: str, message: int) -> None:
        place = self._client.get_partial_messageable(int(channel))
        await quietly(place.get_partial_message(message).delete())


def _mark_on(posted: discord.Message) -> str | None:
    rows = (row for row in posted.components if isinstance(row, discord.ActionRow))
    found = (_BUTTON.search(item.custom_id or "") for row in rows for item in row.children)
    return next((match[1] for match in found if match), None)
