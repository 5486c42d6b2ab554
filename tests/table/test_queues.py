import asyncio

import pytest

from bot.model.call import Result
from bot.model.messages import Message
from bot.table import memory
from tests.support.tally import Tally, counted, saving, saying


class Gate:
    """A command that counts only once the test lets it."""

    def __init__(self):
        self.reached, self.opened = asyncio.Event(), asyncio.Event()

    async def __call__(self, call):
        self.reached.set()
        await self.opened.wait()
        return saving(counted(call.session))


@pytest.fixture
async def gate(tally):
    tally.commands["gate"] = Gate()
    await tally.say("new")
    yield tally.commands["gate"]
    tally.commands["gate"].opened.set()


async def test_messages_are_carried_out_in_the_order_that_they_came(tally):
    await tally.say("new")
    await tally.restart()
    heard = await asyncio.gather(*(tally.say("add") for _ in range(20)))
    assert [one.text for one in heard] == [str(count) for count in range(1, 21)]
    assert len(tally.tables._queues) == 0


async def test_a_slow_table_holds_up_no_other(tally, gate):
    slow = asyncio.create_task(tally.say("gate"))
    await gate.reached.wait()
    assert (await tally.say("new", channel="other")).status == "ok"
    assert not slow.done()


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_message_that_waited_knows_the_battle_that_it_was_meant_for(tally, restarted):
    await tally.say("new")
    if restarted:
        await tally.restart()
    _, call = await asyncio.gather(tally.say("add"), tally.call())
    assert (call.arrived.battle.round, call.battle.round) == (0, 1)


async def test_slow_work_runs_outside_the_queue_and_reports_progress(tally):
    await tally.say("new")

    async def later(progress):
        await progress("half")
        return saying((await tally.say("add")).text)

    async def simulate(call):
        return Result(saying("soon"), later=later)

    async def progress(text):
        reports.append(text)

    reports, tally.commands["simulate"] = [], simulate
    message = Message(user="gm", server="server", channel="main", text="simulate")
    assert await tally.tables.handle(message, progress) == saying("1")
    assert reports == ["half"]


async def test_closing_finishes_what_is_in_flight_and_turns_away_the_rest(tally, gate):
    slow = asyncio.create_task(tally.say("gate"))
    await gate.reached.wait()
    closing = asyncio.create_task(tally.tables.close())
    await asyncio.sleep(0)
    assert "shutting down" in (await tally.say("add")).text
    gate.opened.set()
    await closing
    assert (await slow).text == "1"
    await tally.restart()
    assert (await tally.say("show")).text == "1"


async def test_a_cancelled_message_frees_its_queue(tally, gate):
    slow = asyncio.create_task(tally.say("gate"))
    await gate.reached.wait()
    slow.cancel()
    assert (await tally.say("add")).text == "1"


async def test_a_command_is_run_again_if_another_process_wrote_first(tally, gate):
    slow = asyncio.create_task(tally.say("gate"))
    await gate.reached.wait()
    async with Tally(tally.database) as other:
        await other.say("add")
        gate.opened.set()
        assert (await slow).text == "2"
        assert (await other.say("show")).text == "2"


async def test_a_battle_dropped_from_memory_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_CHANNEL_BYTES", 20_000)
    async with Tally(tmp_path / "a.db") as tally:
        for text in ("new", "add", "add"):
            heard = await asyncio.gather(*(tally.say(text, channel=str(n)) for n in range(20)))
        assert {one.text for one in heard} == {"2"}
        assert len(tally.tables._memory.channels) < 5
