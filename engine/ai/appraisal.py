"""One measure for any action: the harm done in this turn, and the change in the harm to come.

An action is tried out on the view, and the ruleset is asked what everyone's blows would then do. So
no action needs a rule for when to take it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from engine.ai.arms import Arm, arms_of, can_attack
from engine.ai.attacking import attack
from engine.ai.mind import Intent, Mind
from engine.ai.playbook import Rule
from engine.ai.repertoire import alternatives
from engine.ai.stakes import Stakes, life_of
from engine.ai.targets import worth
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.dice.rolling import Dice
from engine.guidance import may, on_its_next_turn
from engine.movement.speed import speed
from engine.planning import Plan
from engine.space import gap
from engine.systems.registry import settle, system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit
from engine.views import Rehearsal, View

_NEAREST = 2
"""How many enemies, and allies, are reckoned with."""
_MARGIN, _PRICE = 0.15, 0.4
"""In usual attacks: by how much it must beat a plain one, and what spending a counter costs."""
_HORIZON = 3
"""The most rounds for which a change is counted."""
_SOON = 0.3
"""The share counted of a blow that is a second move away."""
_TRIALS, _STRIDE = 8, 3
_PLAIN = Rule(name="", do="attack")

_Readied = tuple[View, list[Arm], int | None]
"""The view on a unit's next turn, with its chief arms and its speed."""


def or_better(mind: Mind, targets: Sequence[Unit], usual: Intent | None) -> Intent | None:
    """What a rule has chosen, unless something else that the unit can do is worth more."""
    if not targets or not mind.foes:
        return usual
    blow = usual.plan if usual and usual.plan and usual.plan.strikes else None
    plans = list(alternatives(mind, targets, blow))
    if not plans:
        return usual
    appraisal = Appraisal(mind, targets)
    best, most = usual, appraisal.of_blows(mind, blow) if blow else appraisal.of_the_rest(mind.view)
    for planned in plans:
        if (value := appraisal.of(planned)) > most:
            struck = {strike.target for strike in planned.strikes}
            goal = next((target for target in targets if target.id in struck), None)
            rolls = not struck and planned.steps[-1].uncertain
            best = Intent(planned, goal, not struck, opens=not (struck or rolls), unfinished=rolls)
            most = value
    return best


class _EvenDice(Dice):
    """Over the trials each die takes evenly spaced faces, out of step with the die before."""

    def __init__(self, trial: int) -> None:
        super().__init__(0)
        self._trial = trial

    def roll(self, sides: int, *, secret: bool = False) -> int:
        place = (self._trial * pow(_STRIDE, self.rolled, _TRIALS) + self.rolled) % _TRIALS
        self.rolled += 1
        return 1 + int((place + 0.5) * sides / _TRIALS)


