"""The discord.py client: its events, its chores, and finishing both before it closes."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

import discord
from discord.ext import tasks

from bot.chat.discord import reading, slash
from bot.chat.discord.controls import Pressable
from bot.chat.discord.delivery import Courier
from bot.chat.discord.gateway import Logins, SteadyClient
from bot.chat.discord.greeting import greeting
from bot.chat.discord.intake import Desk
from bot.chat.discord.interactions import Interactions
from bot.chat.discord.places import Place, guild_of, shard_of
from bot.chat.discord.routes import SEND_ERRORS, describe, patiently
from bot.commands.gm import simulating
from bot.host.config import Config
from bot.table.tables import Delivery, Tables

log = logging.getLogger(__name__)

TICK_SECONDS = 5.0
GRACE_SECONDS = simulating.SECONDS + 5.0
"""How long closing waits for what is in flight. A saved reply that misses it is in the outbox."""


class Gunbai(SteadyClient):
    def __init__(self, config: Config, tables: Tables, logins: Logins | None = None) -> None:
        shards: dict[str, Any] = {
            "shard_count": config.shard_count,
            "shard_ids": config.shard_ids and list(config.shard_ids),
        }
        super().__init__(
            logins or Logins(),
            intents=discord.Intents(
                guilds=True, messages=True, message_content=config.message_content
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            max_messages=None,
            **shards,
        )
        self._config = config
        self._tables = tables
        self._courier = Courier(self, tables)
        self._desk = Desk(self, tables, self._courier)
        self._interactions = Interactions(tables, self._desk, self._courier)
        self._in_flight: set[asyncio.Task[Any]] = set()
        self._clock = tasks.loop(seconds=TICK_SECONDS)(self._tick)
        self._upkeep = tasks.loop(hours=1)(self._keep_up)

    async def setup_hook(self) -> None:
        assert self.application_id is not None
        await self._tables.claim(self.application_id)
        self.add_dynamic_items(Pressable)
        if not self.intents.message_content:
            self._tables.teach_mention(reading.mention_of(self))
        # Before the gateway connects, so that these go out ahead of any new reply.
        self._deliver(await self._tables.unsent(self._owns))
        self._clock.start()
        self._upkeep.start()

    async def close(self) -> None:
        """Stays connected until the work is done, and meanwhile turns new commands away."""
        self._desk.closing = True
        self._upkeep.cancel()
        self._clock.cancel()
        if self._in_flight:
            log.info("Stopping once %d replies are delivered", len(self._in_flight))
        self._begin(self._courier.summaries.chores.catch_up())
        deadline = asyncio.get_running_loop().time() + GRACE_SECONDS
        while self._in_flight and (left := deadline - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self._in_flight, timeout=left)
        for task in self._in_flight:
            task.cancel()
        await super().close()

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers", self.user, len(self.guilds))
        await self._begin(self._tables.call_roll(self._is_in))

    async def on_message(self, message: discord.Message) -> None:
        self._courier.boards.heard(message)
        await self._see_through(self._desk.typed(message))

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        await self._see_through(self._desk.edited(edit.message))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        self._courier.access.joined(thread.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        self._courier.access.left(thread.id)

    async def on_press(self, interaction: discord.Interaction[Any]) -> None:
        if not self._desk.repeated(interaction.id):
            await self._see_through(self._interactions.press(interaction))

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        """Buttons and menus come by way of `Pressable`."""
        answer = {
            discord.InteractionType.application_command: self._interactions.slash,
            discord.InteractionType.autocomplete: self._interactions.complete,
            discord.InteractionType.modal_submit: self._interactions.press,
        }.get(interaction.type)
        if answer and not self._desk.repeated(interaction.id):
            await self._see_through(answer(interaction))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if delivery := greeting(guild, self._config.lang):
            self._deliver([delivery])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is another event, `guild_unavailable`."""
        await self._see_through(self._tables.server_left(str(guild.id)))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._see_through(self._tables.channel_deleted(str(channel.id)))

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._see_through(self._tables.channel_deleted(str(thread.thread_id)))

    def _owns(self, server: str) -> bool:
        shard = shard_of(server, self._config.shard_count or 1)
        return shard is not None and shard in (self._config.shard_ids or (shard,))

    def _connected(self, server: str) -> bool:
        """Its shard is this process's, and is up."""
        if not self.is_ready() or not self._owns(server):
            return False
        shard = self.get_shard(shard_of(server, self.shard_count or 1) or 0)
        return shard is not None and not shard.is_closed()

    def _is_in(self, server: str) -> bool | None:
        """Discord lists a server at login even during its outage. None is "cannot tell"."""
        guild_id = guild_of(server) if self._connected(server) else None
        return None if guild_id is None else self.get_guild(guild_id) is not None

    def _hears(self, server: str) -> bool:
        """Clocks wait for a server's return, so that the events missed in a drop come first."""
        if not self._connected(server):
            return False
        if (guild_id := guild_of(server)) is None:
            return True
        guild = self.get_guild(guild_id)
        return guild is not None and not guild.unavailable

    def _muted(self, server: str, channel: str) -> bool:
        """No turn times out where the bot cannot post, or is turning commands away."""
        place = Place(guild_of(server), int(channel))
        access = self._courier.access
        if access.time_to_ask(place):
            self._begin(self._find_out(place))
        return access.unknown(place) or bool(access.lack(place)) or self._desk.delayed(channel)

    async def _find_out(self, place: Place) -> None:
        try:
            await self._courier.access.find_out(place)
        except discord.NotFound:
            await self._tables.channel_deleted(str(place.channel))
        except SEND_ERRORS as error:
            log.warning("A channel could not be looked up: %s", describe(error))

    async def _tick(self) -> None:
        if self.is_ready():
            self._begin(self._courier.boards.chores.catch_up())
            self._begin(self._courier.summaries.chores.catch_up())
            await asyncio.shield(self._begin(self._run_clocks()))

    async def _run_clocks(self) -> None:
        self._desk.follow_delays()
        self._deliver(await self._tables.tick(self._hears, self._muted))

    async def _keep_up(self) -> None:
        if self.is_ready():
            await _surviving(self._tables.call_roll(self._is_in))
            await _surviving(self._warn())
        # Of several processes, the one with shard 0 does the rest for all.
        if 0 in (self._config.shard_ids or (0,)):
            await _surviving(patiently(lambda: slash.sync(self, self._tables)))
            await _surviving(self._tables.expire(self._config.retention_days))

    async def _warn(self) -> None:
        days = self._config.retention_days
        self._deliver(await self._tables.warn(days, self._hears, self._muted))

    def _deliver(self, deliveries: list[Delivery]) -> None:
        for message, reply in deliveries:
            self._begin(self._courier.deliver(message, reply))

    def _begin(self, chore: Awaitable[object]) -> asyncio.Task[None]:
        return self._track(asyncio.create_task(_surviving(chore)))

    def _track(self, task: asyncio.Task[Any]) -> asyncio.Task[Any]:
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return task

    async def _see_through(self, work: Awaitable[object]) -> None:
        """Runs it in the event's own task, and has `close` wait for that."""
        task = asyncio.current_task()
        assert task is not None
        self._track(task)
        await work


async def _surviving(chore: Awaitable[object]) -> None:
    """An error would end its loop for good."""
    try:
        await chore
    except Exception:
        log.exception("A chore failed")
