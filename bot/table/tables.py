"""Every table of one process. This is all that a chat adapter talks to."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from bot.budget import SECONDS
from bot.commands.completion import complete
from bot.host.config import Throttle
from bot.model.call import CLOCK
from bot.model.messages import IGNORED, Message, Post, Progress, Reply
from bot.model.session import Server, Session
from bot.model.store import Asked
from bot.present.summary import summary_of
from bot.render.picture import Picture
from bot.render.text import text_board
from bot.scene import Scene
from bot.storage import application, battles, held, parts, replies, retention, shelves
from bot.storage.database import Database
from bot.storage.faults import Fault
from bot.table import warnings
from bot.table.clerk import Clerk, Dispatch
from bot.table.dispatch import concerns
from bot.table.drawing import Painters
from bot.table.errors import check_size, excuse
from bot.table.memory import Memory, place_of
from bot.table.pacing import Pacer
from bot.table.pipeline import dispatch
from bot.table.queues import Queues
from bot.table.throttle import Allowances
from bot.table.timekeeper import Timekeeper
from bot.words import Lang, Words, words_for
from engine import limits
from engine.dice.rolling import Dice
from engine.refusal import Refusal

log = logging.getLogger(__name__)

Concerns = Callable[[Message, Session | None, str, Server], bool]
Owns = Callable[[str], bool]
"""Whether a server is on one of this process's shards."""
Muted = Callable[[str, str], bool]
"""Whether the bot may not post in a server's channel."""
Delivery = tuple[Message, Reply]
"""A reply to send unasked. Of the message, only its id, server, channel and user are known."""

CHOICES = 25
_DRAWINGS = 32
"""Boards on their way at once. Each holds its photos in memory meanwhile."""
_TICK_AGAIN = 60
"""Seconds until a battle that its tick did not change is tried again."""


