"""One board a turn, private looking, and controls that lapse."""

import asyncio
import itertools

import pytest

from bot.chat.discord import chores
from bot.chat.discord.boards import IN_SIGHT, Boards
from bot.table.tables import Tables
from tests.support.discord_env import Guild, choices_of
from tests.support.wire import error, held, until

DUEL = '''
[map]
rows = """
........
........
........
"""
[[units]]
name = "Ann"
team = "blue"
at = "A2"
facing = "E"
initiative = 90
hp = 200
weapons = [{ name = "Sword", damage = "1D6" }]
[[units]]
name = "Orc"
team = "red"
at = "C2"
facing = "W"
initiative = 10
hp = 200
weapons = [{ name = "Axe", damage = "1D6" }]
'''


async def begin(guild):
    """Gives the message with the board of Ann's turn."""
    await guild.say("!load", files={"duel.toml": DUEL})
    await guild.say("!claim Ann", guild.alice)
    return (await guild.say("!start")).public[-1]


def usable(message):
    return [command for _, command, item in choices_of(message) if not item.get("disabled")]


def boards(guild):
    return [message for message in guild.shown.public if message.attachments]


async def test_a_later_action_edits_the_board_and_posts_its_record(guild):
    board = await begin(guild)
    heading, picture = board.content, guild.read(board.attachments[0])
    for seen in (
        await guild.say("!walk B2", guild.alice),
        await guild.slash("face", guild.alice, direction="NE"),
        await guild.press("undo", guild.alice),
    ):
        assert "Ann" in seen.text and not seen.pictures and seen.redrawn == [board]
    [now] = board.attachments
    assert board.content == heading and guild.read(now) != picture
    assert (await guild.press("end", guild.alice)).pictures


async def test_a_board_that_talk_has_pushed_away_moves_down_and_leaves_its_text(guild):
    board = await begin(guild)
    heading = board.content
    for _ in range(IN_SIGHT):
        await guild.say("lol", guild.bob)
    moved = await guild.say("!walk B2", guild.alice)
    assert moved.pictures and "end" in usable(moved.public[-1])
    assert (board.content, board.attachments, usable(board)) == (heading, [], [])


async def test_a_board_that_is_asked_for_is_posted(guild):
    board = await begin(guild)
    [again] = (await guild.say("!board")).public
    assert again.attachments and not usable(board)
    assert (await guild.say("!walk B2", guild.alice)).redrawn == [again]


async def test_a_call_for_a_defence_still_pings(guild):
    await begin(guild)
    await guild.say("!walk B2, end", guild.alice)
    for _ in range(20):
        if (seen := await guild.say("!force attack Ann")) and (
            await guild.session()
        ).battle.defence:
            break
    assert seen.pings == [guild.alice.id] and "defend" in usable(boards(guild)[-1])


async def test_the_lobby_keeps_one_board(guild):
    await guild.say("!new")
    for line in ("!spawn goblin x2", "!paint wall B2:D2", "!join Lina archer") * 3:
        await guild.say(line)
    assert len(boards(guild)) == 1 and "start" in usable(boards(guild)[0])


@pytest.mark.parametrize(
    "lines",
    [
        ("demo dungeon solo", "party D3", "party C4", "party D4"),
        ("new map", "join Lina", "walk B2", "walk C3"),
    ],
)
async def test_a_table_without_turns_keeps_one_board(guild, lines):
    for line in lines:
        seen = await guild.say(f"!{line}")
    assert seen.redrawn == boards(guild) and len(seen.redrawn) == 1


def by_the_channel(guild, since):
    """Requests that count against the bot's rate limit."""
    made = guild.env.http_requests[since:]
    return [one.method for one in made if one.path.startswith("/channels")]


async def test_a_turn_played_by_controls_spares_the_rate_limit(guild):
    await begin(guild)
    [board] = (await guild.press("end", guild.alice)).public
    await guild.wait(5)
    since = len(guild.env.http_requests)
    assert (await guild.say("!damage Ann 1")).redrawn == [board]
    assert by_the_channel(guild, since) == ["POST"]
    await guild.wait(5)
    since = len(guild.env.http_requests)
    seen = await guild.press(usable(board)[0], pause=0)
    assert "Orc" in seen.text and seen.redrawn == [board] and not by_the_channel(guild, since)


async def test_a_board_is_still_edited_when_its_interaction_has_expired(guild):
    await begin(guild)
    [board] = (await guild.press("end", guild.alice)).public
    await guild.env.advance_time(16 * 60)
    assert (await guild.say("!damage Ann 1")).redrawn == [board]


async def test_the_replay_button_outlasts_its_battle(guild):
    await begin(guild)
    [ending] = (await guild.say("!finish")).public
    await begin(guild)
    assert usable(ending) == ["replay html 1"]


async def test_a_deleted_board_is_posted_again(guild):
    board = await begin(guild)
    guild.env.backend.delete_message(guild.channel.id, board.id)
    seen = await guild.say("!walk B2", guild.alice)
    assert seen.text.count("B2 facing") == 1 and seen.pictures and "end" in seen.controls.values()


async def test_an_old_turns_controls_are_disabled_and_its_picture_stays(guild):
    board = await begin(guild)
    [menu] = (await guild.press("menu walk", guild.alice)).ephemeral
    assert usable(board) and usable(menu)
    [following] = (await guild.press("end", guild.alice)).public
    assert board.attachments and board.components and not usable(board) and not usable(menu)
    await guild.say("!finish")
    assert not usable(following)


