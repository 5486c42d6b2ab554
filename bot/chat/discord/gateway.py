"""What discord.py's sharded client lacks for running unattended.

It reaches into the library, which is why pyproject.toml holds that to one minor version.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import discord
import yarl
from discord.gateway import ReconnectWebSocket
from discord.shard import Shard

log = logging.getLogger(__name__)

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 300.0
"""288 logins a day. Discord resets a token after 1,000."""
STEADY_SECONDS = 600
_LONGEST_RESUME_PAUSE = 15.0
RESUMABLE_SECONDS = 600
"""After this long the session is surely gone, and the address for resuming it may be too."""


class SteadyClient(discord.AutoShardedClient):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        parsers = self._connection.parsers
        parsers.update({event: partial(_parse, event, parser) for event, parser in parsers.items()})

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        await super().launch_shard(gateway, shard_id, initial=initial)
        _Reconnector.take_over(self.shards[shard_id]._parent)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """A new session lists its servers afresh. discord.py would keep those left meanwhile."""
        await super().before_identify_hook(shard_id, initial=initial)
        for guild in [guild for guild in self.guilds if guild.shard_id == shard_id]:
            self._connection._remove_guild(guild)


def _parse(event: str, parser: Callable[[Any], None], data: Any) -> None:
    """Otherwise one server's odd event would end the connection for all of them."""
    try:
        parser(data)
    except Exception:
        log.exception("Discord's event %s could not be read", event)


class _Reconnector:
    """Left alone, a shard reconnects with no pause for as long as Discord hangs up on it.

    It also gives up its session if one try to resume fails, and with that all that was typed.
    """

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._reidentify, self._reconnect = shard.reidentify, shard.reconnect
        self._connected_at = time.monotonic()
        self._lost_at: float | None = None
        self._pause = 0.0

    @classmethod
    def take_over(cls, shard: Shard) -> None:
        if not isinstance(getattr(shard.reconnect, "__self__", None), cls):
            own = cls(shard)
            vars(shard).update(reidentify=own.reidentify, reconnect=own.reconnect)

    async def reidentify(self, exc: ReconnectWebSocket) -> None:
        """The connection has ended."""
        await self._wait(resuming=exc.resume)
        await self._connect(partial(self._reidentify, exc))

    async def reconnect(self) -> None:
        """It could not be made again, and discord.py has already waited."""
        away = 0 if self._lost_at is None else time.monotonic() - self._lost_at
        resuming = self._shard.ws.session_id is not None and away < RESUMABLE_SECONDS
        await self._wait(resuming=resuming)
        resume = partial(self._reidentify, ReconnectWebSocket(self._shard.id, resume=True))
        await self._connect(resume if resuming else self._reconnect)

    async def _wait(self, *, resuming: bool) -> None:
        """Once for each connection that was made, and longer each time that one does not last."""
        if self._lost_at is not None:
            return
        self._lost_at = time.monotonic()
        if self._lost_at - self._connected_at > STEADY_SECONDS:
            self._pause = 0
        if pause := min(self._pause, _LONGEST_RESUME_PAUSE) if resuming else self._pause:
            log.warning("Shard %d keeps being cut off, and waits %g s", self._shard.id, pause)
            await asyncio.sleep(pause)
        self._pause = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)

    async def _connect(self, attempt: Callable[[], Any]) -> None:
        before = self._shard.ws
        await attempt()
        if self._shard.ws is not before:
            self._connected_at, self._lost_at = time.monotonic(), None
