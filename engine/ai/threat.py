"""脅威圏: where enemies could attack a unit on their next turns."""

from collections.abc import Iterator
from functools import cached_property

from engine.ai.arms import Arm, Blow, arms_of, blow_from, can_attack, cells_in_reach
from engine.ai.footwork import Footwork, Stride
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.arcs import arc_of
from engine.guidance import on_its_next_turn
from engine.space import body_of, cells_of, fits, footing, party_of
from engine.turns.deeds import deed_rule
from engine.turns.order import takes_turns
from engine.unit import Unit
from engine.views import without_units


class Menace:
    """What one enemy can do with a whole turn, by the ruleset's own legal actions."""

    def __init__(self, view: Battle, enemy: Unit) -> None:
        self.enemy = enemy
        self._view = view
        self._arms = arms_of(view, enemy)

    @cached_property
    def _footwork(self) -> Footwork:
        view = on_its_next_turn(self._view, self.enemy)
        return Footwork(view, view.by_id[self.enemy.id])

    def blows(self, victim: Unit) -> Iterator[Blow]:
        """For each weapon, the blow from behind where it has one, or else its easiest."""
        if can_attack(self._view, self.enemy, victim):
            yield from filter(None, (self._best(victim, arm) for arm in self._arms))

    def reaches(self, victim: Unit) -> bool:
        able = can_attack(self._view, self.enemy, victim)
        return able and any(
            blow_from(stride, cell, victim, arm)
            for arm in self._arms
            for stride, cell in self._stands(victim, arm)
        )

    def _best(self, victim: Unit, arm: Arm) -> Blow | None:
        view, best = self._view, None
        for stride, cell in self._stands(victim, arm):
            behind = arc_of(view, victim, self.enemy.changed(at=cell)) == "rear"
            if behind or best is None:
                blow = blow_from(stride, cell, victim, arm)
                if blow and (behind or not view.options.facing):
                    return blow
                best = best or blow
        return best

    def _stands(self, victim: Unit, arm: Arm) -> Iterator[tuple[Stride, Cell]]:
        view, footwork, deed = self._view, self._footwork, deed_rule(self._view, arm.verb)
        beyond = view.board.grid.distance(self.enemy.at, victim.at) - arm.reach - victim.width
        if beyond >= self.enemy.width + (footwork.farthest if deed.after_moving else 0):
            return
        for stride in (
            footwork.strides(victim.at, deed.ap) if deed.after_moving else [footwork.still]
        ):
            yield from ((stride, cell) for cell in cells_in_reach(stride, victim, arm))


class Threat:
    """The unit is lifted off the board first: the cell that it leaves no longer stops anyone."""

    def __init__(self, view: Battle, unit: Unit) -> None:
        self.view = without_units(view, {m.id for m in party_of(view, body_of(view, unit))})
        self.unit = unit.changed(riding=None)
        enemies = [enemy for enemy in self.view.enemies(unit) if takes_turns(view, enemy)]
        enemies.sort(key=lambda enemy: view.board.grid.distance(enemy.at, unit.at))
        self.menaces = [Menace(self.view, enemy) for enemy in enemies]

    def covers(self, cell: Cell) -> bool:
        victim = self.unit.changed(at=cell)
        return any(menace.reaches(victim) for menace in self.menaces)


def threat_zone(view: Battle, unit: Unit) -> list[Cell]:
    """Every cell on which the unit could stand and be attacked before its next turn."""
    threat, board, passages = Threat(view, unit), view.board, footing(unit)
    covered = {cell for menace in threat.menaces for cell in cells_of(view, menace.enemy)}
    zone = []
    for cell in board:
        if cell not in covered and fits(board, cells_of(view, unit, cell), passages):
            zone += [cell] if threat.covers(cell) else []
    return zone
