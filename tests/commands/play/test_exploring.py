"""Moving at will between fights."""

import pytest

from bot.formats import shipped

FIGHTING = [name for name in shipped.ruleset_names() if name != "map"]
OPEN = ["........"] * 6
BEND = ["......", "#####.", "......", "#####."]


def scenario(rows=OPEN, ruleset="tactics", fog="off", ann="B1", bob="A1", orc="H6"):
    return f"""
ruleset = "{ruleset}"
rules = {{ fog = "{fog}" }}
map = {{ rows = {rows}, grid = "square" }}
units = [
  {{ name = "Ann", team = "blue", at = "{ann}", player = "ann", hp = 8, move = 2 }},
  {{ name = "Bob", team = "blue", at = "{bob}", player = "bob", hp = 8, move = 2 }},
  {{ name = "Orc", team = "red", at = "{orc}", hp = 8, move = 2 }},
]
"""


async def exploring(chat, **layout):
    await chat.load(scenario(**layout))
    heard = await chat.say("!explore")
    assert heard.status == "ok", heard
    return heard


def places(heard):
    return {name: unit["at"] for name, unit in heard.state["units"].items()}


@pytest.mark.parametrize("ruleset", FIGHTING)
async def test_anyone_walks_any_distance_and_opens_doors_under_every_ruleset(chat, ruleset):
    await exploring(chat, ruleset=ruleset, rows=["......+.", "######.."], orc="H2")
    heard = await chat.say("!walk F1, open G1", "bob")
    assert (heard.status, heard.unit("Bob")["at"], heard.state["turn"]) == ("ok", "F1", None)
    assert (await chat.say("!run H1", "ann")).unit("Ann")["at"] == "H1"
    assert (await chat.say("!attack Orc", "ann")).code == "not_now"
    away = await chat.say("!walk A1", "ann")
    assert (away.status, away.unit("Ann")["hp"]) == ("ok", 8)
    assert (await chat.say("!start")).state["round"] == 1


@pytest.mark.parametrize(
    "line", ["!walk Orc C4", "!move Orc to C4", "!Orc to C4", "!歩行 Orc C4", "!OrcをC4へ移動"]
)
async def test_the_gm_moves_the_unit_named_and_a_player_cannot(chat, line):
    await exploring(chat)
    assert places(await chat.say(line, "ann")) == {"Ann": "B1", "Bob": "A1", "Orc": "H6"}
    assert places(await chat.say(line))["Orc"] == "C4"


@pytest.mark.parametrize("line", ["!end", "!wait", "!next", "!auto", "!walk C3"])
async def test_there_is_no_turn_for_the_gm_to_play(chat, line):
    await exploring(chat)
    assert (await chat.say(line)).code == "not_now"


async def test_a_second_fight_rolls_afresh_and_keeps_wounds(chat):
    await chat.load(scenario())
    await chat.say("!config timer 5m")
    await chat.say("!start", rolls=[90, 50, 10])
    await chat.say("!damage Ann 3")
    await chat.say("!explore")
    assert await chat.wait(3600) == []
    assert (await chat.say("!join Eve", "eve")).status == "asked"
    state = (await chat.say("!start", rolls=[10, 50, 90])).state
    assert (state["order"], state["units"]["Ann"]["hp"]) == (["Orc", "Bob", "Ann"], 5)


@pytest.mark.parametrize(
    "line", ["!party H1", "!全員移動 H1", "everyone move to H1", "みんなでH1へ移動", "!party to H1"]
)
async def test_the_party_closes_up_on_its_nearest(chat, line):
    await exploring(chat, rows=["........", "#######."], orc="H2")
    assert places(await chat.say(line, "bob")) == {"Ann": "H1", "Bob": "G1", "Orc": "H2"}
    assert places(await chat.say("!undo", "bob"))["Ann"] == "B1"
    assert (await chat.say("!party H1", "eve")).code == "not_allowed"


async def test_the_party_stops_behind_whoever_sights_an_enemy_and_that_is_final(chat):
    await exploring(chat, rows=BEND, fog="sight", orc="A3")
    await chat.say("!party F1", "ann")
    assert places(await chat.say("!party F4", "ann")) == {"Ann": "F3", "Bob": "F2", "Orc": "A3"}
    assert (await chat.say("!undo", "ann")).code == "not_allowed"


