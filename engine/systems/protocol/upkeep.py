"""What a game system makes of harm and of rest, whoever brings them about."""

from typing import Literal

from engine.combat.harm import hurt
from engine.play import Play
from engine.strike import Term
from engine.terms import Element
from engine.unit import UnitId

Rest = Literal["short", "long"]


class Upkeep:
    def settle(self, play: Play) -> None:
        """Deals with what follows from the events in `play.unsettled`. It may roll."""
        play.unsettled.clear()

    def harm(
        self, play: Play, target: UnitId, figure: int, shown: str, element: Element | None
    ) -> None:
        """Damage by decree, less the target's resistance to its element."""
        kept = 100 - play[target].resistance(element)
        terms = (Term(name="resist", value=kept, op="percent"),) if kept != 100 else ()
        hurt(play, target, figure, terms, shown=shown)

    def rest(self, play: Play, unit: UnitId, kind: Rest, dice: int | None = None) -> bool:
        """Whether it has rules of its own for a rest, which it has then applied.

        `dice` is how many hit dice a short one is to spend.
        """
        return False
