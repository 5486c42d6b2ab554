"""The table in a terminal, with no token. One keyboard plays everybody."""

import re
import sys
from collections.abc import AsyncIterator

import click

from bot.chat.local import SERVER, Folder, attachments, buttons_of
from bot.host.files import is_path
from bot.model.messages import Message, Post, Reply
from bot.render.text import text_board
from bot.table.errors import refused
from bot.table.tables import Tables
from bot.words import Words
from engine import limits
from engine.refusal import Refusal

GM = "gm"
CHANNEL = "main"

_SPEAKER = re.compile(rf"([^\s>＞!！<]{{1,{limits.NAME_LENGTH}}})[>＞](?:\s+|(?=[^\d=＝>＞]))(.*)")
_ATTACHMENT = re.compile(r"(.*\S)\s+<\s*([^\s=].*\.[A-Za-z]\w*)['\"]?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LEAVE = ("quit", "exit")


class Terminal:
    def __init__(self, tables: Tables, folder: Folder, words: Words) -> None:
        self._tables = tables
        self._folder = folder
        self._words = words

    async def play(self, scenario: str | None) -> int:
        """Gives the exit code."""
        if not await self._open(scenario):
            return 1
        click.echo(self._words("terminal.welcome"))
        async for line in _typed_lines():
            if line.strip().lower() in _LEAVE:
                break
            # Timers are looked at between lines, so that nothing is printed over the prompt.
            for tick, reply in await self._tables.tick(lambda server: server == SERVER):
                await self._show(reply)
                await self._tables.sent(str(tick.id))
            if line.strip():
                await self._hear(line.strip())
        return 0

    async def _open(self, scenario: str | None) -> bool:
        stored = await self._tables.session(SERVER, CHANNEL)
        if scenario is None and stored and not stored.finished:
            await self._show(await self._say("board"))
            return True
        if scenario is None:
            reply = await self._say("demo")
            if reply.status == "ok":
                await self._show(reply, text_only=True)
                reply = await self._say("start")
        elif is_path(scenario):
            reply = await self._say("load", paths=[scenario])
        else:
            reply = await self._say(f"load {scenario}")
        await self._show(reply)
        return reply.status != "refused"

    async def _hear(self, line: str) -> None:
        user, paths = None, []
        if spoken := _SPEAKER.fullmatch(line):
            user, line = spoken.groups()
        if attached := _ATTACHMENT.fullmatch(line):
            line, paths = attached[1], [attached[2].lstrip("'\"")]
        await self._show(await self._say(line, user, paths))

    async def _say(
        self, text: str, user: str | None = None, paths: list[str] | None = None
    ) -> Reply:
        """With no `user` it is the GM's, and needs no prefix."""
        try:
            files = attachments(paths or [])
        except Refusal as refusal:
            return refused(refusal.code, self._words.refusal(refusal))
        if user is None:
            prefix = await self._tables.prefix(SERVER)
            text = text.removeprefix(prefix).removeprefix("！")
        message = Message(
            user=user or GM,
            user_name=user or GM,
            server=SERVER,
            channel=CHANNEL,
            text=text,
            files=files,
            addressed=user is None,
            moderator=user is None,
        )
        return await self._tables.handle(message, _show_progress)

    async def _show(self, reply: Reply, *, text_only: bool = False) -> None:
        for post in reply.posts:
            lines = [self._words("terminal.private", user=post.to)] if post.to else []
            lines += [post.text] if text_only else await self._lines(post)
            # Names and speech must not be able to drive the terminal.
            click.echo(_CONTROL.sub("", "\n".join(filter(None, lines))) + "\n")

    async def _lines(self, post: Post) -> list[str]:
        lines = [post.text, text_board(post.scene) if post.scene else ""]
        if picture := await self._folder.picture(self._tables, SERVER, post):
            lines.append(self._words("terminal.picture", path=picture))
        saved = filter(None, map(self._folder.save, post.files))
        lines += [self._words("terminal.file", path=path) for path in saved]
        prefix = await self._tables.prefix(SERVER)
        return lines + [f"  [{b.label}] {prefix}{b.command}" for b in buttons_of(post)]


async def _show_progress(progress: str) -> None:
    click.echo(progress)


async def _typed_lines() -> AsyncIterator[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        for line in sys.stdin:
            click.echo(f"> {line.rstrip()}")
            yield line.lstrip("\ufeff")
        return
    from prompt_toolkit import PromptSession

    prompt: PromptSession[str] = PromptSession("> ")
    while True:
        try:
            yield await prompt.prompt_async()
        except (EOFError, KeyboardInterrupt):
            return
