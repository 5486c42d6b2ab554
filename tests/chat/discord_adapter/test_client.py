"""The bot's life apart from commands: joining, leaving, timers and retention."""

from simcord.backend.serializers import guild_create_payload

from bot.model.call import Result
from bot.model.messages import Message, Post, Reply
from bot.storage.expiry import DAY
from tests.support.discord_env import Guild
from tests.support.tally import new_session, saving


async def test_it_asks_for_little(staged):
    bot = staged.env.bot
    asked = {name for name, wanted in bot.intents if wanted}
    assert asked == {"guilds", "guild_messages", "dm_messages", "message_content"}
    await staged.say("!add")
    assert not bot.cached_messages and list(bot.guilds[0].members) == [bot.guilds[0].me]


async def test_it_greets_a_new_server_where_it_may_post(staged, script):
    staged.deny("send_messages")
    staged.channel = staged.server.create_text_channel("open")
    greeting = await staged.watch(join(staged))
    assert [message.channel_id for message in greeting.public] == [staged.channel.id]
    assert "/demo" in greeting.text
    await staged.press("Try the demo")
    assert (script.heard[0].text, script.heard[0].stamp) == ("demo solo", None)
    assert (await staged.restart()).all == []


async def join(guild):
    backend = guild.env.backend
    payload = dict(guild_create_payload(backend, backend.get_guild(guild.server.id)))
    payload.pop("unavailable", None)
    backend.emit("GUILD_CREATE", payload)
    await guild.env.settle()


async def test_a_deleted_channel_or_thread_loses_its_battle(staged):
    backend = staged.env.backend
    backend.create_thread(staged.channel.id, "side", staged.gm.id)
    [thread] = staged.channel.threads
    for channel in (thread, staged.channel):
        await staged.say("!add", channel=channel)
    for channel in (thread, staged.channel):
        assert await staged.session(channel)
        backend.delete_channel(channel.id)
        await staged.env.settle()
        assert await staged.session(channel) is None


async def test_leaving_a_server_deletes_its_data_and_an_outage_does_not(staged):
    await staged.say("!add")
    staged.env.backend.emit("GUILD_DELETE", {"id": str(staged.server.id), "unavailable": True})
    await staged.env.settle()
    assert await staged.session()
    staged.env.backend.remove_guild(staged.server.id)
    await staged.env.settle()
    assert await staged.session() is None


def with_timer(script):
    async def start(call):
        return saving(new_session(call).changed(due=call.now + 60))

    async def tick(call):
        reply = Reply(posts=(Post(text="Time is up."),))
        return Result(reply, session=call.session.changed(due=None))

    script.on("start", start)
    script.on("tick", tick)


async def test_a_timer_goes_off_once_even_across_a_restart(staged, script):
    with_timer(script)
    await staged.say("!start")
    assert (await staged.wait(59)).all == []
    await staged.restart()
    assert (await staged.wait(2)).text == "Time is up."
    assert (await staged.wait(600)).all == (await staged.restart()).all == []


async def test_timers_go_off_together_at_several_tables(staged, script):
    with_timer(script)
    channels = [staged.server.create_text_channel(name) for name in ("a", "b", "c")]
    for channel in channels:
        await staged.say("!start", channel=channel)
    told = (await staged.wait(61)).public
    assert sorted(message.channel_id for message in told) == [channel.id for channel in channels]


async def test_a_timer_waits_out_an_outage(staged, script):
    with_timer(script)
    await staged.say("!start")
    staged.env.backend.emit("GUILD_DELETE", {"id": str(staged.server.id), "unavailable": True})
    assert (await staged.wait(61)).all == []
    await staged.restart()
    assert (await staged.wait(0)).all == (await staged.wait(50)).all == []
    assert (await staged.wait(11)).text == "Time is up."


async def test_no_turn_times_out_where_the_bot_may_not_post(staged, script):
    with_timer(script)
    await staged.say("!start")
    staged.deny("send_messages")
    await staged.wait(61)
    assert [message.text for message in script.heard] == ["!start"]


async def test_idle_battles_expire_while_it_runs_after_a_warning(script):
    async with Guild(dispatch=script, config={"retention_days": 2}) as guild:
        await guild.say("!add")
        guild.env.bot._clock.cancel()  # An hour of it would only slow the test.
        guild.clock.now += 3 * DAY
        await guild.env.advance_time(3600)
        assert "30" in guild.channel.last_message.content and guild.channel.last_message.components
        guild.clock.now += 31 * DAY
        assert await guild.session()
        for _ in range(34):  # Each hour's look reaches a day further.
            await guild.env.advance_time(3600)
        assert await guild.session() is None


async def test_a_warning_that_discord_refuses_does_not_count(script):
    async with Guild(dispatch=script, config={"retention_days": 2}) as guild:
        await guild.say("!add")
        guild.env.bot._clock.cancel()
        path = f"/channels/{guild.channel.id}/messages"
        guild.env.inject_error("POST", path, status=403, code=50013, times=None)
        for _ in range(40):
            guild.clock.now += DAY
            await guild.env.advance_time(3600)
        assert await guild.session()


async def test_a_saved_reply_goes_out_once_after_a_restart(staged):
    place = {"server": str(staged.server.id), "channel": str(staged.channel.id)}
    for id in "12":
        await staged.tables.handle(Message(id=id, user="1", text="!add", **place))
    await staged.tables.handle(Message(id="3", user="gm", text="!add", server="local", channel="a"))
    seen = await staged.restart()
    assert seen.text == "1\n2" and len(seen.pictures) == 2
    assert (await staged.restart()).all == []
