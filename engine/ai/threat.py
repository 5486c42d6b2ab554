"""脅威圏: where enemies could attack a unit on their next turns."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from engine.ai.arms import Arm, Blow, area_reaches, arms_of, blow_from, can_attack, cells_in_reach
from engine.ai.footwork import Footwork, Stride, farthest
from engine.board.cell import Cell
from engine.combat.arcs import arc_of, astride
from engine.guidance import on_its_next_turn
from engine.space import body_of, cells_of, fits, footing, party_of
from engine.turns.deeds import deed_rule
from engine.turns.order import takes_turns
from engine.unit import Unit
from engine.views import View, without_units

_STANDS_TRIED = 200
"""More than a move of 6 has on open ground. Only a far longer one is sampled."""
_POSTS = 8


class Menace:
    """What one enemy can do with a whole turn, by the ruleset's own legal actions."""

    def __init__(self, view: View, enemy: Unit, *, thorough: bool = False) -> None:
        """Unless it is `thorough`, a walk and a run together are tried only toward the victim."""
        self.enemy = enemy
        self._view, self._thorough = view, thorough
        self._arms = [*arms_of(view, enemy), *area_reaches(view, enemy)]
        self._farthest = farthest(view, enemy)
        self._posts: list[tuple[Stride, Cell, Arm]] = []

    @cached_property
    def _footwork(self) -> Footwork:
        view = on_its_next_turn(self._view, self.enemy)
        return Footwork(view, view.by_id[self.enemy.id])

    def blows(self, victim: Unit) -> Iterator[tuple[Arm, Blow]]:
        """For each weapon, a blow from behind or from out of reach where it has one."""
        return ((arm, blow) for arm in self._arms if (blow := self._best(victim, arm)))

    def reaches(self, victim: Unit) -> bool:
        for arm in self._arms:
            for stride, cell in self._stands(victim, arm):
                if blow_from(stride, cell, victim, arm):
                    self._posts += [(stride, cell, arm)] * arm.ranged
                    return True
        return False

    def reaches_as_before(self, victim: Unit) -> bool:
        """A quick first try, since a post that commands one cell tends to command the next."""
        return any(
            cell != victim.at and blow_from(stride, cell, victim, arm)
            for stride, cell, arm in self._posts[: -_POSTS - 1 : -1]
        )

    def _best(self, victim: Unit, arm: Arm) -> Blow | None:
        best = None
        for stride, cell in self._stands(victim, arm):
            favoured = self._favours(victim, arm, cell) and not stride.provokes(cell)
            if favoured or best is None:
                blow = blow_from(stride, cell, victim, arm)
                if blow and favoured:
                    return blow
                best = best or blow
        return best

    def _favours(self, victim: Unit, arm: Arm, cell: Cell) -> bool:
        view = self._view
        if view.options.facing:
            return arc_of(view, victim, self.enemy.changed(at=cell)) == "rear"
        return not arm.ranged or view.board.grid.distance(cell, victim.at) > 1

    def _stands(self, victim: Unit, arm: Arm) -> Iterator[tuple[Stride, Cell]]:
        view, enemy, deed = self._view, self.enemy, deed_rule(self._view, arm.verb)
        beyond = view.board.grid.distance(enemy.at, victim.at) - arm.reach - victim.width
        if beyond >= astride(view, enemy).width + self._farthest * deed.after_moving:
            return
        if not can_attack(view, enemy, victim):
            return
        footwork, toward = self._footwork, None if self._thorough else victim.at
        for stride in footwork.strides(toward, deed.ap) if deed.after_moving else [footwork.still]:
            every = 1 + len(stride.stops) // _STANDS_TRIED
            cells = islice(cells_in_reach(stride, victim, arm), 0, None, every)
            yield from ((stride, cell) for cell in cells)


class Threat:
    """The unit is lifted off the board first: the cell that it leaves no longer stops anyone."""

    def __init__(self, view: View, unit: Unit, *, thorough: bool = False) -> None:
        self.view = without_units(view, {m.id for m in party_of(view, body_of(view, unit))})
        self.unit = astride(view, unit).changed(riding=None)
        enemies = [enemy for enemy in self.view.enemies(unit) if takes_turns(view, enemy)]
        enemies.sort(key=lambda enemy: view.board.grid.distance(enemy.at, unit.at))
        self.menaces = [Menace(self.view, enemy, thorough=thorough) for enemy in enemies]
        self._likeliest = list(self.menaces)

    def covers(self, cell: Cell) -> bool:
        victim = self.unit.changed(at=cell)
        if any(menace.reaches_as_before(victim) for menace in self._likeliest):
            return True
        for menace in self._likeliest:
            if menace.reaches(victim):
                # Whoever covers one cell tends to cover the next.
                self._likeliest.sort(key=lambda other: other is not menace)
                return True
        return False


def threat_zone(view: View, unit: Unit, stop: Callable[[], bool] = lambda: False) -> list[Cell]:
    """The cells on which the unit could stand and be attacked, nearest first, until `stop`."""
    threat, board, passages = Threat(view, unit, thorough=True), view.board, footing(unit)
    taken = {cell for menace in threat.menaces for cell in cells_of(view, menace.enemy)}
    zone = []
    for cell in sorted(board, key=lambda cell: board.grid.distance(cell, unit.at)):
        if stop():
            break
        room = cell not in taken and fits(board, cells_of(view, threat.unit, cell), passages)
        zone += [cell] if room and threat.covers(cell) else []
    return zone
