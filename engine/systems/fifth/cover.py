"""Half cover, from a unit or a low obstacle on the line."""

from collections.abc import Sequence
from itertools import product

from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.sight import sight_between
from engine.space import cells_of, level_of
from engine.systems.fifth.conditions import blindness
from engine.unit import Unit

COVER = 2
_LOW = ("low", "fence")
_LINES_TRIED = 32


def covered(battle: Battle, origin: Sequence[Cell], level: int, target: Unit) -> bool:
    """Whether every line from the origin is crossed. A line that runs overhead is not."""
    board, own = battle.board, cells_of(battle, target)
    pairs = sorted(product(origin, own), key=lambda pair: board.grid.distance(*pair))
    if board.grid.distance(*pairs[0]) <= 1:
        return False
    top, ends = max(level, level_of(battle, target)), {*origin, *own}
    tall = (other for other in battle.standing if level_of(battle, other) + other.width > top)
    bodies = {cell for other in tall for cell in cells_of(battle, other)}

    def screens(cell: Cell) -> bool:
        if cell in ends or cell not in board:
            return False
        return cell in bodies or (board.terrain(cell).look in _LOW and board.tier(cell) >= top)

    lines = (line for pair in pairs[:_LINES_TRIED] for line in board.grid.lines(*pair))
    return all(any(map(screens, line)) for line in lines)


def covered_from(battle: Battle, attacker: Unit, target: Unit) -> bool:
    return covered(battle, cells_of(battle, attacker), level_of(battle, attacker), target)


def watchers_of(battle: Battle, unit: Unit) -> list[Unit]:
    """The enemies that see it clearly, from whom it cannot hide."""
    bare = unit.changed(stance=type(unit.stance)())
    return [
        enemy
        for enemy in battle.enemies(unit)
        if not enemy.hidden
        and blindness(battle, enemy, bare) is None
        and sight_between(battle, enemy, unit).clear
        and not covered_from(battle, enemy, unit)
    ]