async def test_a_request_to_join_outlasts_the_turn(guild):
    await begin(guild)
    asked = await guild.say("!join Lina archer", guild.bob)
    await guild.say("!next")
    assert "Lina" in (await guild.press("admit 1", on=asked)).text


async def test_the_board_from_before_a_restart_loses_its_controls(guild):
    board = await begin(guild)
    await guild.wait(5)
    await guild.restart()
    assert (await guild.say("!walk B2", guild.alice)).pictures and not usable(board)


async def test_edits_past_the_ration_wait_for_a_tick(monkeypatch):
    monkeypatch.setattr(chores, "RATION", 1)
    async with Guild() as guild:
        board = await begin(guild)
        await guild.say("!next")
        assert usable(board)
        await guild.wait(5)
        assert not usable(board)


async def test_a_menu_is_reset_even_when_its_choice_is_refused(guild):
    board = await begin(guild)
    before, choice = (board.content, usable(board)), usable(board)[0]
    assert board.edited_timestamp is None and "Orc" in choice
    refused = await guild.press(choice, guild.bob)
    assert refused.ephemeral and board.edited_timestamp
    assert (board.content, usable(board)) == before


@pytest.mark.parametrize("command", ["range", "targets", "status"])
async def test_looking_by_slash_is_private_and_by_typing_is_not(guild, command):
    await begin(guild)
    looked = await guild.slash(command, guild.alice)
    assert "Ann" in looked.private_text and not (looked.public or looked.direct or looked.redrawn)
    assert "Ann" in (await guild.say(f"!{command}", guild.alice)).text


TALK = ("ok", "brb, tea", "haha", "whose go is it?", "nice one", "*grits her teeth*", "oh no")


async def test_a_game_of_140_messages_has_at_most_30_pictures(guild):
    """Two players and a GM, who move, strike and end in separate messages, and talk between."""
    users = {str(one.id): one for one in (guild.alice, guild.bob)}
    talk, seen = itertools.cycle(TALK), []

    async def say(text, user=None):
        seen.append(await guild.say(text, user))

    await say("!demo")
    await say("!claim Alice", guild.alice)
    await say("!claim Bob", guild.bob)
    for name in ("Alice", "Bob", "Goblin A", "Goblin B"):
        await say(f"!set {name} max_hp 99")
        await say(f"!set {name} hp 99")
    await say("!start")
    for turn in itertools.count():
        if len(seen) >= 140:
            break
        user = users.get((await guild.session()).battle.current.player)
        await say(next(talk), guild.bob)
        attacks = [one for one in usable(boards(guild)[-1]) if "attack" in one or "shoot" in one]
        for step in attacks[-1].split(", ") if attacks else ["wait"]:
            await say(f"!{step}", user)
            while (session := await guild.session()).battle.defence or session.question:
                await say("!defend" if session.battle.defence else "!yes")
        for _ in range((1, 2, 0, 1, 9, 1, 0)[turn % 7]):
            await say(next(talk), guild.alice)
        await say("!end", user)
    changes = sum(bool(one.pictures or one.redrawn) for one in seen[:140])
    assert changes >= 65, "each of these had a picture of its own"
    assert sum(len(one.pictures) for one in seen[:140]) <= 30
    records = [message.content for one in seen for message in one.public]
    assert [message.content for message in guild.shown.public] == records


@pytest.fixture
async def playing(wire):
    async with Tables.open(None, lang="en", seed=1) as tables, wire.bot(tables):
        await wire.say("!demo")
        await wire.posted(1)
        yield tables


def redraws(wire):
    return [request for request in wire.asked("/messages/", "PATCH") if request.files]


async def test_a_picture_that_a_newer_one_has_replaced_is_not_drawn(wire, playing, monkeypatch):
    drawn, draw = [], playing.draw
    monkeypatch.setattr(playing, "draw", lambda *given: drawn.append(given) or draw(*given))
    queued, expecting = [], Boards.expecting
    monkeypatch.setattr(Boards, "expecting", lambda *given: queued.append(1) or expecting(*given))
    wire.fail("/messages$", held(release := asyncio.Event()))
    for _ in range(5):
        await wire.say("!damage Alice 1")
    await until(lambda: len(queued) == 5)
    release.set()
    await until(lambda: redraws(wire))
    assert sum("1 damage" in text for text in wire.texts) == 5
    [(_, scene)] = drawn
    assert scene.battle.units[0].hp == 29


async def test_a_refused_edit_becomes_a_post_and_a_repeat_edits_nothing(wire, playing):
    wire.fail(r"/messages/\d+", error(403, 50013))
    event = await wire.say("!damage Alice 1")
    await wire.posted(3)
    assert "1 damage" in wire.texts[1] and wire.posts[2].files and wire.posts[2].body["components"]
    await wire.emit("MESSAGE_CREATE", event)
    await wire.say("!roll 1D6")
    assert "1D6" in (await wire.posted(4))[3] and len(redraws(wire)) == 1


async def test_a_board_that_a_stop_cut_off_follows_its_text_at_the_next_start(wire, tmp_path):
    async with Tables.open(tmp_path / "a.db", lang="en") as tables:
        async with wire.bot(tables):
            await wire.say("!demo")
            await wire.posted(1)
            tables.sent = lambda *_, **__: asyncio.sleep(0)
            await wire.say("!damage Alice 1")
            await until(lambda: redraws(wire))
        async with wire.bot(tables):
            await until(lambda: len(redraws(wire)) == 2)
    assert sum("1 damage" in text for text in wire.texts) == 1
