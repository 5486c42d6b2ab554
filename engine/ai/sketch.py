"""A fight on foot, reduced to the few figures that a forecast needs."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.ai import objectives
from engine.ai.arms import Arm, area_reaches, arms_of
from engine.ai.duels import Kind, Posture, Setting, odds
from engine.ai.field import Field, Memo, field_around, set_of
from engine.ai.mind import Mind
from engine.ai.stakes import DECISIVE
from engine.combat.weapons import bands_of, melee_weapon
from engine.movement.speed import speed
from engine.movement.style import style_of
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.turns.initiative import ranked
from engine.turns.order import upcoming
from engine.unit import Unit
from engine.views import View

FASTEST = 12
"""Cells in a walk. Others who are faster are taken to walk this far."""
_ENEMIES, _ALLIES = 4, 3
"""How many of the nearest are drawn in."""
_LEAST_POWER = 0.5
_SPARE = 2.2
"""In blows: what being on its feet is worth, beyond its hit points."""
NEW_ROUND = -1


class Swing(NamedTuple):
    """One way in which a fighter attacks."""

    arm: Arm
    reach: int
    normal: int
    """The reach at which it suffers nothing for its range."""
    blows: float


class Fighter(NamedTuple):
    unit: Unit
    kind: Kind
    pace: int
    swings: list[Swing]
    free: Swing | None
    """Its blow at whoever leaves its side."""


Situation = tuple[int, int, int, int, bool, bool, Posture]
"""Who strikes, with which swing (-1 for the free one), at whom, from how far, whether with an
enemy beside it, whether past cover, and how the target stands."""


def suits(mind: Mind) -> bool:
    """Squares without facing, troops or zones, and nobody near who is big, flies or rides."""
    view, options = mind.view, mind.view.options
    if options.facing or view.rules.counts_troops or options.zoc != "none":
        return False
    if not (view.board.grid.diagonals and system_of(view.rules).profile.settles_attacks):
        return False
    pace, units = speed(view, mind.unit), _nearest(mind)
    if pace is None or pace > FASTEST or not deed_rule(view, "shoot").after_moving:
        return False
    on_foot = all(u.width == 1 and u.riding is None and not (u.flying or u.depth) for u in units)
    return on_foot and mind.foes[0] in units and mind.foes[0].at in _field(mind).spots


def _nearest(mind: Mind) -> list[Unit]:
    allies = sorted(mind.view.allies(mind.unit), key=mind.nearness)
    return [mind.unit, *allies[:_ALLIES], *mind.enemies[:_ENEMIES]]


def _field(mind: Mind) -> Field:
    view, upright = mind.view, mind.unit.changed(statuses=(), effects=())
    style = style_of(view, upright, carrying=False, zircon=False)
    return field_around(view.board, style, mind.unit.at, over_low=view.rules.cover)


class Sketch:
    """Fighters are known by number, and the one who is deciding is 0.

    Every chance and every damage is the ruleset's own.
    """

    def __init__(self, mind: Mind, own_arms: Sequence[Arm]) -> None:
        view = self.view = mind.view
        self.field = field = _field(mind)
        units = [unit for unit in _nearest(mind) if unit.at in field.spots]
        self.fighters = [_fighter(view, u, own_arms if u is mind.unit else ()) for u in units]
        ours = [n for n, unit in enumerate(units) if view.relation(mind.unit, unit) == "ally"]
        self.sides = ours, [n for n in range(len(units)) if n not in ours]
        self.rivals = [self.sides[n in ours] for n in range(len(units))]
        drawn = {unit.id for unit in units}
        rest = [u for u in view.units if u.id not in drawn and u.at in field.spots]
        self.bystanders = set_of({field.spots[u.at] for u in rest if not u.down})
        fallen = () if view.rules.corpses_give_way else rest
        self.taken = self.bystanders | set_of({field.spots[u.at] for u in fallen})
        self.cover = view.rules.cover
        self.reacts_by_round = system_of(view.rules).turns.reacts_by_round
        self.odds = Memo[Situation, tuple[float, float]](self._odds)
        """The chance of a hit, and what one does."""
        self._weigh(mind)

    def turns(self) -> list[int]:
        """Those that follow this one, for two more rounds."""
        numbers = {fighter.unit.id: n for n, fighter in enumerate(self.fighters)}
        later = [numbers[u.id] for u in upcoming(self.view) if numbers.get(u.id)]
        whole = [NEW_ROUND, *(numbers[unit] for unit in ranked(self.view) if unit in numbers)]
        return [*later, *whole, *whole]

    def _rate(self, attacker: int, target: int, *, harried: bool = False) -> float:
        """Of a usual turn."""
        swings = self.fighters[attacker].swings
        if not swings:
            return _LEAST_POWER
        apart = min(2, swings[0].reach)
        chance, damage = self.odds[attacker, 0, target, apart, harried, False, ""]
        return max(_LEAST_POWER, chance * damage * swings[0].blows)

    def _weigh(self, mind: Mind) -> None:
        """Each is measured against the first of the other side."""
        goals = {goal.defeat for goal in self.view.goals}
        goals |= {unit.id for unit in objectives.runners(self.view, mind.unit)}
        self.power: list[float] = []
        self.hardness: list[float] = []
        """How long one of its hit points lasts."""
        self.spare: list[float] = []
        """It fights on at its last point, and part of the blow that downs it is wasted."""
        self.hampered: list[float] = []
        """The share of its power that it keeps with an enemy beside it."""
        for n, fighter in enumerate(self.fighters):
            rival = self.rivals[n][0]
            power, felt = self._rate(n, rival), self._rate(rival, n)
            shoots = fighter.swings and fighter.swings[0].arm.ranged
            self.power.append(power * (DECISIVE if fighter.unit.id in goals else 1))
            self.hardness.append(self._rate(rival, self.rivals[rival][0]) / felt)
            blows = next((swing.blows for swing in self.fighters[rival].swings), 1)
            self.spare.append(_SPARE * felt / blows)
            self.hampered.append(self._rate(n, rival, harried=True) / power if shoots else 1)

    def _odds(self, situation: Situation) -> tuple[float, float]:
        who, which, whom, apart, harried, covered, posture = situation
        fighter, setting = self.fighters[who], Setting(apart, harried, covered, posture, which < 0)
        swing = fighter.free if which < 0 else fighter.swings[which]
        assert swing is not None
        verb, weapon, *_ = swing.arm
        return odds(fighter.kind, self.fighters[whom].kind, verb, weapon, setting)


def _fighter(view: View, unit: Unit, arms: Sequence[Arm]) -> Fighter:
    """Of another's ways to attack, the hardest at a range and the hardest hand to hand."""
    if not arms and not unit.immobile:
        known = [arm for arm in arms_of(view, unit) if not (arm.thrown or arm.weapon.harmless)]
        known = known or list(area_reaches(view, unit))
        firsts = {arm.ranged: arm for arm in reversed(known)}.values()
        arms = [arm for arm in known if arm in firsts]
    pace, free = speed(view, unit), None
    if view.options.opportunity_attacks and not unit.immobile:
        free = Swing(Arm("attack", melee_weapon(view, unit), 1, False, "attack"), 1, 1, 1)
    swings = [_swing(view, arm) for arm in arms]
    pace = FASTEST if pace is None else min(FASTEST, pace)
    return Fighter(unit, Kind(unit, view.rules), pace, swings, free)


def _swing(view: View, arm: Arm) -> Swing:
    bands = bands_of(view, arm.weapon)
    normal = min(arm.reach, bands[-2]) if len(bands) > 1 + arm.thrown else arm.reach
    return Swing(arm, arm.reach, normal, arm.repeats * arm.weapon.rays)
