from bot.host.config import Throttle
from engine import limits
from tests.support.tally import Tally


async def test_a_flood_is_warned_once_and_slows_nobody_else():
    async with Tally(throttle=Throttle(burst=3, per_minute=60)) as tally:
        flood = [(await tally.say("roll", "bob")).status for _ in range(6)]
        assert flood == ["ok", "ok", "ok", "refused", "ignored", "ignored"]
        assert (await tally.say("roll", "alice")).status == "ok"
        tally.clock.now += 1
        assert [(await tally.say("roll", "bob")).status for _ in range(2)] == ["ok", "ignored"]
        tally.clock.now += 60
        assert [(await tally.say("roll", "bob")).status for _ in range(6)] == flood


async def test_chatter_reaches_no_command_and_costs_no_allowance():
    def concerns(message, session, prefix, server):
        return message.text == "roll"

    async with Tally(throttle=Throttle(burst=1), concerns=concerns) as tally:
        for chatter in ("new", "x" * 5000):
            assert (await tally.say(chatter)).status == "ignored"
        assert (await tally.say("roll")).status == "ok"


async def test_a_message_past_a_limit_is_refused_with_the_limit(tally):
    assert (await tally.say("x" * limits.MESSAGE_LENGTH)).status == "ignored"
    long = await tally.say("x" * (limits.MESSAGE_LENGTH + 1))
    assert (long.code, "4000" in long.text) == ("too_big", True)
    large = await tally.say("new", files={"map.png": bytes(limits.UPLOAD_BYTES + 1)})
    assert (large.code, "20 MiB" in large.text) == ("too_big", True)
    assert (await tally.say("new", files=dict.fromkeys("abcdefghijk", ""))).code == "too_big"
    assert await tally.session() is None
