"""Who is in an area."""

from collections.abc import Iterable

from engine.battle import Battle
from engine.board.cell import Cell
from engine.space import cells_of
from engine.unit import Unit


def caught(battle: Battle, cells: Iterable[Cell]) -> list[Unit]:
    """The units with any part in these cells, standing or down and at any height."""
    area = set(cells)
    return [unit for unit in battle.units if not area.isdisjoint(cells_of(battle, unit))]
