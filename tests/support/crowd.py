"""A loopback Discord with many tables at play, as a process of its own: `python -m` runs it.

It prints its URL, a line when the battles are open, and at the end its figures as JSON.
"""

import asyncio
import json
import random
import sys
import time
from collections import defaultdict, deque

from aiohttp import web

from tests.support.wire import Wire, until

SCENARIO = """
[map]
rows = '''
{rows}
'''
{units}
"""
UNIT = """
[[units]]
name = "{name}"
team = "{team}"
at = "{at}"
facing = "{facing}"
initiative = {initiative}
hp = 30
"""
CHANNELS_A_SERVER = 4


def scenario(seed):
    """A 20x20 map of its own, with twelve units in two lines on clear ground."""
    dice = random.Random(seed)
    rows = [
        "".join("." if 7 <= x <= 13 and y < 12 else dice.choice("......#~T1") for x in range(20))
        for y in range(20)
    ]
    units = [
        UNIT.format(
            name=f"{'騎士' if side == 0 else 'ゴブリン'}{'ABCDEF'[rank]}",
            team=("blue", "red")[side],
            at=f"{'IM'[side]}{2 * rank + 1}",
            facing="EW"[side],
            initiative=99 - 2 * rank - side,
        )
        for rank in range(6)
        for side in range(2)
    ]
    return SCENARIO.format(rows="\n".join(rows), units="".join(units))


def command(number):
    """A battle's nth: each unit walks a cell, or back again, and then ends its turn."""
    turn, ending = divmod(number, 2)
    lap, place = divmod(turn, 12)
    rank, side = divmod(place, 2)
    return "!end" if ending else f"!walk {'IM'[side]}{2 * rank + 2 - lap % 2}"


class Crowd(Wire):
    def __init__(self, battles):
        self.places = [((n // CHANNELS_A_SERVER + 1) << 22, 1000 + n) for n in range(battles)]
        guilds = defaultdict(list)
        for guild, channel in self.places:
            guilds[guild].append(channel)
        super().__init__(guilds)
        self.waiting = defaultdict(deque)
        self.seconds, self.picture_bytes = [], []

    def answer(self, request):
        if request.path.startswith("/files/"):
            return web.Response(text=scenario(request.path))
        response = super().answer(request)
        if self.posts:
            channel = int(request.path.split("/")[2])
            self.seconds.append(request.time - self.waiting[channel].popleft())
            self.picture_bytes += map(len, request.files.values())
        for record in (self.requests, self.posts, self._nonces):
            record.clear()
        return response

    async def order(self, place, text, due, **fields):
        """Its time counts from when it was due, so that a late sender hides no delay."""
        guild, channel = place
        self.waiting[channel].append(due)
        await self.say(text, author=channel + 10_000, channel=channel, guild=guild, **fields)

    async def answered(self):
        await until(lambda: not any(self.waiting.values()), 120)

    async def open_battles(self):
        for first in range(0, len(self.places), 20):
            for place in self.places[first : first + 20]:
                file = {"id": "1", "size": 1, "filename": "a.toml", "proxy_url": ""}
                file["url"] = f"{self.url}/api/files/{place[1]}"
                await self.order(place, "!load", 0, attachments=[file])
                await self.order(place, "!start", 0)
            await self.answered()
        self.seconds.clear()
        self.picture_bytes.clear()

    async def play(self, rate, seconds):
        """At random times and tables, whether or not the bot has kept up."""
        dice, counts, due = random.Random(1), defaultdict(int), time.perf_counter()
        for _ in range(rate * seconds):
            due += dice.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            # A table waits for its board before it plays on.
            some = dice.sample(self.places, 20)
            place = min(some, key=lambda place: len(self.waiting[place[1]]))
            await self.order(place, command(counts[place]), due)
            counts[place] += 1
        await self.answered()


async def main(battles, rate, seconds):
    async with Crowd(battles) as crowd:
        print(crowd.url, flush=True)
        await until(lambda: crowd.sockets, 60)
        await asyncio.sleep(0.5)
        await crowd.open_battles()
        print("open", flush=True)
        await crowd.play(rate, seconds)
        print(json.dumps({"seconds": crowd.seconds, "pictures": crowd.picture_bytes}), flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
