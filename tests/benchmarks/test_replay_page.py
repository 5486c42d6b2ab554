"""The replay page of long battles. Run with `-s` to see the figures."""

import time

import pytest

from engine.board.cell import Cell
from tests.support.dungeons import dungeon, rooms
from tests.support.table import Chat

UPLOAD_BYTES = 10 * 2**20
UNITS = 10


async def fight(chat, turns, fog):
    """Each turn has a line of speech, a move and a roll for damage, so each has a board."""
    units = [
        {"name": f"Fighter{n}", "team": ("blue", "red")[n % 2], "hp": 9999, "move": 6}
        | {"at": str(Cell(3 + n % 5, 3 + n // 5 * 3)), "player": f"user{n}"}
        for n in range(UNITS)
    ]
    await chat.load(dungeon(rooms(30), *units, ruleset="free", fog=fog))
    await chat.say("!start")
    for turn in range(turns):
        n, way = turn % UNITS, ("south", "north")[turn // UNITS % 2]
        lines = [(f'"Turn {turn}!" move 1 {way}', f"user{n}"), (f"!damage Fighter{n} 1D6", "gm")]
        for text, user in (*lines, (f"!say Steel rings out, {turn}.", "gm"), ("!end", f"user{n}")):
            chat.clock.now += 10
            heard = await chat.say(text, user)
            assert heard.status == "ok", heard
        chat.history.clear()


@pytest.mark.parametrize(("turns", "fog"), [(200, "off"), (200, "sight"), (2000, "off")])
async def test_a_long_battle_s_page(turns, fog):
    async with Chat() as chat:
        await fight(chat, turns, fog)
        began, used = time.perf_counter(), time.process_time()
        page = (await chat.say("!replay html")).files["replay.html"]
        seconds, used = time.perf_counter() - began, time.process_time() - used
    boards, told = page.count(b"<img"), page.count(b"Steel rings out")
    print(f"\n{turns} turns, fog {fog}: {seconds:.1f} s ({used:.1f} s of processor)", end=", ")
    print(f"{len(page) / 2**20:.1f} MiB, {told} turns told, {boards} boards")
    assert len(page) < UPLOAD_BYTES
    assert f"Steel rings out, {turns - 1}.".encode() in page
    if turns == 200:
        assert told == turns and boards >= turns
        assert seconds < 5
