"""What a handler gives back. It is data: `bot.access.secrecy` routes it, `bot.present` words it."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

from msgspec import Struct, structs

from bot.model.messages import File, Progress, Status, UserId
from bot.model.session import Session
from bot.model.shows import Show
from bot.model.store import Write
from engine.battle import Battle
from engine.board.cell import Cell
from engine.events import Event
from engine.refusal import Code, Refusal
from engine.unit import Unit

Hearers = Literal["table", "sender", "gms", "each"]
"""The widest audience meant. `each` is the channel, and the sender too if they know of more."""


class Note:
    """A locale key and its facts. A fact may itself be a part, or a list of them."""

    def __init__(self, key: str, /, **facts: object) -> None:
        self.key, self.facts = key, facts


Part = Note | Show | Refusal | File | str
"""A line, a board, a control or a file. A `str` is text that exists already, such as a log."""


class Telling(Struct, frozen=True):
    """Parts for one audience."""

    parts: tuple[Part, ...]
    about: tuple[Unit | Cell, ...] = ()
    """What it would give away. If any of that is a secret, the channel does not hear it."""
    to: Hearers = "table"
    figures: bool = False
    """It gives the first unit's HP exactly."""
    cover: Part = ""
    """What the channel hears in its place, if that is kept from it."""
    logged: bool = False
    as_of: Session | None = None
    """The session to word it from, if more has happened since. Its board is then left out."""


class Beat(Struct, frozen=True):
    """Events, and then something told, with the battle as it stood at that moment."""

    battle: Battle
    events: tuple[Event, ...]
    telling: Telling


class Change(Struct, frozen=True):
    """What happened to a battle. It is answered with one board, and undone in one step."""

    before: Session
    events: tuple[Event, ...] = ()
    beats: tuple[Beat, ...] = ()
    undoable: bool = False
    """Its player may take it back, unless it rolls or reveals."""
    rewinds: bool = False
    """It is an undo or redo, which keeps the history itself."""


class Outcome(Struct, frozen=True):
    told: tuple[Telling, ...] = ()
    change: Change | None = None
    session: Session | None = None
    """The next revision, if there is one. A new `id` finishes the channel's last battle."""
    status: Status = "ok"
    code: Code | None = None
    why: Telling | None = None
    """The working, which is kept for `why` if the channel may hear it."""
    if_silent: Part = ""
    """For the channel, if a change gives it nothing else."""
    pings: tuple[UserId, ...] = ()
    speech: str = ""
    """Talk in character, for the log."""
    narration: str = ""
    """The part of what is told that is the GM's narration."""
    batch: bool = False
    """It is of several commands."""
    writes: tuple[Write, ...] = ()
    later: Callable[[Progress], Awaitable["Outcome"]] | None = None
    """Slow work that changes nothing. It runs outside the queue, and its answer is the one sent."""

    def but(self, **fields: Any) -> "Outcome":
        return structs.replace(self, **fields)

    def telling(self, *parts: Part, **how: Any) -> "Outcome":
        return self.but(told=(*self.told, Telling(parts, **how)))


SILENCE = Outcome(status="ignored")


def said(
    *parts: Part,
    about: tuple[Unit | Cell, ...] = (),
    to: Hearers = "table",
    figures: bool = False,
    logged: bool = False,
) -> Outcome:
    return Outcome((Telling(parts, about, to, figures, logged=logged),))


def refused(refusal: Refusal, *, about: tuple[Unit, ...] = (), to: Hearers = "table") -> Outcome:
    return Outcome((Telling((refusal,), about, to),), status="refused", code=refusal.code)
