"""`gunbai run`: logs in, stays logged in, and says plainly why when it cannot."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord
from msgspec.structs import replace

from bot.chat.discord.client import Gunbai
from bot.chat.discord.gateway import LONGEST_PAUSE, STEADY_SECONDS, Logins
from bot.chat.discord.routes import NETWORK_ERRORS, SEND_ERRORS, describe
from bot.host.config import Config
from bot.host.signals import STOP_SIGNALS
from bot.storage.faults import Fault
from bot.table.pipeline import result_of
from bot.table.rehearsal import rehearse
from bot.table.tables import Tables
from bot.words import Words
from engine.board.cell import make_shared_cells

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

FIRST_PAUSE = 5.0
_STALL_SECONDS = 30
"""A longer wait between ticks means no connection, or a computer that slept."""
_GC_THRESHOLDS = (2000, 10, 120)
"""Lets a command's objects die young, so that a full collection is seldom due."""
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)
_CONNECTION_ERRORS = (*SEND_ERRORS, discord.GatewayNotFound, discord.ConnectionClosed)


def run(config: Config, words: Words) -> int:
    """Gives the exit status. Raises `Fault` if the database is unusable."""
    # Gunbai has no voice, so its missing libraries are no news.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord.shard").addFilter(_without_network_traceback)

    async def main() -> int:
        with _stop_signals() as stop:
            await settle_in()
            return await serve(config, words, stop)

    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(main())


async def settle_in() -> None:
    """Readies the process for serving."""
    await rehearse()
    make_shared_cells()
    # A full collection stops every table, so it is spared all that has been loaded.
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


async def serve(config: Config, words: Words, stop: asyncio.Event) -> int:
    if not (config.token and config.token.isascii() and config.token.isprintable()):
        log.critical(words("discord.bad_token" if config.token else "discord.no_token"))
        return 1
    async with Tables.open(
        config.database,
        lang=config.lang,
        prefix=config.prefix,
        throttle=config.throttle,
        drawing_processes=config.drawing_processes,
        stall=_STALL_SECONDS,
        dispatch=result_of,  # Nothing here reads a report of the state.
    ) as tables:
        return await _stay_connected(config, tables, words, stop)


async def _stay_connected(config: Config, tables: Tables, words: Words, stop: asyncio.Event) -> int:
    pause, logins = FIRST_PAUSE, Logins()
    while not stop.is_set():
        began = time.monotonic()
        error = await _connect(config, tables, logins, stop)
        if stop.is_set():
            break
        if isinstance(error, Fault) and error.reason == "other_application":
            raise error
        if fatal := _fatal(error, config):
            log.critical(words(f"discord.{fatal}"))
            return 1
        if isinstance(error, discord.PrivilegedIntentsRequired) and config.message_content:
            log.warning(words("discord.no_intent"))
            config = replace(config, message_content=False)
        else:
            pause = FIRST_PAUSE if time.monotonic() - began > STEADY_SECONDS else pause
            pause = max(pause, logins.pause())
            _report(error, words, pause)
        # Even after a refused intent, since Discord allows one login in 5 seconds.
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
        pause = min(2 * pause, LONGEST_PAUSE)
    return 0


async def _connect(
    config: Config, tables: Tables, logins: Logins, stop: asyncio.Event
) -> BaseException | None:
    """Runs a client until it ends or is stopped, and gives what ended it."""
    async with Gunbai(config, tables, logins) as client:
        running = asyncio.create_task(client.start(config.token))
        stopped = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
    for task in (running, stopped):
        task.cancel()
    error, _ = await asyncio.gather(running, stopped, return_exceptions=True)
    return error


def _fatal(error: BaseException | None, config: Config) -> str | None:
    """Names what only the host can put right."""
    code = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or code == _BAD_TOKEN:
        return "bad_token"
    # With no count in the config, the next client asks Discord for the new one.
    return "bad_shards" if code in _BAD_SHARDS and config.shard_count else None


def _report(error: BaseException | None, words: Words, pause: float) -> None:
    if error is None or isinstance(error, _CONNECTION_ERRORS):
        cause = describe(error) if error else "closed"
        log.warning(words("discord.no_network", cause=cause, seconds=pause))
    else:
        log.error(words("discord.failed", seconds=pause), exc_info=error)


def _without_network_traceback(record: logging.LogRecord) -> bool:
    """discord.py logs one with every try to reach the gateway."""
    if record.exc_info and isinstance(record.exc_info[1], NETWORK_ERRORS):
        record.cause, record.exc_info = describe(record.exc_info[1]), None
    return True


@contextmanager
def _stop_signals() -> Iterator[asyncio.Event]:
    """Not `loop.add_signal_handler`, which Windows lacks."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    before = {
        one: signal.signal(one, lambda *_: loop.call_soon_threadsafe(stop.set))
        for one in STOP_SIGNALS
    }
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
