"""One attack on one target, worked out but not yet rolled."""

from typing import Literal

from engine.terms import Element
from engine.unit import Record, UnitId, Weapon

Arc = Literal["front", "flank", "rear"]


class Term(Record, frozen=True, kw_only=True):
    """One line of arithmetic. The locale key `term.<name>` words it."""

    name: str
    value: int
    op: Literal["base", "add", "percent", "cap"] = "add"
    """`percent` keeps that share, rounding down; `cap` is a limit that was reached."""


class Odds(Record, frozen=True, kw_only=True):
    """All that bears on a roll of a D20. Each source is named as a term is."""

    terms: tuple[Term, ...] = ()
    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    dice: tuple[tuple[str, str], ...] = ()
    """Each source of added dice, with the dice."""
    fails: str = ""
    """Why it fails with no roll."""

    @property
    def edge(self) -> int:
        """1 with advantage, -1 with disadvantage, and 0 with both or neither."""
        return bool(self.advantage) - bool(self.disadvantage)

    def __add__(self, other: "Odds") -> "Odds":
        return Odds(
            terms=self.terms + other.terms,
            advantage=self.advantage + other.advantage,
            disadvantage=self.disadvantage + other.disadvantage,
            dice=self.dice + other.dice,
            fails=self.fails or other.fails,
        )


class Throw(Record, frozen=True, kw_only=True):
    """A D20 as it fell. Added dice have become terms of its odds."""

    odds: Odds
    faces: tuple[int, ...] = ()
    kept: int = 0
    total: int = 0


class Dealt(Record, frozen=True, kw_only=True):
    """One type of damage in a blow, as it was rolled. Its terms apply in order."""

    value: int
    shown: str
    element: Element | None = None
    terms: tuple[Term, ...] = ()


class Strike(Record, frozen=True, kw_only=True):
    attacker: UnitId
    target: UnitId
    weapon: Weapon
    distance: int
    arc: Arc = "front"
    free: bool = False
    rating: int = 0
    """The number to roll under, the bonus to a D20, or the strength of troops."""
    terms: tuple[Term, ...] = ()
    defence: int | None = None
    """What the target defends with. None: it may not."""
    damage_terms: tuple[Term, ...] = ()
    """Applied in order to the damage dice."""
    chance: int | None = None
    """Percent to hit, before any defence roll. None where no die decides it."""
    odds: Odds | None = None
    """Of the attack roll or, for a weapon with a `save`, of the target's save."""
    cover: bool = False
    critical: bool = False
    """Any hit will be critical or, once it is settled, it was."""
    throw: Throw | None = None
    rolled: tuple[Dealt, ...] | None = None
    """Damage that was rolled once for all its targets."""


def total(terms: tuple[Term, ...], value: int = 0) -> int:
    """Percentages that follow one another are rounded down once, together."""
    scale = 1
    for term in terms:
        if term.op == "percent":
            value, scale = value * term.value, scale * 100
        elif term.op == "add":
            value, scale = value // scale + term.value, 1
        else:
            value, scale = term.value, 1
    return value // scale
