"""A trait's rules, tried in order, become one legal turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from engine.actions import Action, Face, Fly, Minor
from engine.ai import aiding, motion, tactician, targets, transport
from engine.ai.arms import aim_from
from engine.ai.attacking import actions_of, attack, within_reach
from engine.ai.distances import Goal, Ways
from engine.ai.mind import Intent, Mind
from engine.ai.playbook import Condition, Conduct, Playbook, Rule, Whom
from engine.ai.sweeping import or_sweep
from engine.battle import Battle
from engine.board.cell import Direction
from engine.combat.arcs import arc_of, facing_toward
from engine.guidance import area_arms
from engine.planning import Plan, open_turn
from engine.space import body_of, gap
from engine.systems.registry import system_of
from engine.turns.deeds import did
from engine.unit import Unit
from engine.views import mover_view

NOTHING_TO_DO = "nothing"


@dataclass(frozen=True)
class Decision:
    unit: Unit
    trait: str
    rule: str
    """The name of the rule that chose it."""
    plan: Plan | None
    """The turn without its end. None where it does nothing."""
    goal: Goal | None
    awake: bool
    idle_turns: int

    @property
    def actions(self) -> tuple[Action, ...]:
        return actions_of(self.plan)


def decide(battle: Battle, unit: Unit, playbook: Playbook) -> Decision:
    """What is left of an open turn. It keeps to the rules even at an advisory table."""
    view = mover_view(battle, unit)
    view = view if view.options.strict else view.with_options(strict=True)
    mind = Mind(view, view.by_id[unit.id], playbook)
    rules = playbook.rules(unit.trait)
    name, intent = NOTHING_TO_DO, Intent(idle=True)
    for rule in () if did(view, open_turn(view, unit.id), "combat") else rules:
        if _applies(mind, rule) and (found := _CONDUCTS[rule.do](mind, rule)):
            name, intent = rule.name, found
            break
    sleeper = any("asleep" in rule.when for rule in rules)
    planned = intent.plan if sleeper and not mind.awake else _finished(mind, intent)
    idle_turns = 0 if planned and planned.strikes else unit.idle_turns + intent.idle
    return Decision(
        unit=unit,
        trait=playbook.trait(unit.trait),
        rule=name,
        plan=planned,
        goal=intent.goal,
        awake=unit.awake or (sleeper and mind.awake),
        idle_turns=min(idle_turns, playbook.patience),
    )


_CONDITIONS: dict[Condition, Callable[[Mind], bool]] = {
    "asleep": lambda mind: not mind.awake,
    "worn": lambda mind: (
        targets.attrition(mind.unit) >= Fraction(mind.parameter("retreat_at"), 100)
    ),
    "restless": lambda mind: mind.unit.idle_turns >= mind.playbook.patience,
    "unarmed": lambda mind: not (mind.arms or area_arms(mind.view, mind.unit)),
    "counterattacks": lambda mind: system_of(mind.view.rules).profile.counterattacks,
    "has_home": lambda mind: bool(mind.bases("home")),
    "has_objective": lambda mind: bool(mind.bases("objective")),
}


def _applies(mind: Mind, rule: Rule) -> bool:
    met = all(_CONDITIONS[condition](mind) for condition in rule.when)
    return met and not any(_CONDITIONS[condition](mind) for condition in rule.unless)


def _armed_allies(mind: Mind) -> list[Unit]:
    allies = mind.view.allies(mind.unit)
    return [ally for ally in allies if Mind(mind.view, ally, mind.playbook).arms]


_CHOICES: dict[Whom, Callable[[Mind], Sequence[Unit]]] = {
    "enemies": lambda mind: mind.foes or mind.enemies,
    "air_foes": targets.air_foes,
    "wounded": lambda mind: [foe for foe in [targets.wounded(mind)] if foe],
    "prey": targets.prey,
    "encirclable": lambda mind: [f for f in within_reach(mind) if targets.encirclable(mind, f)],
    "blockers": lambda mind: targets.blockers(mind, [*mind.bases("objective")], within_reach(mind)),
    "allies": _armed_allies,
}


def _goals(mind: Mind, rule: Rule) -> Sequence[Goal]:
    return mind.bases(rule.base) if rule.base else _CHOICES[rule.whom](mind)


def _attack(mind: Mind, rule: Rule) -> Intent | None:
    """A rule that only takes certain blows takes an area only in place of one of them."""
    chosen = _CHOICES[rule.whom](mind)
    blow = attack(mind, rule, chosen)
    return or_sweep(mind, chosen, blow) if blow or not rule.only else None


def _change_altitude(mind: Mind) -> Intent | None:
    """A flier takes off or comes down when only another altitude gives it a way to a foe."""
    view, unit = mind.view, mind.unit
    if not body_of(view, unit).can_fly or not mind.foes or mind.ways.nearest("terrain", mind.foes):
        return None
    for level in sorted(range(len(view.rules.altitudes)), key=lambda at: abs(at - unit.altitude)):
        planned = mind.plan([Fly(level)])
        after = planned.after if planned else None
        if after and Ways(after, after.by_id[unit.id]).nearest("terrain", mind.foes):
            return Intent(planned)
    return None


_CONDUCTS: dict[Conduct, Callable[[Mind, Rule], Intent | None]] = {
    "hold": lambda mind, rule: Intent(),
    "attack": _attack,
    "advance": lambda mind, rule: motion.advance(mind, _goals(mind, rule), rule.by),
    "keep_distance": lambda mind, rule: motion.keep_distance(mind, _goals(mind, rule)),
    "escape": lambda mind, rule: motion.escape(mind),
    "heal": lambda mind, rule: aiding.heal(mind),
    "skill": aiding.use_skill,
    "ride": lambda mind, rule: transport.ride(mind),
    "alight": lambda mind, rule: transport.alight(mind),
    "ferry": lambda mind, rule: transport.ferry(mind),
    "change_altitude": lambda mind, rule: _change_altitude(mind),
    "search": lambda mind, rule: or_sweep(mind, mind.foes, tactician.search(mind)),
}


def _finished(mind: Mind, intent: Intent) -> Plan | None:
    """With what is left it turns to the enemy and gets up."""
    planned = intent.plan
    extras: list[Action] = []
    if facing := _guard(mind, intent):
        extras.append(Face(facing))
    if not {"fallen", "prone"}.isdisjoint(mind.unit.statuses):
        extras.append(Minor("stand"))
    for extra in extras:
        planned = mind.plan((*actions_of(planned), extra)) or planned
    return planned


def _guard(mind: Mind, intent: Intent) -> Direction | None:
    """A facing from which it can attack its goal next turn, or else toward the nearest enemy."""
    view = intent.plan.after if intent.plan else mind.view
    unit, goal, actions = view.by_id[mind.unit.id], intent.goal, actions_of(intent.plan)
    if not view.options.facing or not mind.enemies or (actions and isinstance(actions[-1], Face)):
        return None
    nearest = min(mind.enemies, key=lambda enemy: (gap(view, unit, enemy), enemy is not goal))
    if intent.plan and intent.plan.strikes:
        exposed = arc_of(view, unit, nearest) != "front"
        return facing_toward(view, unit, nearest) if exposed else None
    target = goal if isinstance(goal, Unit) and goal in mind.foes else nearest
    aims = (aim_from(view, unit, target, arm, turning=True) for arm in mind.arms)
    aim = next(filter(None, aims), None)
    facing = aim.attacker.facing if aim else facing_toward(view, unit, nearest)
    return None if facing == unit.facing else facing
