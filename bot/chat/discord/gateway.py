"""What discord.py's sharded client lacks for running unattended.

It reaches into the library, which is why pyproject.toml holds that to one minor version.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, Literal

import discord
import yarl
from cachetools import TTLCache, cached
from discord.backoff import ExponentialBackoff
from discord.gateway import ReconnectWebSocket
from discord.shard import Shard

log = logging.getLogger(__name__)

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 15.0
"""With the 5 s that discord.py waits before a login, the bot is back within 30 s of Discord."""
STEADY_SECONDS = 600
QUICK_LOGINS = 200
SLOW_LOGIN_SECONDS = 300.0
"""288 more a day, once the quick ones are spent. Discord resets a token after 1,000."""
_DAY = 86_400
_SWEEP_SECONDS = 60
RESUMABLE_SECONDS = 600
"""After this long the session is surely gone, and the address for resuming it may be too."""


class Logins:
    """This process's latest logins, of every shard and every client that it has run."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=QUICK_LOGINS)

    def note(self) -> None:
        self._times.append(time.monotonic())

    def pause(self) -> float:
        """Seconds until the next may be made."""
        now = time.monotonic()
        if len(self._times) < QUICK_LOGINS or now - self._times[0] > _DAY:
            return 0
        return max(0, self._times[-1] + SLOW_LOGIN_SECONDS - now)


class SteadyClient(discord.AutoShardedClient):
    def __init__(self, logins: Logins, **options: Any) -> None:
        super().__init__(**options)
        self._logins = logins
        self._connecting = asyncio.Lock()
        """One shard logs in at a time, which keeps logins 5 seconds apart."""
        parsers = self._connection.parsers
        parsers.update({event: partial(_parse, event, parser) for event, parser in parsers.items()})
        # It looks through every channel's rate limits whenever it meets a new one.
        sweep = cached(TTLCache(1, _SWEEP_SECONDS))(self.http._try_clear_expired_ratelimits)
        vars(self.http).update(_try_clear_expired_ratelimits=sweep)

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        await super().launch_shard(gateway, shard_id, initial=initial)
        _Reconnector.take_over(self.shards[shard_id]._parent, self._connecting, self._logins)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """A new session lists its servers afresh. discord.py would keep those left meanwhile."""
        await super().before_identify_hook(shard_id, initial=initial)
        self._logins.note()
        for guild in [guild for guild in self.guilds if guild.shard_id == shard_id]:
            self._connection._remove_guild(guild)


def _parse(event: str, parser: Callable[[Any], None], data: Any) -> None:
    """Otherwise one server's odd event would end the connection for all of them."""
    try:
        parser(data)
    except Exception:
        log.exception("Discord's event %s could not be read", event)


class _ShortBackoff(ExponentialBackoff[Literal[False]]):
    """discord.py's own grows to 17 minutes."""

    def delay(self) -> float:
        return min(super().delay(), LONGEST_PAUSE)


class _Reconnector:
    """Left alone, a shard reconnects with no pause for as long as Discord hangs up on it.

    It also gives up its session if one try to resume fails, and with that all that was typed.
    """

    def __init__(self, shard: Shard, connecting: asyncio.Lock, logins: Logins) -> None:
        self._shard, self._connecting, self._logins = shard, connecting, logins
        self._reidentify, self._close = shard.reidentify, shard.close
        self._connected_at = time.monotonic()
        self._lost_at: float | None = None
        self._pause = self._retry_pause = 0.0
        self._task: asyncio.Task[None] | None = None

    @classmethod
    def take_over(cls, shard: Shard, connecting: asyncio.Lock, logins: Logins) -> None:
        if not isinstance(getattr(shard.reconnect, "__self__", None), cls):
            own = cls(shard, connecting, logins)
            shard._backoff = _ShortBackoff()
            vars(shard).update(reidentify=own.reidentify, reconnect=own.reconnect, close=own.close)

    async def reidentify(self, exc: ReconnectWebSocket) -> None:
        """The connection has ended, or a new one did before it began."""
        if self._lost_at is not None:
            self._retry_pause = min(max(2 * self._retry_pause, FIRST_PAUSE), LONGEST_PAUSE)
        self._begin(exc.resume, self._retry_pause)

    async def reconnect(self) -> None:
        """It could not be made again, and discord.py has already waited."""
        self._begin(True, 0)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
        await self._close()

    def _begin(self, may_resume: bool, pause: float) -> None:
        """In a task, because the client serves all of its shards from one queue."""
        away = 0 if self._lost_at is None else time.monotonic() - self._lost_at
        has_session = self._shard.ws.session_id is not None
        resuming = may_resume and has_session and away < RESUMABLE_SECONDS
        self._task = asyncio.create_task(self._connect(pause, resuming=resuming))

    async def _connect(self, pause: float, *, resuming: bool) -> None:
        await asyncio.sleep(pause)
        await self._wait()
        before = self._shard.ws
        if not resuming:
            before.session_id = before.sequence = None
        # A failed try sleeps in there, which must not cost another shard its session.
        async with nullcontext() if resuming else self._connecting:
            if not resuming and (rest := self._logins.pause()):
                log.warning("The day's logins are running out, so the next waits %d s", rest)
                await asyncio.sleep(rest)
            await self._reidentify(ReconnectWebSocket(self._shard.id, resume=resuming))
        if self._shard.ws is not before:
            self._connected_at, self._lost_at, self._retry_pause = time.monotonic(), None, 0

    async def _wait(self) -> None:
        """Once for each connection that was made, and longer each time that one does not last."""
        if self._lost_at is not None:
            return
        self._lost_at = time.monotonic()
        if self._lost_at - self._connected_at > STEADY_SECONDS:
            self._pause = 0
        if pause := self._pause:
            log.warning("Shard %d keeps being cut off, and waits %g s", self._shard.id, pause)
            await asyncio.sleep(pause)
        self._pause = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)
