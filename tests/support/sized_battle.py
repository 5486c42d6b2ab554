"""Plays one battle of a given size, and prints what it cost as JSON: `python -m` runs it."""

import asyncio
import gc
import json
import random
import statistics
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from engine.board.cell import Cell
from tests.support.table import Chat

_TURNS = 24
_UNIT = """
[[units]]
name = "Guard{number}"
team = "{team}"
at = "{at}"
initiative = 50
hp = 9999
weapons = [{{ name = "bow", kind = "bow", damage = "1D6" }}]
"""


def scenario(side, units, fog):
    """Each team fills rows of its own half, and the cell below every unit is free."""
    dice, each_row = random.Random(1), side // 2 + 4
    cells = [Cell(2 + n % each_row, n // each_row * 2) for n in range(units)]
    clear = {Cell(x, y + step) for x, y in cells for step in (0, 1)}
    rows = "\n".join(
        "".join("." if Cell(x, y) in clear else dice.choice(".......#T~") for x in range(side))
        for y in range(side)
    )
    listed = (
        _UNIT.format(number=n, team=("blue", "red")[2 * n >= units], at=at)
        for n, at in enumerate(cells)
    )
    rules = f'[rules]\nfog = "{fog}"\nzoc = "none"\n'
    return f"{rules}[map]\nrows = '''\n{rows}\n'''{''.join(listed)}"


async def said(chat, text, **fields):
    """The ms of processor time until its reply is saved and its boards are drawn."""
    began = time.process_time()
    heard = await chat.say(text, **fields)
    assert heard.status in ("ok", "asked"), heard
    for post in heard.reply.posts:
        if post.scene:
            await chat.draw(post.scene)
    chat.history.clear()
    return (time.process_time() - began) * 1000


async def turn(chat):
    x, y = (await chat.session()).battle.current.at
    spent = await said(chat, f"!force walk {Cell(x, y ^ 1)}")
    if (await chat.session()).question:
        spent += await said(chat, "!yes")
    return spent + await said(chat, "!next")


async def main(database, side, units, history, fog):
    async with Chat(database) as chat:
        for line in ("!demo", "!log export"):  # What any battle needs is loaded.
            await said(chat, line, channel="another")
        file = {"battle.toml": scenario(side, units, fog)}
        costs = {"ms to load": await said(chat, "!load", files=file) + await said(chat, "!start")}
        for _ in range(history):
            await chat.say("!next")
            chat.history.clear()
        costs["ms a turn"] = statistics.median([await turn(chat) for _ in range(_TURNS)])
        costs["ms to undo"] = await said(chat, "!undo")
        costs["ms to export the log"] = await said(chat, "!log export")
        await chat.restart()
        gc.collect()
        tracemalloc.start()
        for _ in range(_TURNS):
            await turn(chat)
        costs["kB at most in play"] = tracemalloc.get_traced_memory()[1] / 1000
    return costs | {"kB on disk": database.stat().st_size / 1000}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(main(Path(folder, "a.db"), **json.loads(sys.argv[1])))))
