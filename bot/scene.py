"""What a picture of the board is to show. Commands compose one; the renderer only draws it."""

from typing import Literal

from bot.words import Lang
from engine.board.cell import Cell
from engine.unit import Record, UnitId
from engine.views import View

Theme = Literal["light", "dark"]
Cells = tuple[Cell, ...]


class Overlay(Record, frozen=True, kw_only=True):
    """The highlights. A unit's range holds the cells where its `at` may end."""

    focus: UnitId | None = None
    """The unit that the highlights belong to. The current unit is marked in any case."""
    walk: Cells = ()
    run: Cells = ()
    """Only those that a walk does not reach."""
    step: Cells = ()
    provoking: Cells = ()
    """Of the three above, or at the end of `path`: those that draw a free attack on the way."""
    falls: Cells = ()
    """Cells that can be reached only by falling."""
    bands: tuple[Cells, ...] = ()
    """Where a weapon reaches, from its basic band to its extreme one."""
    targets: tuple[tuple[UnitId, int | None], ...] = ()
    """With the percent chance to hit, where dice decide."""
    blocked: tuple[UnitId, ...] = ()
    """Units in range to which `focus` has no line of sight."""
    rear: Cells = ()
    threat: Cells = ()
    zones: Cells = ()
    area: Cells = ()
    """What a blast or a template covers."""
    caught: tuple[UnitId, ...] = ()
    """The units in `area`."""
    path: Cells = ()
    """From the starting cell to the last."""
    damage: tuple[tuple[UnitId, int], ...] = ()
    """Just dealt. Healing is negative."""


class Scene(Record, frozen=True, kw_only=True):
    battle: View
    """Everything in it is drawn, and a hidden unit in it is marked as hidden."""
    overlay: Overlay = Overlay()
    whole: bool = False
    """The whole map, not a crop to the action."""
    around: Cell | None = None
    unseen: bytes = b""
    """A mask (`engine.board.masks`) of the cells never seen. A wall that has been seen is not."""
    remembered: bytes = b""
    """A mask of the cells seen before, and not now."""
    fog_as_tint: bool = False
    """For the GM: `unseen` is shaded, not covered."""
    goals: tuple[tuple[Cell, str | None], ...] = ()
    """Cells to be reached, each with the team that it is a goal for."""
    lang: Lang = "ja"
    theme: Theme = "light"
