"""What the battle's goals ask of one unit."""

from engine.ai.footwork import farthest
from engine.board.cell import Cell
from engine.goals import goals_against, goals_of
from engine.space import aboard
from engine.unit import Unit
from engine.views import View


def cells_to_take(view: View, unit: Unit, *, bases: bool = True) -> list[Cell]:
    """Those that its side must stand on or hold."""
    goals = goals_of(view, unit.team)
    cells = [goal.capture for goal in goals if goal.capture is not None]
    if bases and unit.team and any(goal.bases for goal in goals):
        cells += [b.at for b in view.bases if not (b.team and view.allied(b.team, unit.team))]
    return cells


def errands(view: View, unit: Unit, *, bases: bool = True) -> list[Cell]:
    """The cells to which it is its side's nearest. The others keep the enemy busy."""
    cells, distance = cells_to_take(view, unit, bases=bases), view.board.grid.distance
    side = [unit, *view.allies(unit)] if cells else []
    free = [u for u in side if u.move != 0 and not (u.immobile or u.seats or aboard(view, u))]

    def nearest(cell: Cell) -> Unit | None:
        return min(free, key=lambda other: (distance(other.at, cell), other.id), default=None)

    return [cell for cell in cells if nearest(cell) is unit]


def leaders(view: View, unit: Unit) -> list[Unit]:
    """The enemies whose fall wins the battle."""
    wanted = {goal.defeat for goal in goals_of(view, unit.team)}
    return [enemy for enemy in view.enemies(unit) if enemy.id in wanted] if wanted else []


def runners(view: View, unit: Unit) -> list[Unit]:
    """For each cell on which the enemy would win, the enemy that is nearest to it."""
    found, distance = [], view.board.grid.distance
    for goal in goals_against(view, unit.team):
        side = [e for e in view.enemies(unit) if e.team and view.allied(e.team, goal.team)]
        if side and (cell := goal.capture) is not None:
            found.append(min((distance(enemy.at, cell), enemy.id) for enemy in side)[1])
    return [view.by_id[runner] for runner in found]


def posts(view: View, unit: Unit) -> list[Cell]:
    """The cells on which the enemy would win, and which it may reach in its next turn."""
    distance = view.board.grid.distance
    return [
        cell
        for goal in goals_against(view, unit.team)
        if (cell := goal.capture) is not None
        and any(
            distance(enemy.at, cell) <= farthest(view, enemy)
            for enemy in view.enemies(unit)
            if enemy.team and view.allied(enemy.team, goal.team)
        )
    ]


def holding_out(view: View, unit: Unit) -> bool:
    """Time is on its side, so it has no need to seek a fight."""
    return any(goal.survive is not None for goal in goals_of(view, unit.team))


def pressed(view: View, unit: Unit) -> bool:
    """The enemy can win without a fight, so it cannot afford to wait for one."""
    return any(goal.defeat is None for goal in goals_against(view, unit.team))
