"""A loopback Discord with many tables at play, as a process of its own: `python -m` runs it.

It prints its URL, a line when the battles are open, and at the end its figures as JSON.
"""

import asyncio
import json
import random
import sys
import time
from collections import defaultdict

import uvloop
from aiohttp import web

from tests.support.crowd_tables import MIXES, Giant, Table
from tests.support.wire import BOT, Wire, message, until

CHANNELS_A_SERVER = 4
SUMMARY = "📌"
EPHEMERAL = 64
BOARD_WITHIN_SECONDS = 15


class Crowd(Wire):
    def __init__(self, battles, mix):
        self.tables = [
            Table((n // CHANNELS_A_SERVER + 1) << 22, 1000 + n, mix[n % len(mix)])
            for n in range(battles)
        ]
        self.giant = Giant((battles + 1) << 22, 999, "giant")
        self._by_channel = {str(table.channel): table for table in (*self.tables, self.giant)}
        guilds = defaultdict(list)
        for table in self._by_channel.values():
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

    def answer(self, request):
        _, kind, place, *rest = request.path.split("/")
        if kind == "files":
            return web.Response(text=self._by_channel[place].scenario())
        response = super().answer(request)
        if kind == "channels" or place == "@me":
            self.requests_counted += 1
            if table := self._by_channel.get(place):  # Or else it is a DM.
                self._note(table, request, request.body or {})
        elif kind in ("interactions", "webhooks") and request.body:
            post = request.body.get("data", request.body)
            # A deferral and its placeholder say nothing. An edited board has no text.
            said = request.files or post.get("content", "…") != "…"
            if said and not post.get("flags", 0) & EPHEMERAL:
                self._note(self._by_channel[rest[0]], request, post)
        for record in (self.requests, self.posts, self._nonces, self._events):
            record.clear()
        return response

    def _note(self, table, request, post):
        """A command is answered once it has its text, and then a board: posted or edited."""
        text = post.get("content", "")
        if table is self.giant:
            if request.method == "POST" and not text.startswith(SUMMARY):
                table.waiting.clear()
            return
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

    async def load(self, table):
        file = {"id": "1", "size": 1, "filename": "a.toml", "proxy_url": ""}
        file["url"] = f"{self.url}/api/files/{table.channel}"
        await self.order(table, "typed", "load", 0, attachments=[file])

    async def open_battles(self):
        for first in range(0, len(self.tables), 20):
            for table in self.tables[first : first + 20]:
                await self.load(table)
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

    async def play_giant(self):
        """One after another, and no faster than the throttle lets a user."""
        giant = self.giant
        await self.load(giant)
        command = "typed", "start"
        while True:
            await asyncio.gather(until(lambda: not giant.waiting), asyncio.sleep(1))
            await self.order(giant, *command, 0)
            command = giant.next_command()


async def main(battles, rate, seconds, mix, giant):
    async with Crowd(battles, MIXES[mix]) as crowd:
        print(crowd.url, flush=True)
        await until(lambda: crowd.sockets, 60)
        await asyncio.sleep(0.5)
        await crowd.open_battles()
        print("open", flush=True)
        slow = asyncio.create_task(crowd.play_giant() if giant else asyncio.Event().wait())
        await crowd.play(rate, seconds)
        figures = {"seconds": crowd.seconds, "pictures": crowd.picture_bytes}
        figures |= {"requests": crowd.requests_counted, "slow": crowd.giant.played}
        print(json.dumps(figures | {"giant_stuck": slow.done()}), flush=True)
        slow.cancel()
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    uvloop.run(main(*map(int, sys.argv[1:4]), sys.argv[4], giant="giant" in sys.argv[5:]))
