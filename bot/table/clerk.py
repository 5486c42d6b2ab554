"""Carries out one message at the head of its queue: read, run the command, save."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from bot.model.call import Call, Result
from bot.model.messages import Message, Post
from bot.model.session import Server
from bot.model.store import Ask, Entry, Forget
from bot.storage import exchange
from bot.storage.battles import Head
from bot.storage.database import Database
from bot.storage.exchange import Change, Channel
from bot.storage.faults import Conflict, Fault
from bot.storage.forgetting import erase_history
from bot.storage.reader import Reader
from bot.table.memory import Memory, place_of
from bot.table.pacing import Pacer
from bot.words import Lang
from engine.dice.rolling import Dice
from engine.refusal import Refusal

Dispatch = Callable[[Call], Awaitable[Result]]

_ATTEMPTS = 5


@dataclass(frozen=True)
class Clerk:
    database: Database
    memory: Memory
    pacer: Pacer
    dispatch: Dispatch
    dice: Dice
    clock: Callable[[], float]
    lang: Lang
    prefix: str
    mention: str = ""

    def call(self, message: Message, channel: Channel, arrived: Channel, server: Server) -> Call:
        return Call(
            message=message,
            open_session=channel.open_session,
            arrived=arrived.open_session,
            archive=Reader(self.database, message, channel.newest),
            dice=self.dice.with_faces(message.rolls),
            now=self.clock(),
            server=server,
            asked=channel.asked.get(message.user),
            default_lang=self.lang,
            default_prefix=self.prefix,
            mention=self.mention,
        )

    async def carry_out(self, message: Message, arrived: Channel | None) -> Result:
        """`arrived` is None for a message that did not wait."""
        place = place_of(message)
        for _ in range(_ATTEMPTS):
            known = self.memory.channels.get(place)
            read = self.database.glance if known else self.database.read
            channel, server, earlier = await read(exchange.read, message, known)
            self.memory.channels[place], self.memory.servers[message.server] = channel, server
            if earlier := earlier or self.memory.reply_to(message):
                return Result(replace(earlier, repeat=True))
            arrived = arrived or channel
            try:
                return await self._run(self.call(message, channel, arrived, server), channel)
            except Conflict:
                continue  # Another process wrote first. Nothing was saved or said.
        raise Fault("locked")

    async def _run(self, call: Call, channel: Channel) -> Result:
        result = await self._paced(call)
        if channel.corrupt and result.reply.code == "no_battle":
            post = Post(text=call.words("hosting.corrupt_battle", prefix=call.prefix))
            return Result(replace(result.reply, posts=(post,)))
        if result.reply.status == "refused" and _alters(call, result):
            result = result.replying(partly_done=True)
        change = _change(call, result, channel)
        if change.session or change.writes or (call.dice.rolled and call.message.id is not None):
            await self._save(change)
        else:
            self.memory.note_reply(call.message, result.reply)
        return result

    async def _paced(self, call: Call) -> Result:
        rewind = call.dice.bookmark()
        try:
            return await self.pacer.run(self.dispatch(call))
        except Refusal:
            # How much a stopped command had rolled depends on the machine.
            rewind()
            raise

    async def _save(self, change: Change) -> None:
        leaving = [write.user for write in change.writes if isinstance(write, Forget)]
        forgotten = {user: await erase_history(self.database, user) for user in leaving}
        saved = await self.database.write(exchange.write, change, forgotten)
        if saved:
            head, asked = Head(saved.id, saved.revision), change.seen.asked
            self.memory.channels[place_of(change.message)] = Channel(head, saved, asked)
        if any(isinstance(write, Ask) for write in change.writes):
            self.memory.channels.pop(place_of(change.message), None)
        if change.writes:
            self.memory.servers.pop(change.message.server, None)
        if forgotten:
            self.memory.clear()
            await self.database.wipe_journal()


def _alters(call: Call, result: Result) -> bool:
    before, after = call.open_session, result.session
    moved_on = after is not None and (before is None or after.battle != before.battle)
    return moved_on or any(not isinstance(write, Ask) for write in result.writes)


def _change(call: Call, result: Result, seen: Channel) -> Change:
    entry = Entry(
        revision=0,
        time=call.now,
        user=call.user,
        said=result.said,
        text=result.log,
        secret=result.secret_log,
        narration=result.narration,
        events=result.events,
    )
    # A line for the log, such as a roll, takes a revision even if the battle is as it was.
    logged = result.log or result.secret_log or result.events
    session = result.session or (call.open_session if logged else None)
    return Change(call.message, result.reply, entry, seen, session, result.writes)
