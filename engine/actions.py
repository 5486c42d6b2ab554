"""What a unit can declare. Units are named by id, weapons by name. Tags are stored."""

from typing import Literal

from msgspec import Struct

from engine.board.cell import Cell, Direction
from engine.terms import Mode
from engine.unit import Effect, UnitId

Gait = Literal["walk", "run", "step"]
AttackVerb = Literal["attack", "shoot", "cast"]
MinorVerb = Literal[
    "drop", "take_out", "crouch", "lie", "stand", "equip", "sheathe", "hand_over", "use"
]
ManeuverVerb = Literal[
    "dash",
    "disengage",
    "dodge",
    "help",
    "hide",
    "ready",
    "grapple",
    "shove",
    "push",
    "escape",
    "release",
    "search",
    "stabilise",
]


class _Action(Struct, frozen=True, omit_defaults=True, tag_field="do"):
    pass


class Move(_Action, frozen=True, tag="move"):
    gait: Gait
    to: Cell
    via: tuple[Cell, ...] = ()


class Face(_Action, frozen=True, tag="face"):
    direction: Direction


class Fly(_Action, frozen=True, tag="fly"):
    """Level 0 lands."""

    level: int
    feet: int | None = None
    """A height, in place of the level."""


class Dive(_Action, frozen=True, tag="dive"):
    """To a depth in feet: 0 surfaces, and None goes as deep as one turn allows."""

    depth: int | None = None


class SetMode(_Action, frozen=True, tag="setmode"):
    mode: Mode


class Attack(_Action, frozen=True, tag="attack"):
    verb: AttackVerb
    targets: tuple[UnitId, ...]
    weapon: str | None = None
    at: Cell | None = None
    toward: Direction | None = None
    """An area is aimed at a cell, in a direction, or at its one target."""
    hit: int = 0
    damage: int = 0
    """The speaker's own modifiers, for this attack alone."""
    advantage: bool = False
    disadvantage: bool = False
    dice: str = ""
    """Added to the roll to hit: `+1D4`."""
    damage_dice: str = ""
    bonus: bool = False
    """It is meant as a bonus action."""
    slot: int = 0
    """The level of the spell slot to spend, if not the one on the sheet."""
    shares: tuple[int, ...] = ()
    """How many of a spell's darts each target gets. With none, they are dealt round in turn."""


class Maneuver(_Action, frozen=True, tag="maneuver"):
    """A standard action of a game system that has them. The modifiers are for its check."""

    verb: ManeuverVerb
    target: UnitId | None = None
    text: str = ""
    bonus: bool = False
    hit: int = 0
    advantage: bool = False
    disadvantage: bool = False
    dice: str = ""


class Heal(_Action, frozen=True, tag="heal"):
    target: UnitId
    weapon: str | None = None
    at: Cell | None = None
    toward: Direction | None = None
    """An area's aim, in place of the target, which is then the healer."""
    bonus: bool = False
    slot: int = 0


class Support(_Action, frozen=True, tag="support"):
    """Support or interference. An effect with no `turns` lasts the ruleset's usual time."""

    targets: tuple[UnitId, ...]
    effect: Effect


class Ward(_Action, frozen=True, tag="ward"):
    effect: Effect
    radius: int | None = None


class UseSkill(_Action, frozen=True, tag="useskill"):
    name: str
    target: UnitId


class Sense(_Action, frozen=True, tag="sense"):
    text: str = ""


class Seek(_Action, frozen=True, tag="seek"):
    pass


class Minor(_Action, frozen=True, tag="minor"):
    verb: MinorVerb
    item: str = ""
    target: UnitId | None = None
    bonus: bool = False


class Door(_Action, frozen=True, tag="door"):
    """The door on a cell or on the edge toward it. With no cell, the only one within reach."""

    open: bool
    at: Cell | None = None


class Mount(_Action, frozen=True, tag="mount"):
    """Rides, boards or clings. With no carrier, the one in the unit's own cell."""

    carrier: UnitId | None = None
    cling: bool = False


class Dismount(_Action, frozen=True, tag="dismount"):
    to: Cell | None = None


class Do(_Action, frozen=True, tag="do"):
    text: str
    ap: int


class Wait(_Action, frozen=True, tag="wait"):
    pass


class Delay(_Action, frozen=True, tag="delay"):
    after: UnitId | None = None


class End(_Action, frozen=True, tag="end"):
    pass


Action = (
    Move
    | Face
    | Fly
    | Dive
    | SetMode
    | Attack
    | Maneuver
    | Heal
    | Support
    | Ward
    | UseSkill
    | Sense
    | Seek
    | Minor
    | Door
    | Mount
    | Dismount
    | Do
    | Wait
    | Delay
    | End
)
