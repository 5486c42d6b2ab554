"""Delivers replies: in order within a channel, keeping what could not reach its reader."""

import dataclasses
import logging
from contextlib import suppress

import discord
from cachetools import TTLCache
from msgspec.structs import replace

from bot.chat.discord.access import Access, Lack
from bot.chat.discord.boards import Boards
from bot.chat.discord.controls import Forms, outlasts_turn
from bot.chat.discord.groups import with_groups
from bot.chat.discord.inbox import Inbox, offer
from bot.chat.discord.layout import Frame, Layout
from bot.chat.discord.offers import Offers
from bot.chat.discord.places import Place, is_snowflake
from bot.chat.discord.posting import Asker, Poster
from bot.chat.discord.responder import Responder
from bot.chat.discord.routes import (
    ToChannel,
    Unreachable,
)
from bot.chat.discord.summaries import Summaries
from bot.model.messages import Message, Post, Reply
from bot.model.session import Session
from bot.storage.expiry import WARNING
from bot.storage.faults import Fault
from bot.table.errors import excuse
from bot.table.queues import Queues
from bot.table.tables import Tables
from bot.words import Words

log = logging.getLogger(__name__)

_REMEMBERED = 10_000
_TELL_AGAIN_SECONDS = 300
BACKLOG = 500
"""Replies: ten seconds of what Discord lets a bot send."""
CHANNEL_BACKLOG = 50
"""About a minute of what one channel takes."""


