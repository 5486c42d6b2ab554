import pytest

from tests.support.discord_env import Guild
from tests.support.table import Chat

SCENARIO = """
[map]
rows = '''
..........
..........
..........
..........
.........#
........#.
'''
[[units]]
name = "Alice"
team = "blue"
player = "alice"
at = "B2"
facing = "E"
initiative = 90
[[units]]
name = "Goblin"
team = "red"
at = "E2"
initiative = 60
weapons = [{ name = "Club", damage = "1D6" }]
[[units]]
name = "Orc"
team = "red"
at = "J3"
trait = "ambush"
sight = 2
initiative = 30
"""
LURKER = """
[[units]]
name = "Lurker"
team = "red"
at = "H5"
hidden = true
trait = "flee"
initiative = 70
"""
HIDDEN_PLAYER = LURKER.replace('team = "red"', 'team = "blue"\nplayer = "bob"')
HIT, MISS = 1, 100


async def goblins_turn(chat, scenario=SCENARIO):
    await chat.load(scenario)
    await chat.say("!start")
    return await chat.say("!end", "alice")


async def test_suggest_tells_only_the_gm_the_plan_and_its_rule(chat):
    await goblins_turn(chat)
    heard = await chat.say("!suggest")
    assert (heard.text, heard.unit("Goblin")["at"]) == ("", "E2")
    assert "walk C2" in heard.private["gm"]
    assert "attack the nearest (Alice)" in heard.private["gm"]
    assert list(map(str, heard.reply.posts[0].scene.overlay.path)) == ["E2", "D2", "C2"]
    heard = await chat.press("Carry it out", rolls=[MISS])
    assert (heard.unit("Goblin")["at"], heard.state["turn"]) == ("C2", "Orc")
    assert (await chat.press("Carry it out")).code == "not_now"


@pytest.mark.parametrize("command", ["!suggest", "!auto", "!auto on", "!simulate", "!solo"])
async def test_they_are_the_gms(chat, command):
    await goblins_turn(chat)
    assert (await chat.say(command, "alice")).code == "not_allowed"


async def test_auto_does_not_play_a_players_unit_or_before_the_start(chat):
    await chat.load(SCENARIO)
    assert (await chat.say("!auto")).code == "not_now"
    await chat.say("!start")
    assert "Alice, who has a player" in (await chat.say("!auto")).text
    assert "neither on nor off" in (await chat.say("!auto maybe")).text


async def test_auto_ends_the_turn_once_the_defence_is_answered(saved_chat):
    await goblins_turn(saved_chat)
    heard = await saved_chat.say("!auto", rolls=[HIT])
    assert (heard.status, heard.pings) == ("asked", ("alice",))
    await saved_chat.restart()
    assert (await saved_chat.say("!take", "alice", rolls=[3])).state["turn"] == "Orc"


async def test_auto_on_reports_a_run_of_turns_in_one_message(chat):
    await chat.load(SCENARIO)
    await chat.say("!auto on")
    await chat.say("!start")
    heard = await chat.say("!end", "alice", rolls=[MISS])
    assert len(heard.reply.posts) == 1
    assert "Goblin: walk C2" in heard.text
    assert "Orc stays put" in heard.text
    assert (heard.state["round"], heard.state["turn"], heard.pings) == (2, "Alice", ("alice",))


async def test_auto_on_waits_for_a_defence_and_then_goes_on(chat_ja):
    await goblins_turn(chat_ja)
    assert (await chat_ja.say("！自動オン", rolls=[HIT])).status == "asked"
    assert (await chat_ja.say("!防御", "alice", rolls=[1])).state["turn"] == "Alice"
    await chat_ja.say("!自動 オフ")
    assert (await chat_ja.say("!終了", "alice")).state["turn"] == "Goblin"


async def test_undo_takes_back_a_whole_run_without_playing_it_again(chat):
    await goblins_turn(chat)
    await chat.say("!auto on", rolls=[MISS])
    heard = await chat.say("!undo")
    assert (heard.state["turn"], heard.unit("Goblin")["at"]) == ("Goblin", "E2")


async def test_with_no_player_it_stops_after_a_round(chat):
    await chat.load(SCENARIO.replace('player = "alice"', ""))
    await chat.say("!start")
    heard = await chat.say("!auto on")
    assert (heard.state["round"], heard.state["turn"]) == (2, "Alice")
    assert "Every NPC has had a turn" in heard.text


