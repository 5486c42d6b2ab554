"""The one place that knows which game systems there are."""

from dataclasses import replace

from engine.battle import Battle
from engine.goals import judge
from engine.movement.reach import Allowance, Heed, Reach
from engine.play import Play
from engine.rules import Ruleset
from engine.systems.d20 import D20
from engine.systems.fifth.system import FIFTH
from engine.systems.free import FREE
from engine.systems.map_only import MAP_ONLY
from engine.systems.protocol.system import System
from engine.systems.tactics import TACTICS
from engine.systems.wargame.system import WARGAME
from engine.unit import Unit

SYSTEMS = {system.name: system for system in (TACTICS, D20, FIFTH, WARGAME, FREE, MAP_ONLY)}
_IN_SIDES = {name: replace(one, turns=one.turns.in_sides()) for name, one in SYSTEMS.items()}


def system_of(rules: Ruleset) -> System:
    """By the stored resolver, since an uploaded ruleset has a name of its own."""
    return (_IN_SIDES if rules.options.initiative == "sides" else SYSTEMS)[rules.resolver]


def new_reach(battle: Battle, unit: Unit, allowance: Allowance, heed: Heed = "all") -> Reach:
    """A move, hindered by other units as the battle's system has it."""
    return Reach(battle, unit, allowance, system_of(battle.rules).contact, heed)


def settle(play: Play) -> None:
    """Lets the battle's system draw the consequences of whatever has happened."""
    system_of(play.battle.rules).upkeep.settle(play)
    judge(play)