class Courier:
    def __init__(self, client: discord.Client, tables: Tables) -> None:
        self.forms = Forms()
        self.access = Access(client)
        self.offers = Offers(client, tables)
        self.boards = Boards(client)
        self.summaries = Summaries(client, tables, self.boards)
        self._inbox = Inbox(tables)
        self._poster = Poster(client, tables, self.forms, self.access, self.boards)
        self._client = client
        self._tables = tables
        self._queues, self._dm_queues = Queues(), Queues()
        self._waiting = 0
        self._told: TTLCache[tuple[str, ...], bool] = TTLCache(_REMEMBERED, _TELL_AGAIN_SECONDS)

    def overloaded(self, channel: str) -> bool:
        """So many replies wait that another would only add to the delay, and to memory."""
        own = self._queues.length(channel) + self._dm_queues.length(channel)
        return self._waiting >= BACKLOG or own >= CHANNEL_BACKLOG

    async def deliver(self, message: Message, reply: Reply, asker: Asker | None = None) -> None:
        """Takes its place in the channel's order before it first waits."""
        log.debug("Replying: %s", reply.code or reply.status, extra={"channel": message.channel})
        self._waiting += 1
        try:
            posted = await self._deliver(message, reply, asker)
        except Unreachable:
            log.error("A reply waits for the next start", extra={"channel": message.channel})
            return
        finally:
            self._waiting -= 1
        assert message.id is not None
        # A warning that stays in the outbox does not count, and is given again a day later.
        if posted or not message.id.startswith(WARNING):
            await self._tables.sent(message.id, unhurried=True)
        await self.offers.sweep(message.server, message.channel)
        # A secret must not so much as cause an edit.
        heard = reply.status != "refused" or reply.partly_done
        public = heard and any(post.to is None for post in reply.posts)
        if public and (session := await self._open_table(message)):
            self.summaries.follow(session)
            await self.boards.tidy(session)

    async def _open_table(self, message: Message) -> Session | None:
        """The channel's newest battle, if the bot may post there."""
        if self.access.lack(Place.of(message)):
            return None
        try:
            return await self._tables.session(message.server, message.channel)
        except Fault:
            return None

    async def _deliver(self, message: Message, reply: Reply, asker: Asker | None) -> bool:
        """Says whether every public post went out."""
        # A refusal that only its asker sees has no place in the channel's order.
        apart = asker is not None and reply.status == "refused"
        queue = self._queues.turn((message.channel, message.id) if apart else message.channel)
        async with self.boards.expecting(message.channel, reply), queue:
            words = await self._tables.words(message)
            if not self._client.intents.message_content:
                reply = _naming_groups(reply)
            posts = self._for_asker(message, reply, words) if asker else reply.posts
            if asker and asker.has_options and await self._keeps_secrets(message, reply):
                asker = dataclasses.replace(asker, discreet=True)
            posts = tuple([await self._inbox.with_button(message, one, words) for one in posts])
            keyed = {f"{message.id}/{number}": post for number, post in enumerate(posts)}
            here = (None, message.user) if asker else (None,)
            now = {key: keyed.pop(key) for key in list(keyed) if keyed[key].to in here}
            failed = await self._post_all(message, now, words, asker)
        missed = _to_users(failed)
        if keyed or missed:
            # Discord is slow to open DMs, and the channel does not wait for that.
            async with self._dm_queues.turn(message.channel):
                missed |= _to_users(await self._post_all(message, keyed, words, asker))
                unanswered = not asker and not now and message.user in {p.to for p in posts}
                await self._hold(message, missed, words, unanswered=unanswered)
        return all(post.to is not None for post in failed.values())

    async def _post_all(
        self, message: Message, keyed: dict[str, Post], words: Words, asker: Asker | None
    ) -> dict[str, Post]:
        """Gives the posts that no route took."""
        return {
            key: post
            for key, post in keyed.items()
            if not await (self._update if post.update else self._poster.post)(
                message, post, key, words, asker
            )
        }

    async def _update(
        self, message: Message, post: Post, key: str, words: Words, asker: Asker | None
    ) -> bool:
        """The text is always posted. The board is edited if it can be, or left to a newer one."""
        if (session := await self._open_table(message)) is None:
            return await self._poster.post(message, post, key, words, asker)
        await self.summaries.open(session)
        pictured = ToChannel(self._client, Place.of(message)).can_attach and not post.text_board
        if not (
            self.boards.outdated(message.channel) or (pictured and self.boards.in_sight(session))
        ):
            return await self._poster.post(message, post, key, words, asker)
        lasting = tuple(filter(outlasts_turn, post.controls))
        record = replace(post, scene=None, controls=lasting)
        told = await self._poster.post(message, record, key, words, asker)
        if not self.boards.outdated(message.channel):
            passing = tuple(one for one in post.controls if one not in lasting)
            board = replace(post, text="", pings=(), files=(), controls=passing)
            if not await self._redraw(message, board, words):
                await self._poster.post(message, board, f"{key}/board", words, None)
        return told

    async def _redraw(self, message: Message, board: Post, words: Words) -> bool:
        layout = Layout(self._tables, self.forms, message.server, words)
        piece, *more = await layout.pieces(board, Frame(can_attach=True))
        if more or piece.content:
            return False
        return await self.boards.redraw(message.channel, piece, board.stamp)

    async def _hold(
        self, message: Message, missed: dict[str, Post], words: Words, *, unanswered: bool
    ) -> None:
        """After a typed command with no public answer, a button says no more than silence does."""
        if not missed:
            return
        known = await self._inbox.in_use(message.channel)
        for key, post in missed.items():
            await self._inbox.keep(message, post, key)
        own = unanswered and any(post.to == message.user for post in missed.values())
        if (own or not known) and not self.access.lack(Place.of(message)):
            notice = offer(words("discord.inbox.notice"), words)
            await self._poster.post(message, notice, f"{message.id}/inbox", words, None)

    async def show_held(self, message: Message, responder: Responder) -> None:
        """To whoever pressed the button, and only what is theirs."""
        words, asker = await self._tables.words(message), Asker(responder, "")
        try:
            for number, (name, post) in enumerate(await self._inbox.contents(message, words)):
                if (
                    await self._poster.post(message, post, f"{message.id}/{number}", words, asker)
                    and name
                ):
                    await self._tables.release(name)
        except Fault as fault:
            await self.deliver(message, excuse(fault, words, message.channel), asker)

    async def tell_muted(self, message: Message, lack: Lack) -> None:
        """By DM, where the bot may not post."""
        if self._tells(message, "typed"):
            words = await self._tables.words(message)
            text = words("discord.muted.typed", remedy=words(f"discord.muted.{lack}"))
            with suppress(Unreachable):
                post = Post(text=text, to=message.user)
                await self._poster.post(message, post, f"{message.id}/muted", words, None)

    async def tell_unread(self, message: Message, mention: str) -> None:
        if not self.access.lack(Place.of(message)) and self._tells(message, "unread"):
            text = (await self._tables.words(message))("discord.unread_reply", mention=mention)
            await self.deliver(message, Reply(posts=(Post(text=text),)))

    def _tells(self, message: Message, subject: str) -> bool:
        """Each user now and then, and not at every command."""
        key = (message.channel, message.user, subject)
        if key in self._told:
            return False
        self._told[key] = True
        return True

    async def _keeps_secrets(self, message: Message, reply: Reply) -> bool:
        """A GM always does. If it hung on the reply, the post's form would betray a hidden unit."""
        try:
            session = await self._tables.session(message.server, message.channel)
        except Fault:
            return True
        is_gm = session is not None and message.user in session.gms
        return is_gm or any(post.to == message.user for post in reply.posts)

    def _for_asker(self, message: Message, reply: Reply, words: Words) -> tuple[Post, ...]:
        posts = reply.posts
        if reply.status == "refused":
            posts = tuple(replace(post, to=post.to or message.user, pings=()) for post in posts)
        if not posts:
            said = words("discord.skipped" if reply.status != "ok" else "discord.done")
            posts = (Post(text=said, to=message.user),)
        if (lack := self.access.lack(Place.of(message))) and self._tells(message, "answered"):
            text = words("discord.muted.answered", remedy=words(f"discord.muted.{lack}"))
            posts += (Post(text=text, to=message.user),)
        return posts + self._inbox.reminder(message, words)


def _naming_groups(reply: Reply) -> Reply:
    return replace(reply, posts=tuple(replace(p, text=with_groups(p.text)) for p in reply.posts))


def _to_users(keyed: dict[str, Post]) -> dict[str, Post]:
    return {key: post for key, post in keyed.items() if is_snowflake(post.to or "")}
