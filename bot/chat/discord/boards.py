"""One board a turn: which message holds it, whether it is still in sight, and putting it away.

Only pictures and controls are ever edited. What was said stays as it was posted.
"""

import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache

from bot.access.stamps import is_past
from bot.chat.discord import controls
from bot.chat.discord.chores import Chores
from bot.chat.discord.layout import Piece
from bot.chat.discord.routes import SEND_ERRORS, Posted, describe
from bot.model.messages import Button, Message, Post, Reply
from bot.model.session import Session

log = logging.getLogger(__name__)

IN_SIGHT = 8
"""So many short messages push a board off a phone's screen."""
_LINES_A_MESSAGE, _LINE_LENGTH = 3, 40
_REMEMBERED = 10_000
_OPEN = 10
"""Messages in a channel whose controls are remembered."""
_ANSWERS = ("yes", "no", "choose")


@dataclass
class _Shown:
    """A message whose controls lapse with its turn."""

    posted: Posted
    stamp: str
    rows: list[controls.Row] | None
    """None if it was posted before a restart."""
    follows_play: bool = False
    """It has a picture that nobody asked for in particular, under some text."""


@dataclass
class _Channel:
    board: _Shown | None = None
    latest: int = 0
    """The id of the last board, even of a turn that is over."""
    below: int = 0
    """How far later messages have pushed it up."""
    others: list[_Shown] = field(default_factory=list)
    lapsed: list[tuple[_Shown, bool]] = field(default_factory=list)
    """To be put away, each with whether it loses its picture."""


class Boards:
    def __init__(self, client: discord.Client) -> None:
        self.chores = Chores()
        self._client = client
        self._channels: LRUCache[str, _Channel] = LRUCache(_REMEMBERED)
        self._coming: Counter[str] = Counter()

    @asynccontextmanager
    async def expecting(self, channel: str, reply: Reply) -> AsyncIterator[None]:
        """For as long as the reply is on its way."""
        updates = sum(post.update for post in reply.posts)
        self._coming[channel] += updates
        try:
            yield
        finally:
            self._coming[channel] -= updates
            if not self._coming[channel]:
                del self._coming[channel]

    def outdated(self, channel: str) -> bool:
        """A newer board waits behind the one that is being delivered."""
        return self._coming[channel] > 1

    def latest(self, channel: str) -> tuple[int, str]:
        """The last board's id, and its stamp until it is put away."""
        known = self._channels.get(channel) or _Channel()
        return known.latest, known.board.stamp if known.board else ""

    def recall(self, channel: str, board: int, stamp: str) -> None:
        """After a restart, when there is no telling how much has been said below it."""
        known = self._channels.setdefault(channel, _Channel())
        if board and not known.latest:
            known.latest, known.below = board, IN_SIGHT
            if stamp:
                known.board = _Shown(Posted.at(self._client, int(channel), board), stamp, None)

    def heard(self, message: discord.Message) -> None:
        known = self._channels.get(str(message.channel.id))
        if known and message.id > known.latest and not message.flags.ephemeral:
            lines = message.content.count("\n") + len(message.content) // _LINE_LENGTH
            tall = message.attachments or message.stickers or message.embeds
            known.below += IN_SIGHT if tall else 1 + lines // _LINES_A_MESSAGE

    def in_sight(self, session: Session) -> bool:
        """This turn has a board, and it is near the bottom."""
        known = self._channels.get(session.channel)
        if known is None or known.board is None:
            return False
        return known.below < IN_SIGHT and not is_past(known.board.stamp, session)

    async def redraw(self, channel: str, piece: Piece, stamp: str) -> bool:
        """Says whether the board now has the piece's picture and controls."""
        known = self._channels.get(channel)
        if known is None or (board := known.board) is None:
            return False
        try:
            with piece.files() as files, controls.view_of(piece.rows) as view:
                await board.posted.edit(attachments=files, view=view)
        except SEND_ERRORS as error:
            log.warning("A board could not be edited: %s", describe(error))
            if isinstance(error, discord.NotFound):
                known.board = None
            return False
        board.stamp, board.rows = stamp, piece.rows
        return True

    def note(self, message: Message, post: Post, piece: Piece, posted: Posted) -> None:
        """Of a post's last message, which holds its picture and controls."""
        if not post.stamp:
            return
        known = self._channels.setdefault(message.channel, _Channel())
        shown = _Shown(posted, post.stamp, piece.rows)
        if post.to is None and _is_board(post):
            if known.board:
                known.lapsed.append((known.board, post.update))
            shown.follows_play = post.update and bool(piece.content) and not post.files
            known.board, known.latest = shown, posted.id
            # A text board is not edited, and an edit would drop other files.
            known.below = 0 if len(piece.uploads) == 1 and not post.files else IN_SIGHT
        elif piece.rows and (post.scene or message.text.startswith("menu") or _asks(post)):
            known.others = [*known.others, shown][-_OPEN:]

    async def tidy(self, session: Session) -> None:
        """Disables the controls that have lapsed, and leaves a turn only its newest picture."""
        if (known := self._channels.get(session.channel)) is None:
            return
        lapsed, known.lapsed = known.lapsed, []
        if known.board and is_past(known.board.stamp, session):
            lapsed.append((known.board, False))
            known.board = None
        lapsed += [(one, False) for one in known.others if is_past(one.stamp, session)]
        known.others = [one for one in known.others if not is_past(one.stamp, session)]
        for shown, replaced in lapsed:
            bare = replaced and shown.follows_play and not is_past(shown.stamp, session)
            if bare or shown.rows != []:
                await self.chores.soon(shown.posted.id, partial(_put_away, shown, bare))


def _is_board(post: Post) -> bool:
    """One to play from, unlike the picture of a range or of targets."""
    buttons = any(isinstance(control, Button) for control in post.controls)
    return post.scene is not None and (post.update or buttons)


def _asks(post: Post) -> bool:
    return any(controls.verb_of(control) in _ANSWERS for control in post.controls)


async def _put_away(shown: _Shown, bare: bool) -> None:
    """Controls that are no longer known cannot be greyed out, and are removed."""
    changes: dict[str, Any] = {"attachments": []} if bare else {}
    with controls.view_of(controls.disabled(shown.rows or [])) as view:
        await shown.posted.edit(view=view, **changes)
