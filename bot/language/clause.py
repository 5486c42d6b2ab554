"""A verb and its slots: what both grammars make of text, before the board gives it meaning."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.language.modifiers import Modifiers
from engine.board.cell import Cell
from engine.unit import Effect, UnitId


class Heading(NamedTuple):
    """`compass` and `screen` name a direction, and `body` degrees clockwise from the facing."""

    frame: Literal["compass", "screen", "body", "vague"]
    value: str


@dataclass(slots=True)
class Leg:
    heading: Heading | None = None
    length: str | None = None
    """Such as `2sq` or `10ft`."""


class Referent(NamedTuple):
    """One unit, out of those that the words fit."""

    ids: tuple[UnitId, ...]
    role: str = ""


@dataclass(slots=True)
class Clause:
    verb: str = ""
    cells: list[Cell] = field(default_factory=list)
    """Several are alternatives."""
    via: list[Cell] = field(default_factory=list)
    legs: list[Leg] = field(default_factory=list)
    units: list[Referent] = field(default_factory=list)
    weapons: tuple[str, ...] = ()
    """Names of the actor's weapons. Several are alternatives."""
    number: int | None = None
    text: str = ""
    effect: Effect | None = None
    modifiers: Modifiers | None = None
    marks: tuple[str, ...] = ()
    """Such as `bonus`, `advantage`, `twice` or `+1D4`."""
    told_at: tuple[int, ...] = ()
    """Where its words start in the message."""

    def modify(self, more: Modifiers) -> None:
        self.modifiers = more.plus(self.modifiers or Modifiers())
