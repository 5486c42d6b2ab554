"""The party goes on from battle to battle."""

import pytest

FIRST = """!new Mill
spawn Ann witch A1 blue player=ann
spawn Guide scout B1 blue
spawn orc H8
start
damage Ann 7
set Ann MP -4
effect Ann blessed hit+5
effect Ann slow move-1 3 turns"""


@pytest.fixture
async def played(chat):
    assert (await chat.say(FIRST)).status == "ok", chat.history[-1]
    await chat.say("!finish")
    return chat


async def test_new_keep_brings_the_players_units_as_they_are(played):
    heard = await played.say("!new Crypt keep")
    ann = heard.unit("Ann")
    assert list(heard.state["units"]) == ["Ann"] and "Guide" in heard.text
    assert (ann["hp"], ann["counters"], ann["player"]) == (17, {"MP": 8}, "ann")
    assert (ann["effects"], ann["initiative"]) == (["blessed"], None)


async def test_rest_refills_and_is_undone(played):
    await played.say("!new keep\neffect Ann slow move-1 3 turns")
    ann = (await played.say("!rest")).unit("Ann")
    assert (ann["hp"], ann["counters"], ann["effects"]) == (24, {"MP": 12}, ["blessed"])
    assert (await played.say("!undo")).unit("Ann")["hp"] == 17


async def test_the_party_is_found_behind_an_empty_battle(played):
    await played.say("!new")
    assert (await played.say("!new keep")).unit("Ann")["hp"] == 17


async def test_an_encounter_saved_with_the_party_gives_it_its_places(played):
    await played.say("!new\nspawn Ann fighter C3 blue\nspawn Ghoul orc H8\nsave Crypt", channel="b")
    heard = await played.say("!load Crypt keep")
    assert set(heard.state["units"]) == {"Ann", "Ghoul"}
    assert (heard.unit("Ann")["at"], heard.unit("Ann")["hp"]) == ("C3", 17)


async def test_the_party_keeps_its_rules(chat):
    await chat.say("!new d20\njoin Ann\nfinish")
    assert (await chat.say("!new tactics keep")).code == "cannot"
    await chat.say("!new keep")
    assert (await chat.session()).battle.rules.name == "d20"


async def test_keep_needs_a_party_and_a_keep_is_a_place(chat):
    assert (await chat.say("!new keep")).code == "not_now"
    assert (await chat.say("!new kep")).code == "not_understood"
    assert (await chat.say("!new Deep Keep")).state["title"] == "Deep Keep"


async def test_a_hidden_unit_is_not_handed_to_a_new_gm(chat):
    await chat.say("!new\nspawn Ann scout blue player=ann\nspawn Spy scout red player=eve hidden")
    await chat.say("!finish")
    assert list((await chat.say("!new keep", "ann")).state["units"]) == ["Ann"]


async def test_a_saved_character_takes_up_what_changed(chat):
    await chat.say("!new")
    await chat.say("!char Luna witch\njoin Luna", "ann")
    await chat.say("!set Luna hit 91\ndamage Luna 5\neffect Luna slow move-1 3 turns\nfinish")
    assert (await chat.press("char update", "ann")).status == "ok"
    await chat.say("!new")
    luna = (await chat.say("!join Luna", "ann")).unit("Luna")
    assert (luna["hit"], luna["hp"], luna["effects"]) == (91, 24, [])
    assert (await chat.say("!char update", "eve")).status == "refused"


async def test_short_and_long_rests_are_the_game_system_s(chat):
    await chat.say("!new\njoin Ann")
    assert (await chat.say("!rest short")).code == "cannot"
    full = (await chat.say("!new 5e\njoin Ann fighter")).unit("Ann")["hp"]
    await chat.say(f"!damage Ann {full - 1}")
    assert 1 < (await chat.say("!rest short 1", rolls=[1])).unit("Ann")["hp"] < full
    assert (await chat.say("!rest")).unit("Ann")["hp"] == full


async def test_a_battle_that_was_only_prepared_does_not_lose_the_party(played):
    await played.say("!new Crypt\nspawn Ghoul orc H8\nrule fog sight\nsave Crypt\nfinish")
    assert set((await played.say("!load Crypt keep")).state["units"]) == {"Ann", "Ghoul"}


async def test_the_summary_counts_a_blow_struck_in_the_same_message(chat):
    await chat.say("!new\nspawn Ann E5 blue initiative=99 weapons=Axe/7\nspawn Rat E4 defence=0")
    await chat.say("!start")
    heard = await chat.say("!attack Rat\nfinish", rolls=[1, 100])
    assert "7" in next(line for line in reversed(heard.text.splitlines()) if "Ann" in line)


async def test_the_summary_leaves_out_what_an_area_did_to_a_hidden_unit(chat):
    await chat.say("!new\nspawn Ann E8 blue initiative=99\nspawn Rat E4\nspawn Spy F4 hidden")
    await chat.say("!ability Ann Blast 7 range 6 circle 1\nstart")
    await chat.say("!cast Blast at E4", rolls=[1, 100, 1, 100])
    battle = (await chat.session()).battle
    assert [unit.hp for unit in battle.units] == [30, 23, 23]
    assert "7" in next(
        line for line in (await chat.say("!finish")).text.split("\n") if "Ann" in line
    )


async def test_a_loaded_roster_shows_the_party_as_it_was_kept(chat):
    await chat.say("!new\nspawn Ann blue\nspawn Rat\nsave Mill")
    await chat.say("!damage Ann 5\nfinish")
    text = (await chat.say("!load Mill keep")).text
    assert "25/30" in text and text.count("30/30") == 1


@pytest.mark.parametrize("line", ["!new Crypt", "!load classroom"])
async def test_a_replaced_battle_names_the_players_units_that_go_with_it(chat, line):
    await chat.say("!new")
    await chat.say("!join Ann witch", "ann")
    assert "replaces: Ann" in (await chat.say(line)).text
    await chat.say("!undo")
    heard = await chat.say(f"{line} keep")
    assert "replaces" not in heard.text and heard.unit("Ann")["player"] == "ann"
