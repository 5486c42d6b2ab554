"""Turn economies: how much a unit may do and move in a turn."""

from typing import ClassVar

from msgspec.structs import replace

from engine.actions import Gait
from engine.battle import Battle, Turn
from engine.movement.ground import STEP
from engine.movement.reach import Allowance, Route
from engine.movement.speed import speed
from engine.unit import Unit


class Economy:
    """One action, as one AP, and a walk of the unit's move."""

    by_team: ClassVar[bool] = False
    sprints: ClassVar[bool] = False
    """A run is a straight dash that leaves the unit running."""

    def ap(self, unit: Unit) -> int:
        return max(0, 1 + unit.bonus("ap"))

    def allowance(self, battle: Battle, unit: Unit, turn: Turn, gait: Gait) -> Allowance:
        cells = speed(battle, unit, 0 if gait == "step" else turn.bonus)
        may_shift = not turn.shifted and gait != "run"
        if gait == "step":
            return Allowance(0 if cells == 0 else None, "one_cell", may_shift=may_shift)
        budget = None if cells is None else cells * STEP * (2 if gait == "run" else 1)
        shape = "straight" if gait == "run" and self.sprints else "any"
        return Allowance(budget, shape, may_shift=may_shift)  # type: ignore[arg-type]

    def after_move(self, turn: Turn, gait: Gait, route: Route) -> Turn:
        bonus = turn.bonus if gait == "step" else 0
        return replace(turn, bonus=bonus, shifted=turn.shifted or route.shift)


class ActionPoints(Economy):
    sprints = True

    def ap(self, unit: Unit) -> int:
        return max(0, unit.stat("ap"))


class Pool(Economy):
    """Movement is spent in any number of walks, and each run adds the unit's move again."""

    def allowance(self, battle: Battle, unit: Unit, turn: Turn, gait: Gait) -> Allowance:
        cells = speed(battle, unit, turn.bonus)
        if cells is None or gait == "step":
            return super().allowance(battle, unit, turn, gait)
        shares = 1 + turn.deeds.count("run") + (gait == "run")
        return Allowance(max(0, cells * STEP * shares - turn.spent), parity=turn.diagonals)

    def after_move(self, turn: Turn, gait: Gait, route: Route) -> Turn:
        return replace(turn, spent=turn.spent + route.cost, diagonals=route.parity)


class Phases(Economy):
    by_team = True


_ECONOMIES = {"action_points": ActionPoints(), "pool": Pool(), "phases": Phases()}


def economy_of(battle: Battle) -> Economy:
    return _ECONOMIES[battle.rules.economy]
