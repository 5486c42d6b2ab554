"""The real discord.py against a server on loopback, for what simcord cannot show."""

import asyncio
import time

import pytest

from bot.chat.discord import routes
from bot.host.config import Throttle
from bot.model.call import Result
from bot.model.messages import Message, Post, Reply
from bot.storage import retention
from bot.table.tables import Tables
from engine.turns.order import upcoming
from tests.support.wire import BOT, BOT_ROLE, CHANNEL, GUILD, PLAYER, error, until

PNG = b"\x89PNG\r\n\x1a\n"
IDENTIFY = 2


async def outbox(tables):
    return await tables.unsent(lambda server: True)


async def test_login_command_sync_and_a_png_upload(wire):
    async with Tables.open(None) as tables, wire.bot(tables):
        [sync] = await until(lambda: wire.asked("/commands$", "PUT"))
        await wire.say("!デモ")
        await wire.posted(1)
    assert wire.asked("^/users/@me$", "GET") and len(wire.sent(IDENTIFY)) == 1
    names = {command["name"]: command["name_localizations"]["ja"] for command in sync.body}
    assert names["walk"] == "歩行"
    [post] = wire.posts
    assert post.files["board.png"].startswith(PNG) and post.body["attachments"][0]["description"]
    assert post.body["enforce_nonce"] and len(post.body["nonce"]) <= 25
    assert post.body["allowed_mentions"]["parse"] == []


async def test_a_japanese_client_is_answered_with_its_own_names(wire, bot, script):
    await wire.interact({"name": "board"}, locale="ja")
    [response] = await until(lambda: wire.asked("/callback"))
    assert script.heard[0].lang == "ja" and response.files["board.png"].startswith(PNG)
    assert response.body["data"]["content"].startswith("-# user11 ▸ /盤面")


async def test_a_mention_of_the_bots_role_addresses_it(wire, bot, script):
    await wire.say(f"<@&{BOT_ROLE + 1}> not the bot's")
    await wire.say(f"<@&{BOT_ROLE}> add")
    await wire.posted(1)
    assert [(message.text, message.addressed) for message in script.heard] == [("add", True)]


async def test_a_slow_download_keeps_its_place_and_its_japanese_name(wire, bot, script):
    async def slowly(http, do):
        await asyncio.sleep(0.1)
        return do()

    wire.fail("/files", slowly)
    file = {"id": "1", "size": 1, "filename": "8f3a.toml", "title": "橋の戦い", "proxy_url": ""}
    await wire.say("!load", attachments=[file | {"url": f"{wire.url}/api/files/1"}])
    await wire.say("!start")
    await wire.posted(2)
    assert [message.text for message in script.heard] == ["!load", "!start"]
    assert script.heard[0].files[0].name == "橋の戦い.toml"


async def test_only_the_file_that_is_read_is_fetched(wire, bot, script):
    file = {"id": "1", "size": 1, "filename": "a", "proxy_url": "", "url": f"{wire.url}/api/files"}
    await wire.say("!load", attachments=[file] * 3)
    await wire.posted(1)
    assert [bool(file.data) for file in script.heard[0].files] == [True, False, False]
    assert len(wire.asked("/files", "GET")) == 1


async def test_a_repeated_event_that_was_turned_away_is_answered_once(wire, bot):
    file = {"id": "1", "size": 2**30, "filename": "a", "proxy_url": "", "url": wire.url}
    await wire.emit("MESSAGE_CREATE", await wire.say("!load", attachments=[file]))
    await wire.say("!add")
    await wire.posted(2)
    assert len(wire.asked("/messages")) == 2


async def test_a_repeated_event_takes_effect_and_posts_once(wire, tables):
    async with wire.bot(tables):
        said = await wire.say("!add")
        await wire.emit("MESSAGE_CREATE", said)
        await wire.emit("INTERACTION_CREATE", await wire.interact({"name": "board"}))
        await until(lambda: wire.asked("/callback"))
    async with wire.bot(tables):
        await wire.emit("MESSAGE_CREATE", said)
        await wire.say("!add")
        assert await wire.posted(2) == ["1", "3"]
    assert len(wire.asked("/messages")) == 2 and len(wire.asked("/callback")) == 1


@pytest.mark.parametrize("fault", [(429, {"retry_after": 0.1}), (500, {}), (503, {})], ids=str)
async def test_a_post_is_retried_and_later_ones_wait(wire, bot, fault, monkeypatch):
    monkeypatch.setattr(routes, "RETRY_SECONDS", (0.1,))
    wire.fail("/messages", error(fault[0], **fault[1]))
    for _ in range(3):
        await wire.say("!add")
    assert await wire.posted(3) == ["1", "2", "3"]
    assert len(wire.asked("/messages")) == 4 and wire.posts[0].files["board.png"].startswith(PNG)


async def test_a_post_whose_answer_is_lost_is_not_made_twice(wire, bot, monkeypatch):
    async def unanswered(http, do):
        response = do()
        http.transport.abort()
        return response

    monkeypatch.setattr(routes, "RETRY_SECONDS", (0,))
    wire.fail("/messages", unanswered)
    await wire.say("!add")
    await wire.say("!add")
    assert await wire.posted(2) == ["1", "2"] and len(wire.asked("/messages")) == 3


async def test_a_reply_that_outlasts_its_retries_waits_for_a_restart(wire, tables, monkeypatch):
    monkeypatch.setattr(routes, "RETRY_SECONDS", (0,))
    wire.fail("/messages", error(503), error(503))
    async with wire.bot(tables):
        await wire.say("!add")
        await until(lambda: len(wire.asked("/messages")) == 2)
    assert wire.posts == []
    async with wire.bot(tables):
        assert await wire.posted(1) == ["1"]
    assert await outbox(tables) == []


