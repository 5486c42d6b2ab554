"""Takes what arrives to the tables: once, and in the order that it came to its channel."""

from collections.abc import Awaitable, Callable
from datetime import timedelta

import discord
from cachetools import LRUCache, TTLCache
from msgspec.structs import replace

from bot.chat.discord import reading
from bot.chat.discord.delivery import Courier
from bot.chat.discord.places import Place
from bot.chat.discord.progress import Notice, Progress, quietly
from bot.chat.discord.reading import Arrival
from bot.commands.registry import Command, after_prefix, find_command
from bot.model.messages import IGNORED, Message, Reply
from bot.table.errors import excuse
from bot.table.queues import Queues
from bot.table.tables import Tables
from engine.refusal import Refusal

EDIT_WINDOW = timedelta(minutes=1)
_REMEMBERED = 10_000
_TELL_AGAIN_SECONDS = 60
_RESEND_SECONDS = 60


class Desk:
    def __init__(self, client: discord.Client, tables: Tables, courier: Courier) -> None:
        self.closing = False
        self._client = client
        self._tables = tables
        self._courier = courier
        self._doors = Queues()
        self._versions = Queues()
        """By message: an edit waits to learn what became of the text before it."""
        self._did_nothing: LRUCache[int, int] = LRUCache(_REMEMBERED)
        """The messages that an edit may put right, each with the hash of its text."""
        self._seen: LRUCache[int, bool] = LRUCache(_REMEMBERED)
        self._told_of_delay: TTLCache[str, bool] = TTLCache(_REMEMBERED, _TELL_AGAIN_SECONDS)
        self._delayed: TTLCache[str, bool] = TTLCache(_REMEMBERED, _RESEND_SECONDS)
        self._notices: dict[str | None, str] = {}
        """By message, the channels where word that it was turned away has yet to be posted."""

    def delayed(self, channel: str) -> bool:
        """Its commands are being turned away, or were too lately to have been sent again."""
        lately = channel in self._delayed or channel in self._notices.values()
        return self._turns_away(channel) or lately

    def follow_delays(self) -> None:
        """The time for sending again counts from the end of a backlog, however long that is."""
        for channel in list(self._delayed):
            self._turns_away(channel)

    def _turns_away(self, channel: str) -> bool:
        if overloaded := self._courier.overloaded(channel):
            self._delayed[channel] = True
        return overloaded

    def repeated(self, event: int) -> bool:
        """The tables know a repeat too, but not of what they turned away."""
        seen = event in self._seen
        self._seen[event] = True
        return seen

    async def typed(self, posted: discord.Message) -> None:
        if reading.is_spoken(posted) and not self.repeated(posted.id):
            async with self._versions.turn(posted.id):
                await self._read(posted, str(posted.id))
        else:
            await self._courier.offers.note(posted)

    async def edited(self, posted: discord.Message) -> None:
        """Discord also calls it an edit when a link gets its preview, or a message is pinned."""
        if posted.edited_at is None or posted.edited_at - posted.created_at > EDIT_WINDOW:
            return
        async with self._versions.turn(posted.id):
            if self._did_nothing.get(posted.id) not in (None, hash(posted.content)):
                del self._did_nothing[posted.id]
                await self._read(posted, f"{posted.id}@{posted.edited_at.timestamp()}")

    async def _read(self, posted: discord.Message, version: str) -> None:
        reply = IGNORED
        if arrival := reading.from_message(self._client, posted):
            arrival = arrival._replace(message=replace(arrival.message, id=version))
            reply = await self._answer(arrival, Notice(posted.author))
        elif message := reading.withheld_reply(self._client, posted):
            await self._courier.tell_unread(message, reading.mention_of(self._client))
        if reply.status in ("ignored", "refused") and not (reply.repeat or reply.partly_done):
            self._did_nothing[posted.id] = hash(posted.content)

    async def _answer(self, arrival: Arrival, notice: Notice) -> Reply:
        message = arrival.message
        if lack := self._courier.access.lack(Place.of(message)):
            # Nothing is carried out where nobody would see what happened.
            if message.addressed or await self._command(message):
                await self._courier.tell_muted(message, lack)
            return IGNORED
        try:
            reply = await self.carry_out(arrival, notice.show, awaited=False)
            if reply.posts and not reply.repeat:
                await self._courier.deliver(message, reply)
            else:
                await self._courier.offers.sweep(message.server, message.channel)
        finally:
            if self._notices.pop(message.id, None):
                # Only now have the players been asked to send theirs again.
                self._delayed[message.channel] = True
        await quietly(notice.remove())
        return reply

    async def carry_out(
        self, arrival: Arrival, show: Callable[[str], Awaitable[None]], *, awaited: bool = True
    ) -> Reply:
        """Replies leave here in the order of the table's queue, but for those of slow work.

        `awaited` is for an interaction, which has to be answered.
        """
        message = arrival.message
        try:
            # The door is not held while the command runs: `end` and `next` must see the turn
            # that was current when they arrived.
            async with self._doors.turn(message.channel):
                admitted = await self._admit(arrival, awaited)
        except Exception as error:
            return excuse(error, await self._tables.words(message), message.channel)
        if admitted is None:
            return IGNORED
        progress = Progress(show)
        reply = await self._tables.handle(admitted, progress)
        await progress.settle()
        return reply

    async def _admit(self, arrival: Arrival, awaited: bool) -> Message | None:
        message = arrival.message
        if self.closing:
            if message.addressed or await self._command(message):
                raise Refusal("not_now", "shutting_down")
            return None
        if self._turns_away(message.channel):
            if await self._tables.concerns(message) and (awaited or self._tells_of_delay(message)):
                raise Refusal("not_now", "discord.busy")
            return None
        if not arrival.attachments or self._tables.throttles(message.user):
            return message
        command = await self._command(message)
        if command and any(param.kind == "file" for param in command.params):
            return replace(message, files=await reading.download(arrival.attachments))
        return replace(message, files=reading.unfetched(arrival.attachments if command else ()))

    def _tells_of_delay(self, message: Message) -> bool:
        """A channel only now and then, since that too is a post that has to wait."""
        if message.channel in self._told_of_delay:
            return False
        self._told_of_delay[message.channel] = True
        self._notices[message.id] = message.channel
        return True

    async def _command(self, message: Message) -> Command | None:
        """The one that it names. Other bots share the prefix, and their words name none."""
        line = after_prefix(message.text, await self._tables.prefix(message.server))
        if line is None and not message.addressed:
            return None
        return find_command(message.text.strip() if line is None else line)[0]
