"""Every command on the largest battles, while a small table plays beside it. Run with -s."""

import asyncio
import gc
import itertools
import statistics
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import pytest
import pytest_asyncio

from bot import budget
from bot.chat.discord.run import settle_in
from bot.commands.registry import COMMANDS
from bot.model.call import Result
from bot.model.messages import Reply
from bot.table.pipeline import dispatch
from engine.board.cell import Cell
from tests.support.duel import DUEL
from tests.support.largest import BATTLES, SAMPLES, scenario
from tests.support.table import Chat

pytestmark = pytest.mark.asyncio(loop_scope="module")

MOST_DELAY = 0.1
MOST_WORK = budget.SECONDS + 0.1
_PAUSE = 0.02
_ids = itertools.count(1)
_started = {}


class Hall:
    """A bot as it is hosted, with a database on disk and a drawing process."""

    def __init__(self, folder):
        self.chat = Chat(folder / "db.sqlite", drawing_processes=1, dispatch=self._dispatch)
        self.budgets = []

    async def _dispatch(self, call):
        if call.message.text in _started:
            return Result(Reply(), _started[call.message.text].changed(id=next(_ids), undo=None))
        outcome = await self._noted(dispatch, call)
        return replace(outcome, later=outcome.later and partial(self._noted, outcome.later))

    async def _noted(self, work, argument):
        self.budgets.append(budget.current())
        return await work(argument)

    async def lay_out(self, battle, channel):
        """Each battle is loaded once, and copied from then on."""
        if battle not in _started:
            await self.chat.load(scenario(*BATTLES[battle]), channel=battle)
            assert (await self.answer("!start", channel=battle)).status == "ok"
            _started[battle] = await self.chat.session(battle)
        await self.chat.say(battle, channel=channel)

    async def answer(self, text, **fields):
        heard = await self.chat.say(text, id=str(next(_ids)), **fields)
        for post in heard.reply.posts:
            if post.scene:
                await self.chat.draw(post.scene)
        self.chat.history.clear()
        return heard

    async def small_answer(self, pause):
        """Seconds from when its message was due until its picture is drawn."""
        due = time.perf_counter() + pause
        await asyncio.sleep(pause)
        heard = await self.answer(f"!set Alice hp {next(_ids) % 900 + 1}")
        assert heard.status == "ok" and heard.scene
        return time.perf_counter() - due

    @asynccontextmanager
    async def small_table_playing(self):
        """Gives a list, which fills with how much later than usual each answer came."""
        self.budgets.clear()
        usual = statistics.median([await self.small_answer(0) for _ in range(3)])
        delays, done = [], asyncio.Event()

        async def play():
            while not done.is_set():
                delays.append(await self.small_answer(_PAUSE if delays else 0) - usual)

        playing = asyncio.create_task(play())
        await asyncio.sleep(0)
        try:
            yield delays
        finally:
            done.set()
            await playing

    def check(self, name, delays, results):
        work = max(one.spent for one in self.budgets)
        print(f"\n{name}: {work:.2f} s of work, {max(delays) * 1000:.0f} ms of delay, {results}")
        assert max(delays) <= MOST_DELAY and work <= MOST_WORK


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory):
    opened = Hall(tmp_path_factory.mktemp("hall"))
    async with opened.chat as chat:
        await chat.load(DUEL)
        await chat.say("!start")
        thresholds = gc.get_threshold()
        await settle_in()
        yield opened
        gc.set_threshold(*thresholds)
        gc.unfreeze()


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("battle", BATTLES)
async def test_a_command_keeps_to_both_limits(hall, battle, command):
    assert command in SAMPLES, "add a costly line for it to tests/support/largest.py"
    side, results = BATTLES[battle][1], []
    file = {"largest.toml": scenario(*BATTLES[battle])} if command == "load" else None
    await hall.lay_out(battle, "large")
    async with hall.small_table_playing() as delays:
        for line in SAMPLES[command]:
            text = "!" + line.format(far=Cell(side - 1, side - 1))
            heard = await hall.answer(text, channel="large", files=file if line == "load" else None)
            results.append(heard.code or heard.status)
        for param in COMMANDS[command].params:
            await hall.chat.complete(command, param.name, channel="large")
    hall.check(f"{battle}, {command}", delays, results)


async def test_many_slow_tables_do_not_add_up(hall):
    channels = [f"large {n}" for n in range(8)]
    for channel in channels:
        await hall.lay_out("d20 50x50", channel)
    async with hall.small_table_playing() as delays:
        heard = await asyncio.gather(*(hall.answer("!targets", channel=one) for one in channels))
    hall.check("8 tables", delays, {one.code or one.status for one in heard})
