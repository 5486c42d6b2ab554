"""Turn economies: who goes when, and how much a unit may do and move in a turn."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from typing import ClassVar, Self

from msgspec.structs import replace

from engine.actions import Gait
from engine.bases import capture_base
from engine.battle import Battle, Turn
from engine.combat.harm import heal
from engine.combat.modifiers import turns_without_air
from engine.events import (
    Breathless,
    InitiativeRolled,
)
from engine.movement.reach import Allowance, Route
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.play import Play
from engine.refusal import Refusal
from engine.systems.protocol.phrase import Phrase
from engine.unit import Effect, Unit, UnitId
from engine.views import public_view

Rank = Callable[[UnitId], tuple[float, ...]]
"""A sort key for the order of turns."""

_DIE = 100
_MIDDLE = (_DIE + 1) / 2
"""Stands for the die that a visible unit does not roll against a hidden one."""


class Economy:
    """One action, as one AP, and a walk of the unit's move."""

    wording: ClassVar[str] = ""
    """Locale entries `under.<wording>.<key>` take the place of `<key>` in its battles."""
    by_team: bool = False
    """A team's turns are open together, and are taken in any order."""
    moves_first: ClassVar[bool] = False
    """No movement is left once a unit has done anything."""
    counts_ap: ClassVar[bool] = False
    """AP are a figure of the unit's own, which players count."""
    sprints: ClassVar[bool] = False
    """A run is a straight dash that leaves the unit running."""
    reacts_by_round: ClassVar[bool] = True
    """Reactions come back as a round begins. If not, `come_round` gives each back."""
    pays_for_height: ClassVar[bool] = False
    """Flying takes a flying speed, and rising, sinking and diving take movement."""
    side_die: ClassVar[int] = _DIE
    """What a team rolls for its initiative, with no modifier."""

    def in_sides(self) -> Self:
        """The same turns, taken a team at a time."""
        sided = copy(self)
        sided.by_team = True
        return sided

    def roll_initiative(self, play: Play) -> None:
        """Rolls for those who have none, then breaks every tie."""
        for unit in play.battle.units:
            if unit.initiative is None:
                roll = play.dice.roll(_DIE, secret=unit.hidden)
                play.update(unit.id, initiative=roll)
                play.emit(InitiativeRolled(unit.id, roll))
        # A tie with a hidden unit is itself a secret, so only that one rolls for it.
        while tied := _tied(public_view(play.battle).units) or [
            unit for unit in _tied(play.battle.units) if unit.hidden
        ]:
            for unit in tied:
                roll = play.dice.roll(_DIE, secret=unit.hidden)
                play.update(unit.id, tiebreak=(*unit.tiebreak, roll))

    def rank(self, battle: Battle) -> Rank:
        sign = -1 if battle.options.initiative_order == "high" else 1
        return lambda unit: (
            *(sign * roll for roll in (*rolls_of(battle.by_id[unit]), _MIDDLE)),
            unit,
        )

    def come_round(self, play: Play, unit: Unit) -> None:
        """What befalls a unit as its place in the order comes, though it is down."""

    def end_turn(self, play: Play, unit: Unit) -> None:
        """What befalls a unit as its turn ends or passes it by, before its effects run down."""

    def objection(self, battle: Battle, unit: Unit, turn: Turn, deed: str) -> Refusal | None:
        """Why it may not take one of the ruleset's deeds, beyond what their table says."""
        return None

    def reaction_objection(self, battle: Battle, unit: Unit) -> Refusal | None:
        """Why it may not act out of turn."""
        return Refusal("cannot", "not_in_ruleset", deed="reaction", ruleset=battle.rules.name)

    def reacted(self, play: Play, unit: Unit) -> None:
        """It has acted out of turn."""

    def ap_gained(self, effect: Effect) -> int:
        """What an effect adds at once to the turn in which its bearer gains it."""
        return 0

    def attacks_left(self, battle: Battle, unit: Unit) -> int:
        """Of an action of several attacks that it has begun."""
        return 0

    def cost_to_stand(self, battle: Battle, unit: Unit) -> int | None:
        """In half steps of movement. None: it cannot."""
        return 0

    def begin_turn(self, play: Play, unit: Unit) -> None:
        """What befalls a unit as its turn begins, but not as a delayed one is taken up."""
        battle = play.battle
        if lack := turns_without_air(battle, unit):
            play.emit(Breathless(unit.id, lack))
        if battle.bases and not unit.hidden:  # It may have been put on one, not have walked there.
            capture_base(play, unit.id)
        at_home = any(base.at == unit.at and base.team == unit.team for base in battle.bases)
        if at_home and unit.team and unit.hp < unit.stat("max_hp"):
            heal(play, unit.id, battle.options.base_recovery)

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

    def after_move(self, battle: Battle, turn: Turn, gait: Gait, route: Route) -> Turn:
        bonus = turn.bonus if gait == "step" else 0
        return replace(turn, bonus=bonus, shifted=turn.shifted or route.shift)

    def budget(self, battle: Battle, unit: Unit) -> list[Phrase]:
        """What is left of its turn."""
        return [*self.movement_left(battle, unit), Phrase("unit.actions", {"left": unit.ap_left})]

    def movement_left(self, battle: Battle, unit: Unit) -> list[Phrase]:
        turn = battle.turn_of(unit.id)
        if not turn or (budget := self.allowance(battle, unit, turn, "walk").budget) is None:
            return []
        spent = self.moves_first and turn.deeds
        return [Phrase("unit.move_left", {"cells": 0 if spent else budget / STEP})]


class Pool(Economy):
    """Movement is spent in any number of walks, and each run adds the unit's move again."""

    wording = "pool"

    def allowance(self, battle: Battle, unit: Unit, turn: Turn, gait: Gait) -> Allowance:
        cells = speed(battle, unit, turn.bonus)
        if cells is None or gait == "step":
            return super().allowance(battle, unit, turn, gait)
        shares = 1 + turn.deeds.count("run") + (gait == "run")
        return Allowance(max(0, cells * STEP * shares - turn.spent), parity=turn.diagonals)

    def after_move(self, battle: Battle, turn: Turn, gait: Gait, route: Route) -> Turn:
        return replace(turn, spent=turn.spent + route.cost, diagonals=route.parity)


def rolls_of(unit: Unit) -> tuple[int, ...]:
    return (unit.initiative or 0, *unit.tiebreak)


def _tied(units: tuple[Unit, ...]) -> list[Unit]:
    """Those whose rolls so far are how another unit's rolls begin."""
    beginning: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for rolls in map(rolls_of, units):
        for length in range(1, len(rolls) + 1):
            beginning[rolls[:length]] += 1
    return [unit for unit in units if beginning[rolls_of(unit)] > 1]
