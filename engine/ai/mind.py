"""What one NPC knows and has worked out while it decides a turn."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from engine.actions import Action
from engine.ai import objectives
from engine.ai.arms import Arm, arms_of, can_attack
from engine.ai.distances import Goal, Ways, board_distance, place_of, sight_distance
from engine.ai.footwork import Footwork
from engine.ai.playbook import Playbook, Whither
from engine.ai.threat import Threat
from engine.ai.water import Shore
from engine.board.cell import Cell
from engine.combat.sight import sight_between
from engine.fog import is_foggy
from engine.guidance import legal
from engine.planning import Plan, open_turn
from engine.systems.registry import system_of
from engine.turns.deeds import did
from engine.unit import Unit
from engine.views import View


class Intent(NamedTuple):
    """What a rule wants done. `plan` is None where that is nothing."""

    plan: Plan | None = None
    goal: Goal | None = None
    idle: bool = False
    """It brings the fight no nearer."""
    opens: bool = False
    """It only clears the way, and the rest of the turn is still to be chosen."""
    unfinished: bool = False
    """The rest of the turn is chosen once its dice are rolled."""


class Mind:
    def __init__(self, view: View, unit: Unit, playbook: Playbook) -> None:
        self.view, self.unit, self.playbook = view, unit, playbook
        self.daring = False
        """The rule being tried may plan past a deadly free attack, in the hope of disengaging."""

    @cached_property
    def footwork(self) -> Footwork:
        return Footwork(self.view, self.unit)

    @cached_property
    def ways(self) -> Ways:
        return Ways(self.view, self.unit)

    @cached_property
    def threat(self) -> Threat:
        return Threat(self.view, self.unit)

    @cached_property
    def arms(self) -> list[Arm]:
        """What takes a bonus action comes after the action."""
        arms = arms_of(self.view, self.unit)
        main = [arm for arm in arms if arm.weapon.action == "action"]
        return arms if self.acted or not main else main

    @cached_property
    def deeds(self) -> tuple[str, ...]:
        """What it has done so far in this turn."""
        return open_turn(self.view, self.unit.id).deeds

    @cached_property
    def acted(self) -> bool:
        turn = self.view.turn_of(self.unit.id)
        return turn is not None and did(self.view, turn, "combat")

    @cached_property
    def impatient(self) -> bool:
        """It has waited long enough, or cannot afford to wait."""
        view, unit = self.view, self.unit
        restless = unit.idle_turns >= self.playbook.patience or objectives.pressed(view, unit)
        return restless and not objectives.holding_out(view, unit)

    @cached_property
    def shore(self) -> Shore:
        return Shore(self.view)

    @cached_property
    def asleep(self) -> bool:
        return self.sleeper and not self.awake

    @cached_property
    def sleeper(self) -> bool:
        return any("asleep" in rule.when for rule in self.playbook.rules(self.unit.trait))

    @cached_property
    def enemies(self) -> list[Unit]:
        """Nearest first, then by column and row.

        Under fog, only those that its squad has a line to. With none, it goes looking.
        """
        enemies = self.view.enemies(self.unit)
        if is_foggy(self.view):
            enemies = list(filter(self.in_view, enemies)) or enemies
        return sorted(enemies, key=self.nearness)

    def in_view(self, enemy: Unit) -> bool:
        watchers = (member for member in self.squad if member.hp)
        return any(sight_between(self.view, one, enemy, screens=()).clear for one in watchers)

    @cached_property
    def foes(self) -> list[Unit]:
        """The enemies that it has the means to attack."""
        return [enemy for enemy in self.enemies if can_attack(self.view, self.unit, enemy)]

    def nearness(self, goal: Goal) -> tuple[int, Cell]:
        return board_distance(self.view, self.unit, goal), place_of(goal)

    def bases(self, which: Whither) -> list[Cell]:
        team, allied = self.unit.team, self.view.allied
        if team is None:
            return []
        if which == "goal":
            return objectives.cells_to_take(self.view, self.unit)
        if which == "errand":
            own = self.playbook.own_rules(self.unit.trait)
            besieges = any(rule.base == "objective" for rule in own)
            return objectives.errands(self.view, self.unit, bases=not besieges)
        if which == "home":
            return [base.at for base in self.view.bases if base.team == team]
        foreign = (b.at for b in self.view.bases if b.team is None or not allied(b.team, team))
        return [at for at in foreign if at != self.unit.at]

    @cached_property
    def squad(self) -> list[Unit]:
        """Itself first. The fallen stay in it: a comrade cut down is as loud as one hit."""
        unit = self.unit
        mates = (u for u in self.view.units if unit.squad and u.squad == unit.squad)
        return [unit, *(u for u in mates if u.id != unit.id and u.team == unit.team)]

    def parameter(self, name: Literal["sight", "retreat_at"]) -> int:
        """索敵範囲 or 撤退閾値: its own, or else its squad's, or else the playbook's."""
        values: list[int | None] = [
            getattr(holder, name) for holder in (*self.squad, self.playbook)
        ]
        return next(value for value in values if value is not None)

    @cached_property
    def awake(self) -> bool:
        """It was hit or has seen an enemy, or one of its squad was or has."""
        if any(member.awake for member in self.squad):
            return True
        watchers = (Mind(self.view, member, self.playbook) for member in self.squad if member.hp)
        return any(watcher.sees_an_enemy() for watcher in watchers)

    def sees_an_enemy(self) -> bool:
        view, unit, sight = self.view, self.unit, self.parameter("sight")
        near = (enemy for enemy in self.enemies if board_distance(view, unit, enemy) <= sight)
        distances = (sight_distance(view, unit, enemy) for enemy in near)
        return any(cells is not None and cells <= sight for cells in distances)

    def survives(self, planned: Plan) -> bool:
        """No roll of the free attacks that it draws could down it."""
        worst = sum(map(system_of(self.view.rules).attacks.worst_damage, planned.provoked))
        return worst < self.unit.hp + self.unit.extra_hp

    def plan(self, actions: Sequence[Action], *, dropping: bool = False) -> Plan | None:
        """Only what is legal, hits no friend, and cannot cost it its life or its breath."""
        view, planned = self.view, legal(self.view, self.unit, actions)
        if planned is None or (planned.falls and not dropping):
            return None
        if self.shore.strands(planned.after.by_id[self.unit.id]):
            return None
        if not (self.daring or self.survives(planned)):
            return None
        struck = (view.by_id[strike.target] for strike in planned.strikes)
        return None if any(view.relation(self.unit, u) != "enemy" for u in struck) else planned
