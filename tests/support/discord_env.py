"""The real bot on an offline Discord, for tests that read as transcripts.

Import `guild` (a fixture) into a test module, or enter `Guild(...)` for other settings:

    await guild.say("!demo")
    await guild.press("Start")
    seen = await guild.slash("walk", guild.alice, cell="E3")
    assert "E3" in seen.text and seen.pictures
"""

import logging
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import discord
import pytest
import simcord
from simcord.backend.models import Overwrite

from bot.chat.discord.client import Gunbai
from bot.chat.discord.groups import path_of
from bot.chat.discord.interactions import DOUBLE_CLICK_SECONDS
from bot.commands.registry import COMMANDS
from bot.host.config import Config
from bot.table.tables import Tables
from tests.support.table import Clock


@dataclass
class Seen:
    """The bot's messages after one action, as simcord's backend keeps them."""

    public: list
    ephemeral: list
    direct: list
    result: simcord.InteractionResult | None = None
    redrawn: list = field(default_factory=list)
    """Earlier messages that were given a new picture."""

    @property
    def all(self):
        return self.public + self.ephemeral + self.direct

    @property
    def text(self):
        """What the channel sees, in markdown."""
        return "\n".join(message.content for message in self.public)

    @property
    def private_text(self):
        return "\n".join(message.content for message in self.ephemeral + self.direct)

    @property
    def pings(self):
        return [user for message in self.public for user in message.ping_user_ids]

    @property
    def pictures(self):
        files = (file for message in self.public for file in message.attachments)
        return [file for file in files if file["content_type"].startswith("image/")]

    @property
    def controls(self):
        """Label to command, of every button and menu option."""
        return {label: command for one in self.all for label, command, _ in choices_of(one)}


def choices_of(message):
    """(label, command, component), where a menu's component holds the option's `value`."""
    for row in message.components:
        for item in row["components"]:
            for option in item.get("options", ()):
                yield option["label"], option["value"].split("|", 1)[1], item | option
            if "options" not in item:
                yield item["label"], item["custom_id"].split("|", 2)[2], item


