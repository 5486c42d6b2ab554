"""Ability scores, and saving throws as sheets store them."""

from typing import NamedTuple, cast, get_args

from engine.terms import Ability
from engine.unit import Unit

ABILITIES: tuple[Ability, ...] = get_args(Ability)
_AVERAGE = 10


class Save(NamedTuple):
    ability: Ability
    dc: int
    half: bool = False


def save_of(text: str) -> Save:
    """Reads `dex 15 half`, as sheets store it."""
    ability, dc, *rest = text.split()
    return Save(cast(Ability, ability), int(dc), "half" in rest)


def score(unit: Unit, ability: Ability) -> int:
    return unit.abilities.get(ability, _AVERAGE)


def modifier(unit: Unit, ability: Ability) -> int:
    return (score(unit, ability) - _AVERAGE) // 2


def proficiency(level: int) -> int:
    return 2 + (max(1, level) - 1) // 4
