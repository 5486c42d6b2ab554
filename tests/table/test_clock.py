import pytest

from bot.model.call import CLOCK
from tests.support.tally import Tally, counted, saving


@pytest.fixture
async def timed(tally):
    """Due in a minute."""

    async def tick(call):
        assert (call.user, call.message.addressed) == (CLOCK, True)
        return saving(counted(call.session).changed(due=None))

    tally.commands["tick"] = tick
    await tally.say("new")
    await tally.do(lambda call: saving(call.session.changed(due=call.now + 60)))
    return tally


async def test_a_timer_survives_a_restart_and_fires_once(timed):
    assert await timed.wait(59) == []
    await timed.restart()
    assert [heard.text for heard in await timed.wait(1)] == ["1"]
    assert await timed.wait(1000) == []
    assert len(await timed.tables.unsent(lambda server: True)) == 1


async def test_another_shards_timer_is_left_alone(timed):
    async with Tally(timed.database, clock=timed.clock) as other:
        timed.clock.now += 60
        assert await other.tables.tick(lambda server: server != "server") == []
    assert len(await timed.wait(0)) == 1


async def test_a_replaced_or_finished_battles_timer_stops(timed):
    await timed.say("new")
    await timed.do(lambda call: saving(call.session.changed(due=call.now, finished=True)))
    assert timed.count("battles WHERE due IS NOT NULL") == 0


async def test_a_failing_timer_is_silent_and_is_tried_again_later(timed, caplog):
    async def broken(call):
        raise RuntimeError

    working, timed.commands["tick"], timed.forgiving = timed.commands["tick"], broken, True
    assert await timed.wait(60) == await timed.wait(1) == []
    assert len(caplog.records) == 1
    timed.commands["tick"] = working
    assert len(await timed.wait(60)) == 1
