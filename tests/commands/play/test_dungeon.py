"""The shipped dungeon, from its entrance to the end of its last fight."""

import pytest

from engine.board.cell import parse_cell
from engine.board.masks import holds

NAMES = {
    "en": ("Alice", "Bob", "Goblin", "Orc", "Wolf", "Altar", "Draught"),
    "ja": ("アリス", "ボブ", "ゴブリン", "オーク", "狼", "祭壇", "すきま風"),
}
MOST_TURNS = 60


def shade(heard, cell):
    scene, at = heard.scene, parse_cell(cell)
    masks = {"unseen": scene.unseen, "remembered": scene.remembered}
    return next((name for name, m in masks.items() if holds(scene.battle.board, m, at)), "in sight")


async def play(chat, line, user="gm", **fields):
    heard = await chat.say(line, user, **fields)
    assert heard.status == "ok", heard
    return heard


async def fight(chat, *foes):
    """Each player takes the first attack on their menu. The monsters play themselves."""
    heard = await play(chat, "!start")
    for _ in range(MOST_TURNS):
        if all(heard.state["units"].get(foe, {}).get("down") for foe in foes):
            return heard
        user = heard.unit(heard.state["turn"])["player"]
        blows = [line for line in heard.buttons.values() if "attack" in line or "cast" in line]
        heard = await chat.press(blows[0] if blows else "end", user, on=heard)
        assert heard.status != "refused", heard
        if heard.status == "asked":
            heard = await play(chat, "!yes", user)
    raise AssertionError(f"nobody has won: {heard}")


@pytest.mark.parametrize("lang", NAMES)
async def test_a_gm_and_two_players_clear_the_crypt(chat, lang):
    alice, bob, goblin, orc, wolf, altar, draught = NAMES[lang]
    await play(chat, "!demo dungeon", lang=lang)
    await play(chat, f"!claim {alice}", "ann")
    await play(chat, f"!claim {bob}", "ben")
    await play(chat, "!auto on")
    entrance = await chat.press("explore")
    assert (shade(entrance, "F4"), shade(entrance, "H4")) == ("in sight", "unseen")

    await chat.press("menu", "ann")
    await chat.press(f"act {alice} walk E4, open F4", "ann")
    await play(chat, "!party J4", "ben")
    await play(chat, "I open the door" if lang == "en" else "扉を開ける", "ann")
    spring = await play(chat, "!walk M4", "ann")
    assert (spring.unit(alice)["at"], shade(spring, "B2")) == ("K4", "remembered")
    assert spring.state["units"].keys() == {alice, bob, goblin}
    await chat.press("explore", on=await fight(chat, goblin))

    await play(chat, "!walk H5", "ann")
    await play(chat, "!open H6", "ann")
    await play(chat, "!walk H7", "ann")
    shrine = await play(chat, "!walk H10", "ann")
    assert (shade(shrine, "L10"), shade(shrine, "M10")) == ("in sight", "unseen")
    await play(chat, "!walk L10", "ann")
    await play(chat, f"!party {altar}", "ben")
    await play(chat, "!party H10", "ben")
    assert (await chat.say("!open G10", "ann")).status == "refused"
    assert not any(draught in heard.text or orc in heard.text for heard in chat.history)

    await play(chat, "!rest")
    await play(chat, "!reveal G10|H10")
    await play(chat, "!open G10", "ann")
    await play(chat, "!party D10", "ann")
    last = await fight(chat, orc, wolf)
    assert "explore" in last.buttons.values()
    assert not (last.unit(alice)["down"] and last.unit(bob)["down"])
    await play(chat, "!finish")
