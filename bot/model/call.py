"""What a command is given, and what is saved and sent once it has been presented."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from bot.model.messages import Message, Progress, Reply
from bot.model.session import Server, Session
from bot.model.store import Archive, Asked, Write
from bot.words import Lang, Words, words_for
from engine.battle import Battle
from engine.dice.rolling import Dice
from engine.events import Event
from engine.refusal import Refusal

CLOCK = "(clock)"
"""The user who sends the addressed message `tick` when a session falls due."""


@dataclass(frozen=True)
class Call:
    message: Message
    open_session: Session | None
    """The channel's battle, unless there is none or it is finished."""
    arrived: Session | None
    """The same when the message arrived, before it waited in the table's queue."""
    archive: Archive
    dice: Dice
    now: float
    server: Server
    default_lang: Lang = "ja"
    default_prefix: str = "!"
    mention: str = ""
    """How to address the bot, where the platform shows it no other text."""
    asked: Asked | None = None
    """The question that awaits the sender in this channel, about replacing something stored."""
    confirmed: bool = False
    """They have said yes to it, and this is their command again."""
    args: str = ""
    """The text after the command's name."""
    line: str = ""
    """The text after the prefix."""

    @property
    def session(self) -> Session:
        if self.open_session is None:
            raise Refusal("no_battle", "no_battle", prefix=self.prefix)
        return self.open_session

    @property
    def battle(self) -> Battle:
        """With its secrets. Anything for the channel is made from a view of it."""
        return self.session.battle

    @property
    def user(self) -> str:
        return self.message.user

    @property
    def is_gm(self) -> bool:
        return self.open_session is not None and self.user in self.open_session.gms

    @property
    def prefix(self) -> str:
        """What help and prompts put before a command's name."""
        return "/" if self.mention else self.typed_prefix

    @property
    def typed_prefix(self) -> str:
        return self.server.prefix or self.default_prefix

    @property
    def words(self) -> Words:
        if self.open_session is not None:
            return self.open_session.words
        return words_for(self.server.lang or self.message.lang or self.default_lang)


Completer = Callable[[Call], Awaitable[list[str]]]


@dataclass(frozen=True)
class Result:
    """The table saves all of this in one transaction, and only then replies."""

    reply: Reply
    session: Session | None = None
    """The next revision, if there is one. A new `id` finishes the channel's last battle."""
    events: tuple[Event, ...] = ()
    said: str = ""
    narration: str = ""
    log: str = ""
    secret_log: str = ""
    writes: tuple[Write, ...] = ()
    later: Callable[[Progress], Awaitable[Reply]] | None = None
    """Slow work that changes nothing. It runs outside the queue, and its reply is the one sent."""

    def replying(self, **fields: Any) -> "Result":
        """With these fields of its reply changed."""
        return replace(self, reply=structs.replace(self.reply, **fields))

    def reporting(self, **data: Any) -> "Result":
        """With more of the reply's data for programs."""
        return self.replying(data=self.reply.data | data)
