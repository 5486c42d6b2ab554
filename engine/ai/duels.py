"""What the ruleset makes of one unit's blow at another, with the two alone on bare ground.

The answer turns only on their sheets, so it serves every turn and every unit of the same kind.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from engine.actions import AttackVerb
from engine.ai.stakes import odds_of
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.map import Board, Layout
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.rules import Ruleset
from engine.systems.registry import system_of
from engine.unit import Stance, Unit, Weapon
from engine.views import gm_view

_GROUND = Board(Layout(rows=("." * 50,) * 2))

Posture = Literal["", "dodging", "prone"]


class Setting(NamedTuple):
    apart: int
    harried: bool
    """An enemy is beside the attacker."""
    covered: bool
    posture: Posture
    """The target's."""
    free: bool


class Kind:
    """A unit without its name, place or wounds. Two are equal if their sheets are."""

    def __init__(self, unit: Unit, rules: Ruleset) -> None:
        self.rules = rules
        self.unit = unit.changed(
            id=0,
            name="",
            at=Cell(0, 0),
            facing=Direction.N,
            initiative=None,
            tiebreak=(),
            hp=max(1, unit.max_hp),
            ap_left=0,
            awake=False,
            idle_turns=0,
            statuses=tuple(s for s in unit.statuses if s not in ("prone", "running")),
            stance=Stance(),
        )
        self._sheet = msgpack.encode(self.unit)

    def __hash__(self) -> int:
        return hash(self._sheet)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kind) and (self._sheet, self.rules) == (other._sheet, other.rules)


def posture_of(unit: Unit) -> Posture:
    return "prone" if "prone" in unit.statuses else "dodging" if unit.stance.dodging else ""


def odds(
    attacker: Kind, target: Kind, verb: AttackVerb, weapon: Weapon, setting: Setting
) -> tuple[float, float]:
    """The chance of a hit, and what one does."""
    known, key = _known(attacker, target), (verb, msgpack.encode(weapon), setting)
    if key not in known:
        scene = gm_view(_staged(attacker, target, setting))
        aim = Aim(scene, scene.units[0], scene.units[1], verb, weapon, Sight(), setting.free)
        known[key] = odds_of(scene, system_of(scene.rules).attacks.assess(aim))
    return known[key]


@lru_cache(maxsize=256)
def _known(attacker: Kind, target: Kind) -> dict[object, tuple[float, float]]:
    return {}


def _staged(attacker: Kind, target: Kind, setting: Setting) -> Battle:
    """Extras stand in for whatever gives cover, and for the enemy beside the attacker."""
    victim = target.unit.changed(
        id=2,
        team="target",
        at=Cell(min(setting.apart, _GROUND.width - 1), 0),
        statuses=(*target.unit.statuses, *(("prone",) if setting.posture == "prone" else ())),
        stance=replace(target.unit.stance, dodging=setting.posture == "dodging"),
    )
    units = [attacker.unit.changed(id=1, team="attacker"), victim]
    units += [victim.changed(id=3, at=Cell(1, 0), team=None)] if setting.covered else []
    units += [victim.changed(id=4, at=Cell(0, 1))] if setting.harried else []
    return Battle(board=_GROUND, rules=attacker.rules, units=tuple(units))
