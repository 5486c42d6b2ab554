"""One action being checked, and the step that it becomes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from engine.actions import Action
from engine.battle import Battle, Turn
from engine.board.cell import Cell
from engine.movement.reach import Route
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Strike
from engine.turns.deeds import ap_cost, objection, turns_freely
from engine.unit import Unit, UnitId

Change = Callable[[Play], None]


def _nothing(play: Play) -> None:
    pass


@dataclass
class Step:
    """An action that the rules allow, with its cost and what it will do."""

    action: Action
    deed: str = ""
    ap: int = 0
    change: Change = _nothing
    """The part that needs no dice, which planning rehearses on a view."""
    sequel: Change = _nothing
    """The part that rolls, or that ends the turn."""
    ends_turn: bool = False
    route: Route | None = None
    provoked: tuple[Strike, ...] = ()
    strikes: tuple[Strike, ...] = ()
    counters: tuple[Strike, ...] = ()
    """The blows that its strikes will draw in return. Settling a strike deals them."""
    area: tuple[Cell, ...] = ()
    unseen: Callable[[Battle], tuple[Strike, ...]] | None = None
    """Gives its strikes anew on the true battle, where an area may hold hidden units."""
    falls: bool = False
    ap_gained: int = 0
    """What its sequel adds to the turn, which the later steps may count on."""
    uncertain: bool = False
    """What it leads to may change what the rest of a declaration can do."""
    warnings: list[Refusal] = field(default_factory=list)
    """Rules that an advisory table, or the GM, lets it break."""


class Draft:
    """Each act's function reads the view from this, and fills in `step`."""

    def __init__(self, view: Battle, turn: Turn, action: Action, *, forced: bool) -> None:
        self.battle = view
        self.turn = turn
        self.unit = view.by_id[turn.unit]
        self.forced = forced
        self.step = Step(action)

    def uphold(self, refusal: Refusal | None) -> None:
        """Refuses, unless the GM forces the action."""
        if refusal is None:
            return
        if not self.forced:
            raise refusal
        self.step.warnings.append(refusal)

    def within(self, reach: int, target: Unit, cells: int) -> None:
        if cells > reach:
            facts = {"target": target, "distance": cells, "reach": reach}
            self.uphold(Refusal("out_of_range", "out_of_range", **facts))

    def spend(self, deed: str, *, times: int = 1) -> None:
        self.uphold(objection(self.battle, self.unit, self.turn, deed))
        self.step.deed = deed
        self.step.ap = ap_cost(self.battle, self.unit, deed, times=times)

    def other(self, unit: UnitId) -> Unit:
        if unit not in self.battle.by_id:
            raise Refusal("unknown_unit", "unit_gone")
        return self.battle.by_id[unit]

    @property
    def turns_freely(self) -> bool:
        return turns_freely(self.turn)
