import pytest

from engine.board.cell import Cell

ROWS = [".......", "..#....", "..#....", "......."]


async def begun(chat, ruleset="d20", rules=""):
    await chat.load(
        f'ruleset = "{ruleset}"\n[rules]\n{rules}\n[map]\nrows = {ROWS}\n'
        '[[units]]\nname = "Ann"\nteam = "blue"\nat = "A1"\nmove = 5\n'
        '[[units]]\nname = "Orc"\nteam = "red"\nat = "E2"\n'
    )
    return await chat.say("!start", rolls=[20, 1])


async def accepted(chat, move):
    cells = set()
    for cell in (Cell(x, y) for x in range(7) for y in range(4)):
        heard = await chat.say(f"!{move.format(cell)}")
        if heard.status != "refused":
            cells.add(str(cell))
            await chat.say("!undo" if heard.status == "ok" else "!no")
    return cells - {"A1"}


@pytest.mark.parametrize(
    ("ruleset", "asked", "move"),
    [
        ("d20", "Ann via A3", "walk {} via A3"),
        ("tactics", "Ann via B1 A2", "walk {} via B1 A2"),
        ("tactics", "Ann via D1", "walk {} via D1"),
        ("d20", "Ann jump", "jump {}"),
        ("tactics", "Ann jump", "jump {}"),
    ],
)
async def test_the_range_is_the_moves_that_are_accepted(chat, ruleset, asked, move):
    await begun(chat, ruleset)
    shown = (await chat.say(f"!range {asked}")).data["cells"]
    assert shown and set(shown) == await accepted(chat, move)


@pytest.mark.parametrize("line", ["range via A3", "範囲 Ann A3経由", "範囲 AnnのA3を経由"])
async def test_a_waypoint_counts_in_the_cost(chat, line):
    await begun(chat)
    assert (await chat.say(f"!{line}")).data["cells"]["B1"] == 4


@pytest.mark.parametrize("words", ["via G4", "via C2", "via", "via A3 quickly", "A3"])
async def test_a_waypoint_that_will_not_do_is_refused(chat, words):
    await begun(chat)
    assert (await chat.say(f"!range Ann {words}")).status == "refused"


async def test_a_button_shows_that_a_jump_gets_onto_a_wall(chat):
    await begun(chat)
    assert "C2" not in (await chat.say("!range")).data["cells"]
    assert "C2" in (await chat.press("Range of a jump")).data["cells"]


async def test_zones_stay_on_every_board_once_asked_for(chat):
    assert not (await begun(chat, rules='zoc = "stop"')).scene.overlay.zones
    await chat.say("!config zones on")
    assert Cell(3, 0) in (await chat.say("!walk B1")).scene.overlay.zones
    assert Cell(0, 0) in (await chat.say("!next")).scene.overlay.zones


async def test_the_order_shows_ap_and_armour_where_they_are_public(chat):
    await begun(chat, "tactics", 'enemy_hp = "bands"')
    await chat.say("!claim Ann")
    ann, orc = (await chat.say("!order", "eve")).text.splitlines()[1:]
    assert "AP 4" in ann and "armour" in ann
    assert "AP" not in orc and "armour" not in orc
