"""Preparation is read in the words that GMs use, and an unknown word is a tap from a known one."""

import pytest

from engine.board.cell import Cell


@pytest.fixture
async def table(chat):
    await chat.say("!new 16x12")
    return chat


@pytest.mark.parametrize(
    ("words", "look"),
    [
        ("池 B2", "water"),
        ("B2に木", "forest"),
        ("塔をB2に", "wall"),
        ("茂み A2からC2まで", "rough"),
        ("a pond at B2", "water"),
        ("statue B2", "high"),
    ],
)
async def test_terrain(table, words, look):
    assert (await table.say(f"!paint {words}")).status == "ok"
    assert (await table.session()).battle.board.terrain(Cell(1, 1)).look == look


@pytest.mark.parametrize("size", ["16×12マス", "横16 縦12", "縦12×横16", "（16x12）", "16 by 12"])
async def test_sizes(chat, size):
    assert (await chat.say(f"!new Yard {size}")).state["title"] == "Yard"
    board = (await chat.session()).battle.board
    assert (board.width, board.height) == (16, 12)


@pytest.mark.parametrize(
    ("words", "hp", "count"),
    [("魔女2人", 24, 2), ("魔女 ノア", 24, 1), ("敵 インプを3匹", 16, 3), ("wizard", 22, 1)],
)
async def test_templates(table, words, hp, count):
    units = (await table.say(f"!spawn {words}")).state["units"]
    assert [unit["hp"] for unit in units.values()] == [hp] * count


@pytest.mark.parametrize("words", ["隠れた悪魔", "悪魔（隠密）", "悪魔 隠れ", "fiend (hidden)"])
async def test_hidden_is_never_taken_for_part_of_a_name(table, words):
    heard = await table.say(f"!spawn {words} C3")
    assert not heard.text and [unit["hp"] for unit in heard.state["units"].values()] == [48]


async def test_weapons_and_elements(table):
    await table.say("!spawn Ann orc\nset Ann 武器 拳/無手/1D6/電気,糸/ワイアード/1D6/1-3/氷")
    weapons = (await table.session()).battle.units[0].weapons
    assert [(w.kind, w.element) for w in weapons] == [("unarmed", "lightning"), ("wired", "cold")]


@pytest.mark.parametrize(
    ("line", "button"),
    [
        ("paint pnod B2", "pond"),
        ("spawn Sara 魔法女", "魔女"),
        ("spawn Ann orc weapons=Bolt/magik/2D6", "magic"),
        ("new tactcis", "tactics"),
        ("place wolf B2", "spawn"),
    ],
)
async def test_a_button_redoes_the_command_with_a_known_word(table, line, button):
    assert (await table.say(f"!{line}")).status == "refused"
    assert (await table.press(button)).status == "ok"
