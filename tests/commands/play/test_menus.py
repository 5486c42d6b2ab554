import random

import pytest

from bot.formats import catalog
from tests.support.scenarios import alice, begin, goblin
from tests.support.table import buttons_of


async def test_a_whole_turn_needs_no_typing(chat):
    await begin(chat, alice(), goblin())
    await chat.press("menu walk", "alice")
    await chat.press("walk E3", "alice")
    await chat.press("attack Goblin", "alice", rolls=[100])
    await chat.press("menu step", "alice")
    await chat.press("step D3", "alice")
    await chat.press("menu more", "alice")
    await chat.press("face NE", "alice")
    heard = await chat.press("end", "alice")
    assert (heard.state["turn"], heard.unit("Alice")["at"]) == ("Goblin", "D3")


async def test_the_menus_page_through_a_big_range(chat):
    await begin(chat, alice(move=8), goblin(at="L12"), ruleset="d20")
    cells = (await chat.say("!range Alice")).data["cells"]
    first = await chat.press("menu walk", "alice")
    second = await chat.press("menu walk 1", "alice")
    offered = {c for page in (first, second) for c in page.buttons.values() if c.startswith("walk")}
    assert len(cells) > 100 and offered == {f"walk {cell}" for cell in cells}


async def test_a_form_takes_a_declaration(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("menu form\ntext=go 1 west", "alice", addressed=True)
    assert heard.unit("Alice")["at"] == "D5"


@pytest.mark.parametrize("name", catalog.scenario_names())
async def test_whatever_is_offered_is_accepted(chat, name):
    dice = random.Random(name)
    await chat.say(f"!demo {name}")
    heard = await chat.say("!start")
    for _ in range(150):
        offered = [b.command for post in heard.reply.posts for b in buttons_of(post)]
        offered = [command for command in offered if command != "finish"]
        if not offered:
            heard = await chat.say("!board")
            continue
        command = dice.choice(offered)
        heard = await chat.press(command, on=heard)
        assert heard.status in ("ok", "asked"), (command, heard)


async def test_a_paused_battle_offers_only_to_resume(chat):
    await begin(chat, alice(), goblin())
    assert list((await chat.say("!pause")).buttons.values()) == ["resume"]
    for line in ("menu walk", "targets", "try walk E4"):
        assert not (await chat.say(f"!{line}", "alice")).buttons, line
    assert "end" in (await chat.press("resume")).buttons.values()


async def test_the_menus_offer_other_ways_of_moving_where_the_ruleset_has_them(chat):
    await begin(chat, alice(), goblin(), ruleset="d20")
    await chat.press("menu more", "alice")
    assert "mode: climb" in (await chat.press("mode climb", "alice")).text
