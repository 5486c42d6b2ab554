"""What fog adds to a move, from the message to its saved reply. Run with `-s` for the figures."""

import statistics
import time

import pytest

from bot.storage import blobs, parts
from engine.board.cell import Cell
from tests.support.dungeons import dungeon, rooms
from tests.support.table import Chat


def homes_of(side, viewers):
    """Each in a room of its own."""
    across = side // 10
    places = (divmod(n * 7 % across**2, across) for n in range(viewers))
    return [Cell(column * 10 + 2, row * 10 + 4) for row, column in places]


async def lay(chat, side, homes, fog):
    """Every room has a guard, who is in sight with fog and without."""
    hero = {"team": "blue", "player": "ann", "move": 6}
    party = [hero | {"name": f"Hero {n}", "at": str(at)} for n, at in enumerate(homes)]
    posts = (str(Cell(x + 3, y + 4)) for x, y in homes)
    guards = [{"name": f"Orc {n}", "team": "red", "at": at} for n, at in enumerate(posts)]
    await chat.load(dungeon(rooms(side), *party, *guards, fog=fog))
    await chat.say("!start")


async def walk(chat, to):
    start = time.process_time()
    heard = await chat.say(f"!walk {to}", "ann")
    spent = time.process_time() - start
    assert heard.status == "ok", heard
    await chat.say("!next")
    return spent * 1000


async def revision_size(chat):
    return len(blobs.pack(parts.detach((await chat.session()).battle, {})))


@pytest.mark.parametrize(("side", "viewers", "allowed"), [(60, 6, 5), (200, 20, 30)])
async def test_fog_adds_little_to_a_move(side, viewers, allowed):
    """The two tables take turns, so that a busy machine slows both."""
    homes, times = homes_of(side, viewers), []
    async with Chat() as clear, Chat() as foggy:
        await lay(clear, side, homes, "off")
        await lay(foggy, side, homes, "sight")
        for ahead, down in ((5, 0), (0, 1), (5, 2)):
            for x, y in homes:
                times.append([await walk(c, Cell(x + ahead, y + down)) for c in (clear, foggy)])
            for chat in (clear, foggy) * viewers:
                await chat.say("!next")
        more = await revision_size(foggy) - await revision_size(clear)
    plain, fogged = map(statistics.median, zip(*times, strict=True))
    print(f"\n{side}x{side}, {viewers} viewers: {plain:.1f} ms, {fogged:.1f} in fog; +{more} bytes")
    assert fogged - plain <= allowed
    assert more <= 400
