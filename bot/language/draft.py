"""One reading of a declaration so far, with where it leaves the actor."""

from typing import NamedTuple

from engine.actions import Action, Move
from engine.board.cell import Cell, Direction
from engine.guidance import legal
from engine.refusal import Refusal
from engine.unit import Unit, UnitId
from engine.views import View


class Draft(NamedTuple):
    view: View
    actor: Unit
    """As the actions so far would leave it."""
    actions: tuple[Action, ...] = ()
    turned: bool = False
    """Whether a facing has been declared, which makes "right" doubtful."""
    topic: UnitId | None = None
    """The last unit named, which a later clause may leave unsaid."""
    doubt: str = ""
    """What the first choice between readings was about."""

    def then(self, *actions: Action) -> "Draft":
        return self._replace(actions=self.actions + actions)

    def posed(self, at: Cell, facing: Direction) -> "Draft":
        return self._replace(actor=self.actor.changed(at=at, facing=facing))

    def about(self, unit: UnitId) -> "Draft":
        return self._replace(topic=unit)

    @property
    def ahead(self) -> float:
        """The way it faces, in degrees. After a move, that depends on the path the rules take."""
        moved = any(isinstance(action, Move) for action in self.actions)
        planned = legal(self.view, self.actor, self.actions) if moved else None
        actor = planned.after.by_id[self.actor.id] if planned else self.actor
        return self.view.board.grid.heading(actor.facing)

    @property
    def scene(self) -> View:
        return self.view.with_units(self.actor)


def choice(about: str, drafts: list[Draft]) -> list[Draft]:
    if len(drafts) < 2:
        return drafts
    return [draft._replace(doubt=draft.doubt or about) for draft in drafts]


def missing(part: str) -> Refusal:
    return Refusal("not_understood", f"language.missing_{part}")
