"""Standard actions such as dodging and grappling, and rolls made from a unit's sheet."""

from typing import ClassVar, Literal, NamedTuple

from engine.actions import Maneuver, ManeuverVerb
from engine.battle import Battle
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Odds
from engine.unit import Unit, UnitId


class Test(NamedTuple):
    kind: Literal["save", "check"]
    name: str
    """An ability or, for a check, a skill."""
    dc: int | None = None
    said: Odds = Odds()


class Maneuvers:
    """A game system has none, unless it says otherwise."""

    offered: ClassVar[bool] = False

    def deed(self, battle: Battle, unit: Unit, action: Maneuver) -> str:
        """The row of the ruleset's deeds that it takes."""
        return action.verb

    def quick(self, unit: Unit) -> frozenset[ManeuverVerb]:
        """Those that the unit's sheet lets it take as a bonus action."""
        return frozenset()

    def obstacle(self, battle: Battle, unit: Unit, action: Maneuver) -> Refusal | None:
        return None

    def prepare(self, play: Play, unit: UnitId, action: Maneuver) -> None:
        """The part that needs no dice, which planning rehearses."""

    def roll(self, play: Play, unit: UnitId, action: Maneuver) -> None:
        """The rest of it."""

    def test(self, play: Play, unit: UnitId, test: Test) -> None:
        """A save or a check that the table calls for."""
        raise Refusal("cannot", "not_in_ruleset", deed=test.kind, ruleset=play.battle.rules.name)