class Appraisal:
    def __init__(self, mind: Mind, targets: Sequence[Unit]) -> None:
        self.mind, self.targets, self.stakes = mind, targets, Stakes(mind)
        self._ours = [mind.unit.id, *(ally.id for ally in self.stakes.allies[:_NEAREST])]
        self._theirs = list(dict.fromkeys(u.id for u in (targets[0], *mind.enemies[:_NEAREST])))
        self._resolver = system_of(mind.view.rules).attacks
        self._known: dict[tuple[int, int, bool], tuple[Unit, Unit, float]] = {}
        self._ready: dict[tuple[int, int], tuple[View, _Readied]] = {}

    def of(self, planned: Plan) -> float:
        if planned.strikes:
            return self.of_blows(self.mind, planned)
        unit, spent = self.mind.unit, planned.after.by_id[planned.unit]
        price = _MARGIN + _PRICE * (spent.counters != unit.counters)
        tolls = (self._resolver.expected_damage(strike) for strike in planned.provoked)
        value = -price * self.stakes.blow - self.stakes.worth(unit, sum(tolls))
        for chance, view in _outcomes(planned):
            rest = self.of_the_rest(view)
            # Waiting has to end, so one that has waited does only what leads to a blow at once.
            lasting = self._lasting(view) if rest or not self.mind.impatient else 0
            value += chance * (rest + self._wounds(view) + lasting)
        return value

    def of_blows(self, mind: Mind, planned: Plan) -> float:
        """With the further attacks of the same action."""
        view, name = mind.view, planned.strikes[0].weapon.name
        repeats = system_of(view.rules).turns.attacks_left(view, mind.unit) or next(
            (arm.repeats for arm in mind.arms if arm.weapon.name == name), 1
        )
        harms: dict[int, float] = {}
        for strike in planned.strikes:
            harms[strike.target] = harms.get(strike.target, 0) + repeats * worth(view, strike)
        before = self.mind.view.by_id
        return sum(self.stakes.worth(before[target], harm) for target, harm in harms.items())

    def of_the_rest(self, view: View) -> float:
        """The plain attack that is left to it in this turn."""
        later = Mind(view, view.by_id[self.mind.unit.id], self.mind.playbook)
        if not any(may(view, later.unit, arm.deed) for arm in later.arms):
            return 0
        targets = [view.by_id[t.id] for t in self.targets[:_NEAREST] if not view.by_id[t.id].down]
        intent = attack(later, _PLAIN, targets)
        return self.of_blows(later, intent.plan) if intent and intent.plan else 0

    def _wounds(self, view: View) -> float:
        before, value = self.mind.view.by_id, 0.0
        for sign, side in ((-1, self._ours), (1, self._theirs)):
            for unit in side:
                if lost := life_of(before[unit]) - life_of(view.by_id[unit]):
                    value += sign * self.stakes.worth(before[unit], lost)
        return value

    def _lasting(self, view: View) -> float:
        before = self.mind.view.by_id
        changed = [u for u in view.units if u is not before[u.id]]
        rounds = max((_rounds(before[unit.id], unit) for unit in changed), default=0)
        return rounds and rounds * (self._outlook(view) - self._outlook_now)

    @cached_property
    def _outlook_now(self) -> float:
        return self._outlook(self.mind.view)

    def _outlook(self, view: View) -> float:
        """A round's harm to the enemy, less that to its side, where any blow may fall on anyone."""
        ours, theirs = (
            [view.by_id[unit] for unit in side if not view.by_id[unit].down]
            for side in (self._ours, self._theirs)
        )
        dealt = sum(max((self._menace(view, u, foe) for foe in theirs), default=0) for u in ours)
        for foe in theirs:
            if harms := [harm for unit in ours if (harm := self._menace(view, foe, unit))]:
                dealt -= (max(harms) + sum(harms) / len(harms)) / 2
        return dealt

    def _menace(self, view: View, unit: Unit, victim: Unit) -> float:
        """The worth of its next turn's attacks on one victim."""
        key = (id(unit), id(victim), view.by_id[self.mind.unit.id].stance.helps == unit.id)
        if key not in self._known:
            harm = max(self._harms(view, unit, victim), default=0)
            value = self.stakes.worth(self.mind.view.by_id[victim.id], harm)
            self._known[key] = unit, victim, value  # They are kept, so that their ids stay theirs.
        return self._known[key][2]

    def _readied(self, view: View, unit: Unit) -> _Readied:
        if (key := (id(view), unit.id)) not in self._ready:
            later = on_its_next_turn(view, _risen(view, unit))
            rested = later.by_id[unit.id]
            arms = [arm for arm in _chief(arms_of(later, rested)) if may(later, rested, arm.deed)]
            self._ready[key] = view, (later, arms, speed(later, rested))
        return self._ready[key][1]

    def _harms(self, view: View, unit: Unit, victim: Unit) -> Iterator[float]:
        if unit.id == self.mind.unit.id:
            victim = _risen(view, victim)  # It has a turn before this unit's next.
        view, arms, pace = self._readied(view, unit)
        unit, apart = view.by_id[unit.id], gap(view, unit, victim)
        pace = apart if pace is None else pace
        for arm in arms if can_attack(view, unit, victim) else ():
            beyond = apart - arm.reach - pace * deed_rule(view, arm.deed).after_moving
            if beyond <= 2 * pace:
                there = unit if arm.ranged and apart <= arm.reach else unit.changed(at=victim.at)
                strike = self._resolver.assess(
                    Aim(view, there, victim, arm.verb, arm.weapon, Sight())
                )
                harm = self._resolver.expected_harm(view, strike) * arm.repeats * arm.weapon.rays
                yield harm * (_SOON if beyond > 0 else 1)


def _chief(arms: list[Arm]) -> list[Arm]:
    """The hardest at a range, and the hardest hand to hand."""
    return list({arm.ranged: arm for arm in reversed(arms) if not arm.thrown}.values())


def _risen(view: View, unit: Unit) -> Unit:
    if "prone" not in unit.statuses or speed(view, unit) == 0:
        return unit
    return unit.changed(statuses=tuple(status for status in unit.statuses if status != "prone"))


def _rounds(before: Unit, after: Unit) -> int:
    """For how long a change to a unit counts."""
    gained = [effect for effect in after.effects if effect not in before.effects]
    if gained:
        return min(_HORIZON, max(effect.turns or _HORIZON for effect in gained))
    if after.weapons != before.weapons or (
        "grappled" in {*before.conditions} ^ {*after.conditions}
    ):
        return _HORIZON - 1
    return int(
        (after.at, after.conditions, after.stance) != (before.at, before.conditions, before.stance)
    )


def _outcomes(planned: Plan) -> list[tuple[float, View]]:
    """How things may stand after it, each with its chance. No die of the battle's is rolled."""
    found: dict[object, list[View]] = {}
    for trial in range(_TRIALS):
        play = Rehearsal(planned.after)
        play.dice = _EvenDice(trial)
        planned.steps[-1].sequel(play)
        settle(play)
        if not play.dice.rolled:
            return [(1, play.battle)]
        looks = ((u.at, u.hp, u.conditions, u.stance.stealth is None) for u in play.battle.units)
        found.setdefault(tuple(looks), []).append(play.battle)
    return [(len(views) / _TRIALS, views[0]) for views in found.values()]