async def test_two_players_use_their_menus_at_once(chat):
    board = await exploring(chat)
    anns, bobs = [await chat.press("menu", user, on=board) for user in ("ann", "bob")]
    await chat.press("C3", "ann", on=anns)
    assert places(await chat.press("B3", "bob", on=bobs)) == {"Ann": "C3", "Bob": "B3", "Orc": "H6"}
    await chat.say("!start")
    assert (await chat.press("A2", "bob", on=bobs)).code == "not_now"


@pytest.mark.parametrize(
    "talk",
    [
        *("wait", "I'm done", "ok", "brb", "should we go to C3?", "C3", "the orc is at H6"),
        *("Bob, go to C3", "I look around", "we went to C3 last time", "let me check the door"),
        *(
            "待って",
            "終わり",
            "C3に行こうか？",
            "了解",
            "みんなお疲れ",
            "H6にOrcがいる",
            "扉あるね",
        ),
    ],
)
async def test_talk_is_left_alone(chat, talk):
    await exploring(chat)
    assert (await chat.say(talk, "ann")).status == "ignored"


async def test_a_save_and_an_export_go_on_exploring(chat):
    await exploring(chat)
    await chat.say("!save cave")
    (file,) = (await chat.say("!export")).files.values()
    assert (await chat.say("!new")).code == "not_now"
    await chat.load(file, channel="file")
    await chat.say("!load cave", channel="saved")
    for channel in ("file", "saved"):
        assert (await chat.say("!walk Ann H1", channel=channel)).unit("Ann")["at"] == "H1"


async def test_a_form_moves_the_unit_whose_menu_it_is_in(chat):
    await exploring(chat)
    await chat.press("menu")
    stamp = (await chat.press("menu Orc")).reply.posts[0].stamp
    fields = {"addressed": True, "stamp": stamp}
    assert (await chat.say("menu Orc\nto=D4", "ann", **fields)).code == "not_allowed"
    assert places(await chat.say("menu Orc\nto=D4", **fields))["Orc"] == "D4"
    assert places(await chat.say("menu party\nto=F1", "ann", **fields))["Ann"] == "F1"


async def test_a_monster_not_yet_found_has_no_turn_until_it_is_seen(chat):
    await exploring(chat, rows=BEND, fog="sight", orc="A3")
    await chat.say("!start", rolls=[90, 10, 50])
    assert (await chat.say("!next")).private == {}
    await chat.say("!place Orc E1")
    turns = [(await chat.say("!next")).state["turn"] for _ in range(3)]
    assert "Orc" in turns


@pytest.mark.parametrize("line", ["I follow Bob", "Bobについていく"])
async def test_an_explorer_follows_a_friend(chat, line):
    await exploring(chat, bob="F1")
    assert (await chat.say(line, "ann")).unit("Ann")["at"] == "E1"


async def test_a_spell_that_harms_no_enemy_is_cast_between_fights(chat):
    await exploring(chat, ruleset="5e", orc="D1")
    await chat.say("!counter Ann slot1 2\ncounter Ann slot2 1\nlearn Ann bless, bane, misty step")
    assert (await chat.say("!cast Bless Bob", "ann")).unit("Bob")["effects"] == ["Bless"]
    assert (await chat.say("!cast Misty Step to B4", "ann")).unit("Ann")["at"] == "B4"
    refused = await chat.say("!cast Bane Orc", "ann")
    assert refused.code == "not_now" and not refused.buttons


async def test_under_5e_what_would_take_an_action_is_done_freely_between_fights(chat):
    await chat.say("!new 5e")
    await chat.say("!join Ann cleric 5 B1", "ann")
    await chat.say("!explore\ndamage Ann 30")
    for line in ("!cast Cure Wounds Ann", "I drink a potion", "I cast cure wounds on myself"):
        before = (await chat.say("!status")).unit("Ann")["hp"]
        assert (await chat.say(line, "ann", rolls=[1, 1])).unit("Ann")["hp"] > before


async def test_the_dying_are_stabilised_between_fights(chat):
    await exploring(chat, ruleset="5e")
    await chat.say("!damage Bob 8")
    assert "stable" in (await chat.say("!stabilise Bob", "ann", rolls=[20])).text


@pytest.mark.parametrize(
    "line",
    [
        "we all go to C5 except Ann",
        "!party C5 except Ann",
        "everyone move to C5, not Ann",
        "みんなでC5へ移動、Ann以外",
    ],
)
async def test_nobody_is_taken_along_who_was_left_out(chat, line):
    await exploring(chat)
    assert (await chat.say(line, "bob")).unit("Ann")["at"] == "B1"