class Guild:
    """A server with a `channel`, and `gm`, `alice` and `bob` in it.

    `options` go to `Tables.open`. A logged error fails the test, unless `forgiving`.
    """

    def __init__(self, database=None, *, config=None, forgiving=False, **options):
        self.clock = Clock()
        self._config = Config(**{"shard_count": 1, "lang": "en"} | (config or {}))
        self._database, self._forgiving = database, forgiving
        self._options = {"lang": self._config.lang, "seed": 1, "clock": self.clock} | options

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            self._errors = []
            handler = logging.Handler(logging.ERROR)
            handler.emit = self._errors.append
            logging.root.addHandler(handler)
            stack.callback(logging.root.removeHandler, handler)
            self.tables = await Tables.open(self._database, **self._options)
            # simcord never closes the bot, and an open database would hang the process.
            stack.push_async_callback(lambda: self.tables.close())
            # Not `simcord.run`, which must end in the task that began it, as no fixture does.
            self.env = simcord.Env(Gunbai(self._config, self.tables), settle_timeout=30)
            await self.env.start()
            stack.push_async_callback(self.env.shutdown)
            self.server = self.env.create_guild()
            await self.env.settle()
            self.channel = self.server.create_text_channel("table")
            self.gm, self.alice, self.bob = map(self.member, ("gm", "alice", "bob"))
            await self.env.settle()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *error):
        await self._stack.__aexit__(*error)
        simcord.assert_no_errors(self.env)

    def member(self, name, **fields):
        return self.server.add_member(self.env.create_user(name), **fields)

    def deny(self, *permissions):
        """Takes permissions from the bot in the channel."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(target_id=self.env.bot.user.id, type=1, allow=0, deny=denied)
        self.env.backend.set_overwrite(self.channel.id, overwrite)

    async def restart(self):
        """A new client and, if there is a database file, new tables."""
        if self._database:
            await self.tables.close()
            self.tables = await Tables.open(self._database, **self._options)
        return await self.watch(self.env.restart_bot(Gunbai(self._config, self.tables)))

    async def say(self, text, user=None, *, channel=None, files=None):
        """`files` maps names to text or bytes."""
        attached = [
            (name, data.encode() if isinstance(data, str) else data)
            for name, data in (files or {}).items()
        ]
        sending = (user or self.gm).send(channel or self.channel, text, attachments=attached)
        return await self.watch(sending)

    async def slash(self, command, user=None, /, **options):
        """By the command's own name, whichever group it is in."""
        path = path_of(COMMANDS[command])
        return await self.watch((user or self.gm).slash(self.channel, path, **options))

    async def press(self, wanted, user=None, *, on=None, pause=DOUBLE_CLICK_SECONDS):
        """A button or menu option, by label or command: the newest in sight, or one `on` a Seen."""
        user = user or self.gm
        await self.env.advance_time(pause)
        places = (self.channel.id, user.user.dm_channel.id)
        visible = [m for m in self._messages() if m.channel_id in places and m.visible_to(user.id)]
        for message in reversed(on.all if on else visible):
            for label, command, item in choices_of(message):
                if wanted in (label, command):
                    return await self.watch(self._use(user, message, item))
        raise AssertionError(f"no control {wanted!r}")

    def _use(self, user, message, item):
        actor = user if message.channel_id != user.user.dm_channel.id else user.user
        shown = simcord.ResponseMessage(self.env, message)
        if "value" in item:
            return actor.select(shown, [item["value"]], custom_id=item["custom_id"])
        return actor.click(shown, custom_id=item["custom_id"])

    async def fill(self, opened, user=None, /, **values):
        return await self.watch((user or self.gm).submit_modal(opened.result, values))

    async def complete(self, command, option, typed="", user=None, /, **filled):
        path = path_of(COMMANDS[command])
        asking = (user or self.gm).autocomplete(self.channel, path, option, typed, **filled)
        return [choice["value"] for choice in await asking]

    async def wait(self, seconds):
        """Moves the tables' clock on, and gives the bot's timers 5 seconds to notice."""
        self.clock.now += seconds
        return await self.watch(self.env.advance_time(5))

    async def session(self, channel=None):
        return await self.tables.session(str(self.server.id), str((channel or self.channel).id))

    @property
    def shown(self):
        """The bot's messages in the channel, as they now stand."""
        here = [m for m in self._messages() if m.channel_id == self.channel.id]
        return Seen(
            [m for m in here if not m.is_ephemeral], [m for m in here if m.is_ephemeral], []
        )

    def allow(self, *permissions):
        allowed = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(target_id=self.env.bot.user.id, type=1, allow=allowed, deny=0)
        self.env.backend.set_overwrite(self.channel.id, overwrite)

    def read(self, attachment):
        return self.env.backend.cdn.get(attachment["url"])

    async def watch(self, action):
        before = {message.id: message.attachments for message in self._messages()}
        result = await action
        if self._errors and not self._forgiving:
            record = self._errors[0]
            raise record.exc_info[1] if record.exc_info else AssertionError(record.getMessage())
        seen = Seen([], [], [], result if isinstance(result, simcord.InteractionResult) else None)
        assert seen.result is None or seen.result.acknowledged
        for message in self._messages():
            if message.id not in before:
                in_dm = self.env.backend.get_channel(message.channel_id).guild_id is None
                kind = seen.ephemeral if message.is_ephemeral else seen.public
                (seen.direct if in_dm else kind).append(message)
            elif message.attachments not in ([], before[message.id]):
                seen.redrawn.append(message)
        return seen

    def _messages(self):
        backend = self.env.backend
        every = (message for channel in backend.messages.values() for message in channel.values())
        return sorted((m for m in every if m.author_id == backend.bot_user.id), key=lambda m: m.id)


@pytest.fixture
async def guild(tmp_path):
    """An English server whose tables are on disk."""
    async with Guild(tmp_path / "gunbai.db") as opened:
        yield opened
