"""A chat channel over real tables, for tests that read as transcripts.

await chat.load(SCENARIO)
await chat.say("!start")
heard = await chat.say("!walk E3", user="alice")
assert heard.unit("Alice")["at"] == "E3"
"""

import logging
from dataclasses import dataclass

from bot.model.messages import Button, File, Menu, Message, Post, Reply
from bot.table.tables import Tables

SERVER = "server"
CHANNEL = "main"


@dataclass
class Clock:
    now: float = 1_800_000_000.0

    def __call__(self):
        return self.now


@dataclass
class Heard:
    reply: Reply

    def __repr__(self):
        return f"<{self.status} {self.code or ''} {self.text!r} private={self.private}>"

    @property
    def status(self):
        return self.reply.status

    @property
    def code(self):
        return self.reply.code

    @property
    def data(self):
        return self.reply.data

    @property
    def state(self):
        return self.data.get("state")

    def unit(self, name):
        return self.state["units"][name]

    @property
    def post(self):
        """The public one."""
        return next((post for post in self.reply.posts if post.to is None), Post())

    @property
    def text(self):
        return self.post.text

    @property
    def scene(self):
        return self.post.scene

    @property
    def pings(self):
        return self.post.pings

    @property
    def private(self):
        """User to text."""
        posts = [post for post in self.reply.posts if post.to is not None]
        return {p.to: "\n".join(q.text for q in posts if q.to == p.to) for p in posts}

    @property
    def files(self):
        """Name to bytes, of every post."""
        return {file.name: file.data for post in self.reply.posts for file in post.files}

    @property
    def buttons(self):
        """Label to command, of every post, menus included."""
        return {b.label: b.command for post in self.reply.posts for b in buttons_of(post)}


def buttons_of(post):
    for control in post.controls:
        if isinstance(control, Menu):
            yield from control.options
        elif isinstance(control, Button):
            yield control


class Chat:
    """`options` go to `Tables.open`. An unexpected error fails the test, unless `forgiving`."""

    def __init__(self, database=None, *, forgiving=False, **options):
        self.database = database
        self.forgiving = forgiving
        self.clock = Clock()
        self.options = {"lang": "en", "seed": 1, "concerns": None, "clock": self.clock} | options
        self.history = []

    async def __aenter__(self):
        self.tables = await Tables.open(self.database, **self.options)
        return self

    async def __aexit__(self, *_):
        await self.tables.close()

    async def restart(self):
        assert self.database, "nothing is kept in memory: use the `saved_chat` fixture"
        await self.__aexit__()
        await self.__aenter__()

    async def say(self, text, user="gm", *, rolls=(), files=None, **fields):
        """`files` maps names to text or bytes. Other keywords are fields of `Message`."""
        attached = tuple(
            File(name=name, data=data.encode() if isinstance(data, str) else data)
            for name, data in (files or {}).items()
        )
        fields = {"server": SERVER, "channel": CHANNEL, "user_name": user} | fields
        message = Message(user=user, text=text, rolls=tuple(rolls), files=attached, **fields)
        return self._hear(await self._watch(self.tables.handle(message)))

    async def press(self, button, user="gm", *, on=None, **fields):
        """Presses a button, by label or command: the newest such, or the one `on` that reply."""
        for heard in [on] if on else reversed(self.history):
            for post in heard.reply.posts:
                for found in buttons_of(post):
                    if button in (found.label, found.command):
                        fields |= {"addressed": True, "stamp": post.stamp}
                        return await self.say(found.command, user, **fields)
        raise AssertionError(f"no button {button!r}; the last reply has {self.history[-1].buttons}")

    async def load(self, scenario, user="gm", **fields):
        heard = await self.say("!load", user, files={"scenario.toml": scenario}, **fields)
        assert heard.status == "ok", heard
        return heard

    async def wait(self, seconds):
        """Moves the clock on, and gives what the bot then says unasked."""
        self.clock.now += seconds
        ticks = await self._watch(self.tables.tick(lambda server: True))
        return [self._hear(reply) for _, reply in ticks]

    async def complete(self, command, param, typed="", user="gm", earlier="", channel=CHANNEL):
        message = Message(user=user, text=earlier, server=SERVER, channel=channel, addressed=True)
        return await self._watch(self.tables.complete(message, command, param, typed))

    async def session(self, channel=CHANNEL, server=SERVER):
        return await self.tables.session(server, channel)

    async def draw(self, scene, server=SERVER):
        return await self.tables.draw(server, scene)

    def _hear(self, reply):
        self.history.append(Heard(reply))
        return self.history[-1]

    async def _watch(self, work):
        """The tables turn an exception into an apology. A test wants the exception."""
        errors = []
        handler = logging.Handler(logging.ERROR)
        handler.emit = lambda record: errors.append(record.exc_info[1])
        logging.getLogger("bot.table").addHandler(handler)
        try:
            result = await work
        finally:
            logging.getLogger("bot.table").removeHandler(handler)
        if errors and not self.forgiving:
            raise errors[0]
        return result
