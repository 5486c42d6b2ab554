"""Several brushes on one line of `paint`."""

import pytest


async def painted(chat, channel, lines):
    heard = await chat.say(f"!new 8x8\n{lines}", channel=channel)
    assert heard.status == "ok", heard
    return (await chat.session(channel)).battle.board.layout


@pytest.mark.parametrize(
    "line",
    [
        "wall A1:A3 water C3 C4",
        "a wall at A1:A3 and a pond at C3, C4",
        "A1:A3 wall C3 C4 water",
        "A1:A3に壁、C3:C4に池",
        "壁 A1:A3、池 C3:C4",
    ],
)
async def test_each_brush_takes_its_own_cells(chat, line):
    wanted = await painted(chat, "one", "paint wall A1:A3\npaint water C3:C4")
    assert await painted(chat, "two", f"paint {line}") == wanted


@pytest.mark.parametrize(
    "line", ["wall A1 water", "wall water A1", "wall B2 east door C3", "wall A1 water Z99"]
)
async def test_a_doubtful_or_bad_stroke_paints_nothing(chat, line):
    await chat.say("!new 8x8")
    before = (await chat.session()).battle
    assert (await chat.say(f"!paint {line}")).status == "refused"
    assert (await chat.session()).battle == before