async def test_a_channel_that_is_gone_loses_its_battle(wire, tables):
    wire.fail("/messages", error(404, 10003))
    async with wire.bot(tables):
        await wire.say("!add")
        await until(lambda: wire.asked("/messages"))
    assert await tables.session(str(GUILD), str(CHANNEL)) is None and await outbox(tables) == []


async def test_a_refused_upload_becomes_a_text_board_with_one_hint(wire, bot):
    for count in (1, 2):
        wire.fail("/messages", error(403, 50013))
        await wire.say("!add")
        texts = await wire.posted(count)
    assert all("Knight" in text for text in texts) and not any(post.files for post in wire.posts)
    assert ["Attach Files" in text for text in texts] == [True, False]


async def test_a_forbidden_post_is_given_up_and_the_battle_goes_on(wire, tables):
    wire.fail("/messages", error(403, 50001))
    async with wire.bot(tables):
        await wire.say("!add")
        await wire.say("!add")
        assert await wire.posted(1) == ["2"]
    assert len(wire.asked("/messages")) == 2 and await outbox(tables) == []


async def test_an_expired_interactions_reply_still_arrives(wire, bot, script):
    script.reply("board", Post(text="public"), Post(text="secret", to=str(PLAYER)))
    wire.fail("/callback", *[error(404, 10062) for _ in range(3)])
    await wire.interact({"name": "board"}, author=PLAYER)
    public, secret = await wire.posted(2)
    assert public.endswith("public") and secret.startswith("secret")
    assert [post.path.split("/")[2] for post in wire.posts] == [str(CHANNEL), f"{PLAYER}000"]


async def test_slow_work_and_a_queue_are_deferred_within_3_seconds(wire, bot, script, patience):
    patience.undo()
    release = asyncio.Event()

    async def slow(call):
        await release.wait()
        return Result(Reply(posts=(Post(text="slow"),)))

    script.on("board", slow)
    began = time.perf_counter()
    await wire.interact({"name": "board"})
    await wire.interact({"name": "order"})
    await until(lambda: len(wire.asked("/callback")) == 2)
    release.set()
    for response in wire.asked("/callback"):
        assert response.time - began < 3 and response.body == {"type": 5, "data": {"flags": 64}}
    assert [text.splitlines()[-1] for text in await wire.posted(2)] == ["slow", "1"]


async def test_a_players_end_racing_the_gms_next_ends_one_turn(wire):
    async with Tables.open(None, seed=1) as tables, wire.bot(tables):
        await wire.say("!demo")
        await wire.say("!start")
        await wire.posted(3)  # One is the summary.
        first = (await tables.session(str(GUILD), str(CHANNEL))).battle.current
        await wire.say(f"!claim {first.name}", PLAYER)
        await wire.posted(4)
        second = upcoming((await tables.session(str(GUILD), str(CHANNEL))).battle)[0]
        await wire.say("!end", PLAYER)
        await wire.say("!next")
        await wire.posted(6)
        assert (await tables.session(str(GUILD), str(CHANNEL))).battle.current.id == second.id


async def test_a_flood_is_warned_once_and_others_play_on(wire, script):
    options = {"lang": "en", "dispatch": script, "throttle": Throttle(burst=2, per_minute=1)}
    async with Tables.open(None, **options) as tables, wire.bot(tables):
        for _ in range(30):
            await wire.say("!add")
        await wire.say("!add", PLAYER)
        await until(lambda: "3" in wire.texts)
    assert len(wire.posts) == 4 and sum("too many" in text for text in wire.texts) == 1


async def test_a_process_runs_and_resends_for_its_own_shards_only(wire, tables):
    wire.guilds[2 << 22] = [200]
    for guild, [channel] in wire.guilds.items():
        place = {"server": str(guild), "channel": str(channel)}
        await tables.handle(Message(id=str(channel), user="1", text="!add", **place))
    async with wire.bot(tables, shard_count=2, shard_ids=(1,)):
        await wire.posted(1)
    assert [identify["shard"] for identify in wire.sent(IDENTIFY)] == [[1, 2]]
    assert [post.path for post in wire.posts] == [f"/channels/{CHANNEL}/messages"]
    assert [message.channel for message, _ in await outbox(tables)] == ["200"]


async def test_a_server_that_was_left_while_offline_loses_its_data(wire, tables, monkeypatch):
    monkeypatch.setattr(retention, "ABSENCE", 0)
    await tables.claim(BOT)  # Servers from before the bot's first run may be another bot's.
    left, in_outage, on_another_shard = (str(number << 22) for number in (3, 5, 2))
    wire.guilds[int(in_outage)] = None
    servers = [left, str(GUILD), in_outage, on_another_shard, "dm-1", "local"]
    for server in servers:
        await tables.handle(Message(user="1", text="!add", server=server, channel="1"))
    async with wire.bot(tables, shard_count=2, shard_ids=(1,)) as client:
        await client.wait_until_ready()
        for _ in range(2):
            await client.on_ready()
    assert [server for server in servers if not await tables.session(server, "1")] == [left]


async def test_a_floods_files_are_not_fetched(wire, script):
    file = {"id": "1", "size": 1, "filename": "a", "proxy_url": "", "url": f"{wire.url}/api/files"}
    throttle = Throttle(burst=1, per_minute=1)
    async with Tables.open(None, dispatch=script, throttle=throttle) as tables, wire.bot(tables):
        for count in (1, 2):
            await wire.say("!load", attachments=[file])
            await wire.posted(count)
    assert len(wire.asked("/files", "GET")) == 1
