"""Discord's servers and channels, as the tables name them."""

import re
from typing import NamedTuple, Self

import discord

from bot.model.messages import Message

_DM = "dm-"
_LINK = "https://discord.com/channels"
_FOOTER = re.compile(rf"^-# {re.escape(_LINK)}/(\d+)/(\d+)\Z", re.MULTILINE)


class Place(NamedTuple):
    guild: int | None
    """None for a DM, which is a server of its own."""
    channel: int

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(guild_of(message.server), int(message.channel))

    @classmethod
    def in_footer(cls, content: str) -> Self | None:
        found = _FOOTER.search(content)
        return cls(int(found[1]), int(found[2])) if found else None

    @property
    def server(self) -> str:
        return f"{_DM}{self.channel}" if self.guild is None else str(self.guild)

    @property
    def footer(self) -> str:
        """Ends a DM about this channel. It tells the reader, and the DM's controls, where to go.

        No user's text can pass for one, since a line's leading `-#` is escaped.
        """
        return "" if self.guild is None else f"-# {_LINK}/{self.guild}/{self.channel}"

    def link(self, message: int) -> str:
        return f"{_LINK}/{self.guild or '@me'}/{self.channel}/{message}"

    def cached(self, client: discord.Client) -> discord.abc.GuildChannel | discord.Thread | None:
        guild = client.get_guild(self.guild) if self.guild else None
        return guild.get_channel_or_thread(self.channel) if guild else None

    def permissions(
        self, client: discord.Client, member: discord.Member | None = None
    ) -> discord.Permissions | None:
        """A member's, or the bot's own. None where the cache cannot tell."""
        channel = self.cached(client)
        return allowed_in(channel, member or channel.guild.me) if channel else None


def allowed_in(
    channel: discord.abc.GuildChannel | discord.Thread, member: discord.Member | None
) -> discord.Permissions | None:
    if member is None:
        return None
    if not isinstance(channel, discord.Thread):
        return channel.permissions_for(member)
    if channel.parent is None:
        return None
    allowed = channel.permissions_for(member)
    allowed.send_messages = allowed.send_messages_in_threads
    return allowed


def guild_of(server: str) -> int | None:
    return None if server.startswith(_DM) else int(server)


def is_snowflake(name: str) -> bool:
    """A scenario file may name a player `alice`, and a database may have served the terminal."""
    return name.isascii() and name.isdigit() and len(name) <= 20 and 0 < int(name) < 2**63


def shard_of(server: str, shard_count: int) -> int | None:
    """None if the server is not one of Discord's. DMs arrive on shard 0."""
    if server.startswith(_DM):
        return 0
    return (int(server) >> 22) % shard_count if is_snowflake(server) else None
