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
        self._standing: LRUCache[str, dict[str, int]] = LRUCache(_REMEMBERED)
        """By channel, the message of each offer by its mark."""

    async def note(self, posted: discord.Message) -> None:
        mark = _mark_on(posted) if posted.author == self._client.user else None
        if mark is None or posted.guild is None or posted.flags.ephemeral:
            return
        channel = str(posted.channel.id)
        standing = self._standing.setdefault(channel, {})
        earlier, standing[mark] = standing.get(mark), posted.id
        if earlier and earlier != posted.id:
            await self._remove(channel, earlier)
        await self.sweep(Place(posted.guild.id, posted.channel.id).server, channel)

    async def sweep(self, server: str, channel: str) -> None:
        if not (standing := dict(self._standing.get(channel, {}))):
            return
        try:
            session = await self._tables.session(server, channel)
        except Fault:
            return
        questions = (session.question, *session.offers) if session else ()
        for mark in standing.keys() - {each.mark for each in questions if each}:
            if self._standing.get(channel, {}).get(mark) == standing[mark]:
                await self._remove(channel, self._standing[channel].pop(mark))

    async def _remove(self, channel: str, message: int) -> None:
        place = self._client.get_partial_messageable(int(channel))
        await quietly(place.get_partial_message(message).delete())


def _mark_on(posted: discord.Message) -> str | None:
    rows = (row for row in posted.components if isinstance(row, discord.ActionRow))
    found = (_BUTTON.search(item.custom_id or "") for row in rows for item in row.children)
    return next((match[1] for match in found if match), None)
