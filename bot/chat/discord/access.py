"""Where the bot may not post, and what it lacks there."""

from typing import Literal

import discord
from cachetools import LRUCache, TTLCache

from bot.chat.discord.places import Place, allowed_in

Lack = Literal["send", "private_thread", "locked_thread"]

_REMEMBERED = 10_000
_ASK_AGAIN_SECONDS = 600


class Access:
    """discord.py's cache has no archived thread, nor a private one that the bot is not in."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._uncached: LRUCache[int, Lack | None] = LRUCache(_REMEMBERED)
        self._asked: TTLCache[int, bool] = TTLCache(_REMEMBERED, _ASK_AGAIN_SECONDS)
        self._left: LRUCache[int, bool] = LRUCache(_REMEMBERED)
        """Threads that the bot was removed from, which stay in the cache."""

    def lack(self, place: Place) -> Lack | None:
        """None unless the bot is known to be shut out."""
        if channel := place.cached(self._client):
            return _lack_in(channel, invited=channel.id not in self._left)
        return self._uncached.get(place.channel)

    def unknown(self, place: Place) -> bool:
        return self._out_of_sight(place) and place.channel not in self._uncached

    def time_to_ask(self, place: Place) -> bool:
        """True once in a while, for a place that no event tells of. The last answer stands."""
        if not self._out_of_sight(place) or place.channel in self._asked:
            return False
        self._asked[place.channel] = True
        return True

    def _out_of_sight(self, place: Place) -> bool:
        return place.guild is not None and place.cached(self._client) is None

    async def find_out(self, place: Place) -> None:
        """Raises `NotFound` for a channel that is gone."""
        try:
            channel = await self._client.fetch_channel(place.channel)
        except discord.Forbidden:
            self._uncached[place.channel] = "send"
        else:
            lack = _lack_in(channel, invited=True) if isinstance(channel, discord.Thread) else None
            self._uncached[place.channel] = lack

    def used_in(self, channel: object) -> None:
        """An interaction describes its thread. Being active, it is uncached only if private."""
        if isinstance(channel, discord.Thread) and not channel.guild.get_thread(channel.id):
            self._uncached[channel.id] = _lack_in(channel, invited=False)

    def joined(self, thread: int) -> None:
        self._left.pop(thread, None)
        self._uncached.pop(thread, None)
        self._asked.pop(thread, None)

    def left(self, thread: int) -> None:
        self._left[thread] = True


def _lack_in(channel: discord.abc.GuildChannel | discord.Thread, *, invited: bool) -> Lack | None:
    allowed = allowed_in(channel, channel.guild.me)
    if allowed is not None and not allowed.send_messages:
        return "send"
    if not isinstance(channel, discord.Thread) or (allowed and allowed.manage_threads):
        return None
    if channel.locked:
        return "locked_thread"
    return "private_thread" if channel.is_private() and not invited else None
