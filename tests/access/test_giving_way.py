"""What a secret would have refused goes ahead, and only the GM hears how."""

from engine import limits
from tests.support.scenarios import alice, begin, bob, goblin, scenario


def lurker(**fields):
    return goblin(name="Lurker", at="A1", hidden=True, trait="ambush", sight=0) | fields


async def units_of(chat):
    return (await chat.say("!order")).state["units"]


async def test_a_hidden_unit_yields_its_name(chat):
    await chat.load(scenario(alice(), lurker()))
    heard = await chat.say("!join lurker", "bob")
    assert heard.unit("lurker")["player"] == "bob"
    assert list(heard.private) == ["gm"] and "Lurker #2" in heard.private["gm"]


async def test_a_hidden_unit_with_nowhere_to_go_shares_its_cell(chat):
    await chat.load(scenario(alice(at="B1"), lurker(), rows=".."))
    assert (await chat.say("!join Zed", "bob")).unit("Zed")["at"] == "A1"


async def test_a_hidden_unit_yields_its_place_in_a_full_battle(chat):
    await chat.say("!new 30x30")
    await chat.say(f"!spawn goblin x{limits.UNITS - 1}")
    await chat.say("spawn Lurker wolf hidden", addressed=True)
    refusal = await chat.say("!spawn orc")
    assert (refusal.code, refusal.text) == ("too_big", "")
    heard = await chat.say("!join Zed", "bob")
    assert heard.status == "ok" and "Lurker" in heard.private["gm"] and "Lurker" not in heard.text
    assert (await chat.say("!join Yan", "eve")).code == "too_big"
    assert "Lurker" in (await chat.say("!undo")).state["units"]


async def test_a_player_s_undo_keeps_the_secret_changes_made_since(chat):
    await begin(chat, alice(), goblin(), lurker())
    await chat.say("!walk E4", "alice")
    await chat.say("damage Lurker 7", addressed=True)
    await chat.say("!face S", "alice")
    await chat.say("spawn Shade wolf E5 hidden initiative=1", addressed=True)
    for facing, cell in (("N", "E4"), ("N", "E5")):
        heard = await chat.say("!undo", "alice")
        assert (heard.unit("Alice")["facing"], heard.unit("Alice")["at"]) == (facing, cell)
    state = (await chat.say("!order")).state
    assert state["units"]["Lurker"]["hp"] == 23 and state["units"]["Shade"]["at"] != "E5"
    assert state["order"] == ["Alice", "Goblin", "Lurker", "Shade"]
    assert (await chat.say("!undo", "alice")).code == "not_allowed"


async def test_a_secret_turn_played_since_an_undone_end_is_not_played_twice(chat):
    await begin(chat, alice(), lurker(), bob(), goblin())
    await chat.say("!end", "alice")
    await chat.say("walk B1, end", addressed=True)
    assert (await chat.say("!undo", "alice")).state["turn"] == "Alice"
    assert (await chat.say("!end", "alice")).private == {}
    assert (await units_of(chat))["Lurker"]["at"] == "B1"


async def test_the_gm_is_told_when_a_hidden_turn_lapses(chat):
    await begin(chat, lurker(), alice(), bob(), goblin())
    heard = await chat.say("!end", "alice")
    assert heard.private == {"gm": "Lurker was hidden, and its turn has lapsed."}


async def test_typed_auto_plays_a_hidden_npc_during_a_player_s_turn(chat):
    await begin(chat, lurker(at="L12", sight=30), alice(), goblin())
    heard = await chat.say("!auto")
    assert heard.unit("Lurker")["at"] != "L12" and "Lurker" in heard.private["gm"]
    assert heard.text == (await chat.say("!auto")).text


async def test_a_clash_shows_no_figure_of_banded_troops(chat):
    troops = {"hp": 10, "attack": 7, "defence": 7}
    units = alice(**troops), goblin(at="E4", current_hp=9, **troops)
    await begin(chat, *units, ruleset="wargame", enemy_hp="bands")
    for line in ("try attack Goblin", "attack Goblin", "why"):
        heard = await chat.say(f"!{line}", "alice")
        assert heard.status == "ok" and "63" not in heard.text + str(heard.data)
        assert "Goblin loses" not in heard.text
