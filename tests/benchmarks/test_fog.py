"""What fog adds to a move, from the message to its saved reply. Run with `-s` for the figures."""

import statistics
import time

import pytest

from bot.storage import blobs, parts
from engine.board.cell import Cell
from tests.support.dungeons import dungeon, rooms
from tests.support.table import Chat


async def walked(side, viewers, fog):
    """The median milliseconds of a five-cell walk to a new place, and the bytes of a revision."""
    across = side // 10
    homes = [
        Cell(n * 7 % across**2 % across * 10 + 2, n * 7 % across**2 // across * 10 + 4)
        for n in range(viewers)
    ]
    party = [
        {"name": f"Hero {n}", "team": "blue", "player": "ann", "at": str(at), "move": 6}
        for n, at in enumerate(homes)
    ]
    # Their own rooms' guards, who are in sight with fog and without.
    foes = [
        {"name": f"Orc {n}", "team": "red", "at": str(Cell(x + 3, y + 4))}
        for n, (x, y) in enumerate(homes)
    ]
    times = []
    async with Chat() as chat:
        await chat.load(dungeon(rooms(side), *party, *foes, fog=fog))
        await chat.say("!start")
        for ahead, down in ((5, 0), (0, 1), (5, 2)):
            for x, y in homes:
                start = time.process_time()
                heard = await chat.say(f"!walk {Cell(x + ahead, y + down)}", "ann")
                times.append(time.process_time() - start)
                assert heard.status == "ok", heard
                await chat.say("!next")
            for _ in foes:
                await chat.say("!next")
        stored = blobs.pack(parts.detach((await chat.session()).battle, {}))
    return statistics.median(times) * 1000, len(stored)


@pytest.mark.parametrize(("side", "viewers", "allowed"), [(60, 6, 5), (200, 20, 30)])
async def test_fog_adds_little_to_a_move(side, viewers, allowed):
    plain, plain_bytes = await walked(side, viewers, "off")
    foggy, foggy_bytes = await walked(side, viewers, "sight")
    more = foggy_bytes - plain_bytes
    print(
        f"\n{side}x{side}, {viewers} viewers: {plain:.1f} ms, {foggy:.1f} with fog; +{more} bytes"
    )
    assert foggy - plain <= allowed
    assert more <= 600
