"""A trait's rules, tried in order, become one legal turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from engine.actions import Action, Fly
from engine.ai import aiding, habits, motion, objectives, tactician, targets, transport
from engine.ai.appraisal import or_better
from engine.ai.attacking import actions_of, attack, within_reach
from engine.ai.distances import Goal, Ways
from engine.ai.mind import Intent, Mind
from engine.ai.playbook import Condition, Conduct, Playbook, Rule, Whom
from engine.battle import Battle
from engine.combat.weapons import rule_of
from engine.guidance import area_arms, legal, may
from engine.planning import Plan
from engine.space import body_of
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit
from engine.views import gm_view, mover_view

NOTHING_TO_DO = "nothing"
_BETTER = "better"
_OPENINGS = 3
"""How many things, such as standing up or opening a door, may come before a turn's choice."""
_FOLLOW_UPS: tuple[Conduct, ...] = ("attack", "search", "heal")
"""What may still apply once it has attacked or healed."""

Choice = tuple[str, Intent]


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
    unfinished: bool
    """The rest of the turn is chosen once its dice are rolled."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return actions_of(self.plan)


def decide(battle: Battle, unit: Unit, playbook: Playbook) -> Decision:
    """What is left of an open turn, up to where dice may change the rest.

    It keeps to the rules even at an advisory table.
    """
    view = mover_view(battle, unit)
    view = view if view.options.strict else view.with_options(strict=True)
    mind = Mind(view, view.by_id[unit.id], playbook)
    begun = bool(mind.deeds)
    name, intent = _whole(mind, _OPENINGS)
    planned = intent.plan if mind.asleep or intent.unfinished else habits.finished(mind, intent)
    idle_turns = 0 if planned and planned.strikes else unit.idle_turns + (intent.idle and not begun)
    return Decision(
        unit=unit,
        trait=playbook.trait(unit.trait),
        rule=name,
        plan=planned,
        goal=intent.goal,
        awake=unit.awake or (mind.sleeper and mind.awake),
        idle_turns=min(idle_turns, playbook.patience),
        unfinished=intent.unfinished,
    )


def _whole(mind: Mind, openings: int, *, daring: bool = True) -> Choice:
    """The first rule that applies, with whatever must come before it.

    A flight that could cost it its life is taken only if it can disengage first.
    """
    if openings and not mind.asleep and (risen := habits.stand(mind)):
        return _after(mind, risen, openings)
    name, intent = _first_rule(mind, daring)
    mind.daring, deadly = False, intent.plan and not mind.survives(intent.plan)
    if openings and intent.plan and intent.opens and not deadly:
        then = _after(mind, intent.plan, openings)
        return (name, then[1]._replace(goal=intent.goal)) if then[0] == NOTHING_TO_DO else then
    if openings and not mind.asleep and (slip := habits.disengage(mind, intent.plan)):
        slipping = _after(mind, slip, 1)
        if _slips_away(mind, slipping[1].plan):
            return slipping
    if deadly and daring:
        return _whole(mind, openings, daring=False)
    there = intent.plan.after.by_id[mind.unit.id] if intent.plan else mind.unit
    if mind.shore.strands(there) and not mind.asleep and (ashore := motion.surface(mind)):
        return "surface", ashore
    return name, intent


def _after(mind: Mind, first: Plan, openings: int) -> Choice:
    """The rest of the turn, chosen as things will then stand, in one declaration with it."""
    later = Mind(first.after, first.after.by_id[mind.unit.id], mind.playbook)
    name, intent = _whole(later, openings - 1)
    joined = legal(mind.view, mind.unit, (*actions_of(first), *actions_of(intent.plan)))
    joined = joined if joined and mind.survives(joined) else None
    return name, intent._replace(plan=joined or first, idle=intent.idle and bool(intent.plan))


def _slips_away(mind: Mind, planned: Plan | None) -> bool:
    there = planned.after.by_id[mind.unit.id].at if planned else mind.unit.at
    return mind.footwork.walk.provokes(there)


def _first_rule(mind: Mind, daring: bool) -> Choice:
    rules = mind.playbook.rules(mind.unit.trait)
    spent = mind.acted and not has_more(mind.view, mind.unit)
    for rule in () if spent else rules:
        mind.daring = daring and rule.daring
        timely = rule.do in _FOLLOW_UPS or not mind.acted
        if timely and _applies(mind, rule) and (found := _CONDUCTS[rule.do](mind, rule)):
            return _name_of(rule, found), found
    mind.daring = False
    for rule in rules if mind.acted else ():
        if rule.do == "search" and (found := tactician.withdrawal(mind)):
            return rule.name, found
    return NOTHING_TO_DO, Intent(idle=not spent)


def _name_of(rule: Rule, found: Intent) -> str:
    instead = (found.opens or found.unfinished) and not (found.plan and found.plan.strikes)
    return _BETTER if instead and rule.do in ("attack", "search") else rule.name


def has_more(view: Battle, unit: Unit) -> bool:
    """Whether its turn has room for a further attack, or for something that takes no action."""
    system, turn = system_of(view.rules), view.turn_of(unit.id)
    if turn is None or unit.down:
        return False
    if system.turns.attacks_left(view, unit):
        return True
    deeds = {system.attacks.deed(view, unit, rule_of(view, w).use, w) for w in unit.weapons}
    rules = {deed: deed_rule(view, deed) for deed in deeds - {"reaction"}}
    # A ruleset that puts no limit on attacks leaves that to the table.
    limited = (deed for deed, rule in rules.items() if rule.ap or rule.kind != "combat")
    return any(may(gm_view(view), unit, deed) for deed in limited)


_CONDITIONS: dict[Condition, Callable[[Mind], bool]] = {
    "asleep": lambda mind: mind.asleep,
    "worn": lambda mind: (
        targets.attrition(mind.unit) >= Fraction(mind.parameter("retreat_at"), 100)
    ),
    "restless": lambda mind: mind.unit.idle_turns >= mind.playbook.patience,
    "unarmed": lambda mind: not (mind.arms or area_arms(mind.view, mind.unit)),
    "peaceful": lambda mind: all(
        rule.do != "attack" for rule in mind.playbook.own_rules(mind.unit.trait)
    ),
    "holding_out": lambda mind: objectives.holding_out(mind.view, mind.unit),
    "on_post": lambda mind: mind.unit.at in objectives.posts(mind.view, mind.unit),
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
    "leaders": lambda mind: objectives.leaders(mind.view, mind.unit),
    "runners": lambda mind: objectives.runners(mind.view, mind.unit),
    "allies": _armed_allies,
}


def _goals(mind: Mind, rule: Rule) -> Sequence[Goal]:
    return mind.bases(rule.base) if rule.base else _CHOICES[rule.whom](mind)


def _blockers(mind: Mind, rule: Rule) -> list[Unit]:
    goals: list[Goal] = [*mind.bases(rule.base or "objective")]
    return targets.blockers(mind, goals, within_reach(mind)) if goals else []


def _attack(mind: Mind, rule: Rule) -> Intent | None:
    """A rule that only takes certain blows takes anything else only in place of one of them."""
    chosen = _blockers(mind, rule) if rule.whom == "blockers" else _CHOICES[rule.whom](mind)
    blow = attack(mind, rule, chosen)
    return or_better(mind, chosen, blow) if blow or not rule.only else None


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
    "search": lambda mind, rule: or_better(mind, mind.foes, tactician.search(mind)),
    "win": lambda mind, rule: motion.win(mind),
    "keep": lambda mind, rule: motion.keep(mind),
    "seek": lambda mind, rule: habits.seek(mind),
    "break_free": lambda mind, rule: habits.break_free(mind),
}
