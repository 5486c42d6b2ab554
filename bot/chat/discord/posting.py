"""Sends one post, by the first route that takes it."""

import dataclasses
import logging

import discord
from cachetools import LRUCache

from bot.chat.discord.access import Access
from bot.chat.discord.boards import Boards
from bot.chat.discord.controls import Forms
from bot.chat.discord.layout import Frame, Layout, Piece
from bot.chat.discord.markup import clip
from bot.chat.discord.places import Place, is_snowflake
from bot.chat.discord.responder import Responder, ToInteraction
from bot.chat.discord.routes import (
    SEND_ERRORS,
    Route,
    ToChannel,
    ToUser,
    describe,
    nonce_of,
)
from bot.model.messages import Message, Post
from bot.table.tables import Tables
from bot.words import Words

log = logging.getLogger(__name__)

_REMEMBERED = 10_000
_REQUEST_LENGTH = 100
_UNKNOWN_CHANNEL = 10003
_MISSING_PERMISSIONS = 50013
_UPLOADS_LIMITED = 400001


@dataclasses.dataclass(frozen=True)
class Asker:
    """Whoever used a slash command or a control, and waits for a response."""

    responder: Responder
    request: str
    """As onlookers are shown it."""
    has_options: bool = False
    discreet: bool = False
    """The request may hold a secret, so it is not shown. Nor is the public post a response,
    since anyone can look up the options behind one."""
    away: bool = False
    """The control is in a DM, and not in the battle's channel."""


class Poster:
    def __init__(
        self, client: discord.Client, tables: Tables, forms: Forms, access: Access, boards: Boards
    ) -> None:
        self._client = client
        self._tables = tables
        self._forms = forms
        self._access = access
        self._boards = boards
        self._hinted: LRUCache[tuple[str, str], bool] = LRUCache(_REMEMBERED)

    async def post(
        self, message: Message, post: Post, key: str, words: Words, asker: Asker | None
    ) -> bool:
        """Says whether a route took it."""
        layout = Layout(self._tables, self._forms, message.server, words)
        caption = _caption(message, asker, words) if asker and post.to is None else ""
        in_channel: list[str] = []
        for route in self._routes(message, post, asker):
            frame = Frame(route.can_attach, caption, footer=route.footer)
            # Public routes end in the same place, so one goes on where another failed.
            sent = in_channel if post.to is None else []
            try:
                await self._send(route, layout, post, frame, message, key, sent)
                return True
            except SEND_ERRORS as error:
                await self._note_failure(route, error, message)
        return False

    def _routes(self, message: Message, post: Post, asker: Asker | None) -> list[Route]:
        """Best first. None of a private post's routes is public."""
        place = Place.of(message)
        if post.to is None:
            channel = ToChannel(self._client, place)
            if asker is None:
                return [channel]
            footer = place.footer if asker.away else ""
            response = ToInteraction(asker.responder, False, footer, discreet=asker.discreet)
            if self._access.lack(place):
                return [response]
            # A follow-up hangs from the first response, which onlookers may not be able to see.
            apart = asker.away or asker.discreet or asker.responder.answered_aside
            return [channel, response] if apart else [response, channel]
        routes: list[Route] = []
        if asker and post.to == message.user:
            footer = place.footer if asker.away else ""
            routes.append(ToInteraction(asker.responder, private=True, footer=footer))
        if is_snowflake(post.to):
            routes.append(ToUser(self._client, int(post.to), place.footer))
        return routes

    async def _send(
        self,
        route: Route,
        layout: Layout,
        post: Post,
        frame: Frame,
        message: Message,
        key: str,
        sent: list[str],
    ) -> None:
        """Leaves out the pages in `sent`, and adds to them.

        If its files are refused, the rest still goes out, with a text board.
        """
        channel = message.channel
        pieces = await layout.pieces(post, self._hinting(frame, layout, post, channel))
        for number, piece in enumerate(pieces):
            # Routes may differ in the page that carries the files and controls.
            if sent[number : number + 1] == [piece.content] and piece == Piece(piece.content):
                continue
            try:
                posted = await route.send(piece, nonce_of(f"{key}/{number}"))
            except discord.HTTPException as error:
                if not (piece.uploads and _files_refused(error)):
                    raise
                plain = frame._replace(can_attach=False)
                if error.code == _MISSING_PERMISSIONS:
                    plain = self._hinting(plain, layout, post, channel)
                for place, page in enumerate(await layout.pieces(post, plain)):
                    if sent[place : place + 1] != [page.content]:
                        await route.send(page, nonce_of(f"{key}/plain/{place}"))
                return
            sent[number:] = [piece.content]
            # A public post with a footer went to a DM, for want of the channel.
            if posted and piece is pieces[-1] and (post.to or not frame.footer):
                self._boards.note(message, post, piece, posted)

    def _hinting(self, frame: Frame, layout: Layout, post: Post, channel: str) -> Frame:
        needs_files = post.files or (post.scene and not post.text_board)
        # Counted apart for a private post, or the channel's missing hint would tell of it.
        if needs_files and not frame.can_attach and self._first(f"attach {post.to}", channel):
            return frame._replace(hint=layout.words("discord.no_attach"))
        return frame

    async def _note_failure(self, route: Route, error: Exception, message: Message) -> None:
        facts = {"channel": message.channel, "route": type(route).__name__}
        log.warning("A post was not delivered: %s", describe(error), extra=facts)
        if isinstance(route, ToChannel) and getattr(error, "code", 0) == _UNKNOWN_CHANNEL:
            await self._tables.channel_deleted(message.channel)

    def _first(self, hint: str, channel: str) -> bool:
        first = (hint, channel) not in self._hinted
        self._hinted[hint, channel] = True
        return first


def _files_refused(error: discord.HTTPException) -> bool:
    """Too large, caught by a content filter, or not allowed here."""
    return error.status in (400, 413) or error.code in (_MISSING_PERMISSIONS, _UPLOADS_LIMITED)


def _caption(message: Message, asker: Asker, words: Words) -> str:
    if asker.discreet or not asker.request:
        return words("discord.caption_plain", user=message.user_name)
    request = clip(asker.request, _REQUEST_LENGTH)
    return words("discord.caption", user=message.user_name, request=request)
