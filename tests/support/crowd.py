"""A loopback Discord with many tables at play, as a process of its own: `python -m` runs it.

It prints its URL, a line when the battles are open, and at the end its figures as JSON.
"""

import asyncio
import json
import random
import sys
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.wire import BOT, Wire, message, until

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
hp = 300
weapons = [{{ name = "剣", damage = "1D6+2" }}]
"""
CHANNELS_A_SERVER = 4
UNITS = 12
SUMMARY = "📌"
BOARD_WITHIN_SECONDS = 15


def name(side, rank):
    return ("騎士", "ゴブリン")[side] + "ABCDEF"[rank]


def in_melee(rank):
    return rank % 2 == 0


@dataclass
class Table:
    """Twelve units in two lines, on a 20x20 map of its own. Each acts, then ends its turn."""

    guild: int
    channel: int
    played: int = 0
    waiting: deque = field(default_factory=deque)
    """When each command that has yet to see its board was due."""
    told: int = 0
    """How many of those have had their text."""
    controls: list = field(default_factory=list)

    def scenario(self):
        dice = random.Random(self.channel)
        rows = [
            "".join("." if 7 < x < 14 and y < 12 else dice.choice("......#~T1") for x in range(20))
            for y in range(20)
        ]
        units = [
            UNIT.format(
                name=name(side, rank),
                team=("blue", "red")[side],
                at=f"{('KL' if in_melee(rank) else 'IN')[side]}{2 * rank + 1}",
                facing="EW"[side],
                # Tables begin with different units, so that every kind of turn is always in play.
                initiative=99 - (2 * rank + side - self.channel) % UNITS,
            )
            for rank in range(UNITS // 2)
            for side in range(2)
        ]
        return SCENARIO.format(rows="\n".join(rows), units="".join(units))

    def next_command(self):
        """How it is given, and what it says."""
        turn, ending = divmod(self.played, 2)
        self.played += 1
        rank, side = divmod((turn + self.channel) % UNITS, 2)
        cell = f"{'IN'[side]}{2 * rank + 2 - turn // UNITS % 2}"
        if ending:
            return ("typed", "button")[side], "end"
        if in_melee(rank):
            return "typed", f"{name(1 - side, rank)}を攻撃"
        return ("slash", cell) if side else ("typed", f"{cell}に移動")


class Crowd(Wire):
    def __init__(self, battles):
        self.tables = [Table((n // CHANNELS_A_SERVER + 1) << 22, 1000 + n) for n in range(battles)]
        guilds = defaultdict(list)
        for table in self.tables:
            guilds[table.guild].append(table.channel)
        super().__init__(guilds)
        self.seconds, self.picture_bytes = [], []
        self.requests_counted = 0
        """Those that Discord's limit of 50 a second applies to."""
        self._boardless = {}
        """By channel, since when a reply's text has been without a board."""

    @property
    def adrift(self):
        """A command was refused, as when the bot is too busy, so the script no longer fits."""
        oldest = next(iter(self._boardless.values()), None)
        return oldest is not None and time.perf_counter() - oldest > BOARD_WITHIN_SECONDS

    def table(self, channel):
        return self.tables[int(channel) - self.tables[0].channel]

    def answer(self, request):
        _, kind, place, *rest = request.path.split("/")
        if kind == "files":
            return web.Response(text=self.table(place).scenario())
        response = super().answer(request)
        if kind == "channels":
            self.requests_counted += 1
            self._note(self.table(place), request, request.body or {})
        elif kind in ("interactions", "webhooks") and request.body:
            post = request.body.get("data", request.body)
            # A deferral and its placeholder say nothing. An edited board has no text.
            if request.files or post.get("content", "…") != "…":
                self._note(self.table(rest[0]), request, post)
        for record in (self.requests, self.posts, self._nonces, self._events):
            record.clear()
        return response

    def _note(self, table, request, post):
        """A command is answered once it has its text, and then a board: posted or edited."""
        text = post.get("content", "")
        table.told += bool(text) and not text.startswith(SUMMARY)
        if table.told:
            self._boardless.setdefault(table.channel, request.time)
        if request.files:
            self._boardless.pop(table.channel, None)
            self.picture_bytes += map(len, request.files.values())
            self.seconds += [request.time - table.waiting.popleft() for _ in range(table.told)]
            table.told, table.controls = 0, post.get("components") or table.controls

    async def order(self, table, way, text, due, **fields):
        """Its time counts from when it was due, so that a late sender hides no delay."""
        table.waiting.append(due)
        place = {"author": table.channel + 10_000, "channel": table.channel, "guild": table.guild}
        if way == "typed":
            await self.say(f"!{text}", **place, **fields)
        elif way == "slash":
            data = {"name": "walk", "options": [{"name": "cell", "type": 3, "value": text}]}
            await self.interact(data, **place, token=str(table.channel))
        else:
            ids = (one["custom_id"] for row in table.controls for one in row["components"])
            data = {"custom_id": next(i for i in ids if i.endswith(text)), "component_type": 2}
            source = message(next(self._ids), table.channel, BOT) | {"components": table.controls}
            await self.interact(data, 3, **place, token=str(table.channel), message=source)

    async def answered(self):
        await until(lambda: self.adrift or not any(table.waiting for table in self.tables), 120)

    async def open_battles(self):
        for first in range(0, len(self.tables), 20):
            for table in self.tables[first : first + 20]:
                file = {"id": "1", "size": 1, "filename": "a.toml", "proxy_url": ""}
                file["url"] = f"{self.url}/api/files/{table.channel}"
                await self.order(table, "typed", "load", 0, attachments=[file])
                await self.order(table, "typed", "start", 0)
            await self.answered()
        self.seconds.clear()
        self.picture_bytes.clear()
        self.requests_counted = 0

    async def play(self, rate, seconds):
        """At random times and tables, whether or not the bot has kept up.

        It ends early once it is adrift.
        """
        dice, due = random.Random(1), time.perf_counter()
        for _ in range(rate * seconds):
            due += dice.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            if self.adrift:
                return
            # A table waits for its board before it plays on.
            table = min(dice.sample(self.tables, 20), key=lambda table: len(table.waiting))
            await self.order(table, *table.next_command(), due)
        await self.answered()


async def main(battles, rate, seconds):
    async with Crowd(battles) as crowd:
        print(crowd.url, flush=True)
        await until(lambda: crowd.sockets, 60)
        await asyncio.sleep(0.5)
        await crowd.open_battles()
        print("open", flush=True)
        await crowd.play(rate, seconds)
        figures = {"seconds": crowd.seconds, "pictures": crowd.picture_bytes}
        print(json.dumps(figures | {"requests": crowd.requests_counted}), flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
