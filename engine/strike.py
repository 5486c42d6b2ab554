"""One attack on one target, worked out but not yet rolled."""

from typing import Literal

from engine.unit import Record, UnitId, Weapon

Arc = Literal["front", "flank", "rear"]


class Term(Record, frozen=True, kw_only=True):
    """One line of arithmetic. The locale key `term.<name>` words it."""

    name: str
    value: int
    op: Literal["base", "add", "percent", "cap"] = "add"
    """`percent` keeps that share, rounding down; `cap` is a limit that was reached."""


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
