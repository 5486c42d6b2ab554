import pytest


@pytest.mark.parametrize(("ruleset", "stops"), [("5e", True), ("d20", False), ("tactics", False)])
async def test_only_5e_lets_a_unit_stop_on_a_dead_npc(fight, chat, ruleset, stops):
    say = await fight(ruleset, Ann={}, Orc={}, Imp={})
    await say("set Orc hp 0")
    assert ((await chat.say("!walk E4")).unit("Ann")["at"] == "E4") == stops


async def test_a_large_unit_stands_on_a_corpse_which_rises_elsewhere(fight):
    say = await fight(Ann={"size": "large"}, Orc={}, Imp={})
    await say("set Orc hp 0")
    assert (await say("walk E4")).unit("Ann")["at"] == "E4"
    assert (await say("set Orc hp 5")).unit("Orc")["at"] not in ("E4", "F4", "E5", "F5")


async def test_a_corpse_is_difficult_terrain(fight, chat):
    say = await fight(Ann={"move": "5ft"}, Orc={}, Imp={})
    await say("set Orc hp 0")
    assert (await chat.say("!walk E4")).unit("Ann")["at"] == "E5"


async def test_the_dying_keep_their_cell(fight, chat):
    say = await fight(Ann={}, Bob={"player": "bob"}, Imp={})
    await say("set Bob hp 0")
    assert (await chat.say("!walk F5")).unit("Ann")["at"] == "E5"