async def test_it_stops_when_a_side_is_down(chat):
    await goblins_turn(chat, SCENARIO.replace('facing = "E"', 'facing = "W"\nhp = 1'))
    heard = await chat.say("!auto on")
    assert (heard.unit("Alice")["down"], heard.state["turn"]) == (True, "Orc")
    assert "finish" in heard.buttons.values()


@pytest.mark.parametrize("extra", [LURKER, HIDDEN_PLAYER])
async def test_a_hidden_unit_changes_nothing_that_the_channel_sees(extra):
    async def transcript(scenario):
        async with Chat() as chat:
            await goblins_turn(chat, scenario)
            for text in ("!threat", "!measure A1 J4", "!suggest", "!auto", "!take", "!auto on"):
                await chat.say(text)
            for text in ("!end", "!take") * 2:
                await chat.say(text, "alice")
            seen = [(heard.post, heard.post.scene) for heard in chat.history]
            return [(p.text, p.controls, p.pings, s and s.battle.units) for p, s in seen], chat

    plain, _ = await transcript(SCENARIO)
    secret, chat = await transcript(SCENARIO + extra)
    assert secret == plain
    assert any("Lurker" in str(heard.private) for heard in chat.history[2:])


async def test_a_suggestion_for_a_hidden_npc_plays_only_its_turn(chat):
    await goblins_turn(chat, SCENARIO + LURKER)
    assert "Lurker" in (await chat.say("!suggest")).private["gm"]
    heard = await chat.press("Carry it out")
    assert (heard.text, heard.unit("Goblin")["at"]) == ("", "E2")
    assert heard.unit("Lurker")["at"] != "H5"


async def test_a_hidden_player_keeps_a_turn_that_npcs_played_past(chat):
    await goblins_turn(chat, SCENARIO + HIDDEN_PLAYER)
    await chat.say("!auto on", rolls=[MISS])
    assert (await chat.say("!walk H4", "bob")).unit("Lurker")["at"] == "H4"


@pytest.mark.parametrize("name", ["", "d20", "wargame"])
async def test_a_demo_is_played_alone_until_a_side_is_down(chat, name):
    heard = await chat.say(f"!demo {name} solo")
    while "finish" not in heard.buttons.values():
        assert heard.status in ("ok", "asked")
        assert heard.state["round"] < 30
        heard = await chat.say("!take" if heard.status == "asked" else "!end")
    assert "red" in heard.text


async def test_solo_takes_over_a_battle_that_is_open(chat):
    await chat.say("!demo free")
    heard = await chat.press("Play alone")
    assert "You play Alice, Bob" in heard.text
    assert heard.state["turn"] in ("Alice", "Bob")


async def test_on_discord_one_button_starts_a_game_against_the_npcs():
    async with Guild() as guild:
        await guild.say("!demo wargame")
        await guild.press("Play alone")
        seen = await guild.say("!endphase")
        assert "Red Infantry: walk" in seen.text
        assert len(seen.pictures) == 1


@pytest.mark.parametrize("line", ["!solo", "!demo solo", "!demo d20 solo", "!demo 5e solo"])
async def test_a_demo_played_alone_opens_with_the_players_move(chat, line):
    raised = 0
    for channel in "abcdef":
        heard = await chat.say(line, channel=channel)
        battle = (await chat.session(channel)).battle
        assert battle.current.player and battle.order[0] == battle.current.id
        raised += "raised to go first" in heard.text
    assert raised


async def test_a_dungeon_played_alone_does_not_open_with_the_gms_map(chat):
    assert "Orc" in (await chat.say("!demo dungeon", channel="other")).private["gm"]
    assert not (await chat.say("!demo dungeon solo")).private


async def test_a_weapons_bands_stay_off_the_walls_indoors(chat):
    await chat.say("!demo 5e solo")
    scene = (await chat.say("!targets Bob")).scene
    rows = scene.battle.board.layout.rows
    assert {rows[y][x] for band in scene.overlay.bands for x, y in band} & set(".#") == {"."}


@pytest.mark.parametrize("command", ["!auto", "!suggest"])
async def test_npcs_play_no_further_once_the_winner_is_announced(chat, command):
    await chat.load(SCENARIO)
    await chat.say("!goal red capture F2")
    await chat.say("!start")
    await chat.say("!end", "alice")
    assert (await chat.say("!auto")).unit("Goblin")["at"] == "F2"
    heard = await chat.say(command)
    assert (heard.code, heard.state["turn"]) == ("not_now", "Orc")
