import io

from PIL import Image

from tests.support.scenarios import alice, begin, bob, goblin
from tests.support.table import Chat

HOUR = 3600


async def test_a_reminder_pings_once_and_survives_a_restart(saved_chat):
    await begin(saved_chat, alice(), goblin())
    await saved_chat.say("!config remind 12h")
    assert await saved_chat.wait(11 * HOUR) == []
    await saved_chat.restart()
    (heard,) = await saved_chat.wait(HOUR)
    assert heard.pings == ("alice",)
    assert await saved_chat.wait(100 * HOUR) == []


async def test_the_timer_ends_turns_then_pauses_an_abandoned_battle(chat_ja):
    await begin(chat_ja, alice(), bob())
    await chat_ja.say("!卓設定 制限時間 1日")
    turns = [(await chat_ja.wait(24 * HOUR))[0].pings for _ in range(2)]
    assert turns == [("bob",), ("alice",)]
    assert "一時停止" in (await chat_ja.wait(24 * HOUR))[0].text
    assert await chat_ja.wait(1000 * HOUR) == []
    assert (await chat_ja.say("!再開")).pings == ("alice",)


async def test_the_timer_rolls_an_awaited_defence_and_never_times_the_gm(chat):
    await begin(chat, goblin(at="E4"), alice())
    await chat.say("!config timer 1h")
    assert await chat.wait(5 * HOUR) == []
    await chat.say("!attack Alice", rolls=[1])
    assert "Alice defends: 1D100" in (await chat.wait(HOUR))[0].text


async def test_a_pause_stops_actions_and_the_clock(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!config timer 1h")
    await chat.say("!pause")
    assert (await chat.say("!walk E4", "alice")).code == "not_now"
    assert await chat.wait(9 * HOUR) == []
    await chat.say("!resume")
    assert await chat.wait(HOUR - 1) == []
    assert (await chat.say("!walk E4", "alice")).status == "ok"


async def forty_minutes_left(chat):
    await begin(chat, alice(), bob())
    await chat.say("!config timer 1h")
    assert await chat.wait(1200) == []


async def test_the_timer_does_not_count_the_time_that_the_bot_was_off(saved_chat):
    await forty_minutes_left(saved_chat)
    for _ in range(2):
        saved_chat.clock.now += 50 * HOUR
        await saved_chat.restart()
        await saved_chat.say("!roll 1D6", "bob")
        assert await saved_chat.wait(1199) == []
    assert (await saved_chat.wait(2))[0].pings == ("bob",)


async def test_the_timer_holds_while_the_bot_cannot_post(chat):
    await forty_minutes_left(chat)
    for _ in range(5):
        chat.clock.now += HOUR
        assert await chat.tables.tick(lambda server: True, lambda *place: True) == []
    assert await chat.wait(0) == await chat.wait(2399) == []
    assert (await chat.wait(1))[0].pings == ("bob",)


async def test_the_timer_does_not_count_the_time_that_the_computer_slept():
    async with Chat(stall=1500) as chat:
        await forty_minutes_left(chat)
        assert await chat.wait(9 * HOUR) == await chat.wait(1200) == await chat.wait(1199) == []
        assert (await chat.wait(1))[0].pings == ("bob",)


async def test_a_user_cannot_run_the_clock(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("tick", "alice", addressed=True)).code == "not_understood"


async def test_the_log_exports_speech_dice_and_house_rules_after_the_finish(chat):
    await begin(chat, alice(), goblin(), goblin(name="Lurker", at="A1", hidden=True))
    await chat.say("!rule rating_cap 90")
    await chat.say('"For the village!"', "alice")
    await chat.say('"Yield!" move to E3 and attack Goblin', "alice", rolls=[77])
    await chat.say("!set Lurker hp 3")
    assert "1D100 = 77" in (await chat.say("!log last 1", "watcher")).text
    await chat.say("!finish")
    text = (await chat.say("!log export", "watcher")).files["gunbai-log.txt"].decode()
    for part in ("For the village!", "Yield!", "1D100 = 77", "this table: rating_cap=90"):
        assert part in text
    assert "Lurker" not in text
    assert (await chat.say("!log private", "alice")).code == "not_allowed"
    assert b"Lurker" in (await chat.say("!log private")).files["gunbai-log.txt"]


async def test_the_replay_has_a_frame_for_each_step_that_stands(chat):
    await begin(chat, alice(), goblin())
    for line in ("walk D5", "undo", "walk E4", "next", "walk D2", "finish"):
        await chat.say(f"!{line}")
    gif = Image.open(io.BytesIO((await chat.say("!replay", "watcher")).files["replay.gif"]))
    assert gif.n_frames == 4


async def test_the_table_s_settings(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!config listen off", "alice")).code == "not_allowed"
    await chat.say("!config listen off")
    assert (await chat.say("move to E4", "alice")).status == "ignored"
    assert (await chat.say("!config theme dark")).scene.theme == "dark"
    assert (await chat.say("!config pictures off")).post.text_board
    assert "設定しました" in (await chat.say("!config lang 日本語")).text
    assert (await chat.say("!config timer soon")).code == "not_understood"


async def test_a_moderator_changes_the_server_s_prefix_and_movement_field(chat):
    assert (await chat.say("!config prefix ?")).code == "not_allowed"
    await chat.say("!config move_fields 機動力, Pace", moderator=True)
    await chat.say("!config prefix g.", moderator=True)
    assert (await chat.say("!demo")).status == "ignored"
    await chat.say("g.char", files={"pc.csv": "名前,機動力\nMira,7\n"})
    assert "move 7" in (await chat.say("ｇ．char Mira")).text
    assert (await chat.say("!demo", server="other", channel="far")).status == "ok"