class Tables:
    def __init__(
        self,
        clerk: Clerk,
        painters: Painters,
        throttle: Throttle | None,
        concerns: Concerns | None,
        stall: float | None,
    ) -> None:
        self._clerk = clerk
        self._painters = painters
        self._database = clerk.database
        self._memory = clerk.memory
        self._pacer = clerk.pacer
        self._concerns = concerns
        self._allowances = Allowances(throttle)
        self._queues = Queues()
        self._drawing = asyncio.Semaphore(_DRAWINGS)
        self._in_flight: set[asyncio.Future[None]] = set()
        self._closing = False
        self._timekeeper = Timekeeper(clerk.database, clerk.clock(), stall)

    @classmethod
    def open(
        cls,
        database: Path | None,
        *,
        lang: Lang = "ja",
        prefix: str = "!",
        seed: int | None = None,
        throttle: Throttle | None = None,
        drawing_processes: int = 0,
        work_seconds: float = SECONDS,
        clock: Callable[[], float] = time.time,
        stall: float | None = None,
        dispatch: Dispatch = dispatch,
        concerns: Concerns | None = concerns,
    ) -> Self:
        """Await it, or enter it with `async with`. Raises `Fault` if the database is unusable.

        With no `database` nothing is kept. With no `concerns` chatter is dispatched too, so that
        even an ignored message's reply has its `data`. Over `stall` seconds between ticks is
        time that the bot was away.
        """
        stored = Database(database)
        pacer = Pacer(work_seconds)
        clerk = Clerk(stored, Memory(stored), pacer, dispatch, Dice(seed), clock, lang, prefix)
        return cls(clerk, Painters(drawing_processes), throttle, concerns, stall)

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        await self._database.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Finishes the messages in flight, and refuses new ones."""
        self._closing = True
        if self._in_flight:
            await asyncio.wait(self._in_flight)
        await self._timekeeper.note()
        await self._painters.close()
        await self._database.close()

    async def handle(self, message: Message, progress: Progress | None = None) -> Reply:
        """Never raises. What the reply reports is on disk. Call `sent` once it is delivered."""
        words = words_for(message.lang or self._clerk.lang)
        try:
            if self._closing:
                return self._turn_away(message)
            with self._flying():
                arrived, server = await self._memory.recall(message)
                call = self._clerk.call(message, arrived, arrived, server)
                words = call.words
                if not self._admits(message, call.open_session, server, call.asked):
                    return IGNORED
                async with self._queues.turn(place_of(message)) as waited:
                    result = await self._clerk.carry_out(message, arrived if waited else None)
                if result.later is None:
                    return result.reply
                reply = await self._pacer.run(result.later(_apart(progress or _keep_quiet)))
                reply = replace(reply, data=result.reply.data | reply.data)
                self._memory.note_reply(message, reply)
                return reply
        except Exception as error:
            return excuse(error, words, message.channel)

    def _admits(
        self, message: Message, session: Session | None, server: Server, asked: Asked | None = None
    ) -> bool:
        if not (asked or self._could_concern(message, session, server)):
            return False
        if message.user != CLOCK:
            verdict = self._allowances.spend(message.user, self._clerk.clock())
            if verdict == "warn":
                raise Refusal("not_now", "throttled")
            if verdict == "drop":
                return False
        check_size(message)
        return True

    async def concerns(self, message: Message) -> bool:
        """Whether it could be for the bot at all."""
        channel, server = await self._memory.recall(message)
        asked = message.user in channel.asked
        return asked or self._could_concern(message, channel.open_session, server)

    def _could_concern(self, message: Message, session: Session | None, server: Server) -> bool:
        opening = replace(message, text=message.text[: limits.MESSAGE_LENGTH])
        prefix = server.prefix or self._clerk.prefix
        return self._concerns is None or self._concerns(opening, session, prefix, server)

    def throttles(self, user: str) -> bool:
        """Whether the user's next command would be skipped."""
        return self._allowances.left(user, self._clerk.clock()) < 1

    def _turn_away(self, message: Message) -> Reply:
        server = self._memory.servers.get(message.server)
        if self._admits(message, None, server or Server()):
            raise Refusal("not_now", "shutting_down")
        return IGNORED

    @contextmanager
    def _flying(self) -> Iterator[None]:
        landed = asyncio.get_running_loop().create_future()
        self._in_flight.add(landed)
        try:
            yield
        finally:
            self._in_flight.remove(landed)
            landed.set_result(None)

    async def complete(self, message: Message, command: str, param: str, typed: str) -> list[str]:
        """Autocomplete. The message's text holds the earlier options. Never raises."""
        try:
            channel, server = await self._memory.recall(message)
            call = changed(self._clerk.call(message, channel, channel, server), args=message.text)
            return (await self._pacer.run(complete(call, command, param, typed)))[:CHOICES]
        except Refusal:
            return []
        except Exception:
            log.exception("Could not complete %s of %s", param, command)
            return []

    def teach_mention(self, mention: str) -> None:
        """Where only slash commands and this mention reach the bot, replies teach those."""
        self._clerk = changed(self._clerk, mention=mention)

    async def prefix(self, server: str) -> str:
        return (await self._memory.server(server)).prefix or self._clerk.prefix

    async def words(self, message: Message) -> Words:
        """The language of its table, for what an adapter says itself. Never raises `Fault`."""
        try:
            channel, server = await self._memory.recall(message)
        except Fault:
            return words_for(message.lang or self._clerk.lang)
        return self._clerk.call(message, channel, channel, server).words

    async def session(self, server: str, channel: str) -> Session | None:
        """The channel's newest battle, even a finished one, with its secrets."""
        found, _ = await self._memory.recall(
            Message(server=server, channel=channel, user="", text="")
        )
        return found.newest

    async def draw(self, server: str, scene: Scene) -> Picture:
        needed = scene.battle.pictures
        async with self._drawing:
            images = await self._database.read(parts.images, needed, server, ()) if needed else {}
            return await self._painters.draw(scene, images)

    async def write_summary(self, session: Session) -> str:
        return await self._pacer.call(lambda: summary_of(session))

    async def write_board(self, scene: Scene, max_chars: int) -> str:
        return await self._pacer.call(lambda: text_board(scene, max_chars))

    async def sent(self, message_id: str, *, unhurried: bool = False) -> None:
        """Takes a reply out of the outbox. If that fails, it is only sent once more."""
        write = self._database.write_unhurried if unhurried else self._database.write
        try:
            await write(lambda db: replies.mark_sent(db, message_id))
        except (Fault, ValueError):  # ValueError: the database is closed.
            log.warning("The reply to %s stays in the outbox", message_id, exc_info=True)

    async def hold(self, message: Message, post: Post) -> None:
        """Keeps a private post that could not reach the message's user."""
        await self._database.write(held.keep, message, post, self._clerk.clock())

    async def has_held(self, channel: str) -> bool:
        return await self._database.read(held.any_in, channel)

    async def held_for(self, asker: Message, most: int) -> tuple[dict[str, Post], int]:
        """The newest by name, and how many more wait. Call `release` for each that is shown."""
        return await self._database.read(held.newest, asker, most)

    async def release(self, name: str) -> None:
        await self._database.write(held.discard, name)

    async def unsent(self, owns: Owns) -> list[Delivery]:
        """Replies that were saved and not yet `sent`, oldest first."""
        return await self._database.read(replies.unsent, owns)

    async def tick(self, owns: Owns, muted: Muted = lambda *_: False) -> list[Delivery]:
        """Runs the clock of each battle that is due. Call `sent` for each, as after `handle`."""
        due = await self._timekeeper.due(
            self._clerk.clock(), lambda server, channel: owns(server) and not muted(server, channel)
        )
        ticks = await asyncio.gather(*map(self._tick, due))
        return [(tick, reply) for tick, reply in ticks if reply.posts and reply.status != "refused"]

    async def _tick(self, due: battles.Due) -> Delivery:
        message = Message(
            id=f"tick-{secrets.token_hex(10)}",
            user=CLOCK,
            server=due.server,
            channel=due.channel,
            text="tick",
            addressed=True,
        )
        reply = await self.handle(message)
        try:
            if not self._closing:
                until = self._clerk.clock() + _TICK_AGAIN
                await self._database.write(battles.postpone, due.head, until)
        except Fault:
            log.warning("The clock of channel %s is still due", due.channel, exc_info=True)
        return message, reply

    async def claim(self, application_id: int) -> None:
        """Raises `Fault` if the database is another Discord application's."""
        await self._database.write(application.claim, str(application_id))

    async def warn(
        self, retention_days: int, owns: Owns, muted: Muted = lambda *_: False
    ) -> list[Delivery]:
        """Warnings of battles that `expire` may delete in 30 days. Call `sent` for each."""
        if not retention_days:
            return []
        return await warnings.issue(
            self._clerk,
            retention_days,
            lambda server, channel: owns(server) and not muted(server, channel),
        )

    async def channel_deleted(self, channel: str) -> None:
        if await retention.delete_channel(self._database, channel):
            self._memory.clear()

    async def server_left(self, server: str) -> None:
        """Deletes all that the server had. Its users keep their characters."""
        await retention.delete_server(self._database, server)
        self._memory.clear()

    async def call_roll(self, is_in: Callable[[str], bool | None]) -> None:
        """Deletes the data of servers that were left unnoticed. None is "cannot tell"."""
        answers = {one: is_in(one) for one in await self._database.read(retention.servers)}
        known = {server: here for server, here in answers.items() if here is not None}
        for server in await self._database.write(retention.call_roll, known, self._clerk.clock()):
            log.info("Deleting the data of server %s, which the bot is no longer in", server)
            await self.server_left(server)

    async def expire(self, retention_days: int) -> int:
        """Deletes old replies, and warned battles idle for that long (0: none). Counts those."""
        deleted = await retention.expire(self._database, self._clerk.clock(), retention_days)
        if deleted:
            self._memory.clear()
        return deleted

    async def note(self, key: str) -> str | None:
        return await self._database.read(shelves.note, key)

    async def set_note(self, key: str, value: str) -> None:
        await self._database.write(shelves.set_note, key, value)

    async def channel_note(self, channel: str) -> str | None:
        return await self.note(shelves.CHANNEL + channel)

    async def set_channel_note(self, channel: str, value: str) -> None:
        """It is deleted with the channel's last battle."""
        await self._database.write(shelves.set_channel_note, channel, value)


def _apart(progress: Progress) -> Progress:
    """The adapter's code is not the command's, and must not be paused or stopped with it."""
    return lambda text: asyncio.ensure_future(progress(text))


async def _keep_quiet(progress: str) -> None:
    """Stands in where an adapter shows no progress."""
