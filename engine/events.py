"""What happened, for wording, logs and replays. Tags are stored, so they never change."""

from typing import Literal

from msgspec import Struct

from engine.actions import Gait, MinorVerb
from engine.board.cell import Cell, Direction
from engine.strike import Dealt, Strike, Term, Throw
from engine.terms import Mode
from engine.unit import Effect, UnitId


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="event"):
    secret: bool = False
    """Its unit was hidden at the time."""


class InitiativeRolled(_Event, frozen=True, tag="InitiativeRolled"):
    unit: UnitId
    roll: int
    throw: Throw | None = None


class RoundBegan(_Event, frozen=True, tag="RoundBegan"):
    round: int


class TurnBegan(_Event, frozen=True, tag="TurnBegan"):
    unit: UnitId


class TurnEnded(_Event, frozen=True, tag="TurnEnded"):
    unit: UnitId


class Waited(_Event, frozen=True, tag="Waited"):
    unit: UnitId
    bonus: int


class Delayed(_Event, frozen=True, tag="Delayed"):
    unit: UnitId
    target: UnitId


class Moved(_Event, frozen=True, tag="Moved"):
    unit: UnitId
    gait: Gait
    path: tuple[Cell, ...]
    cost: int
    """Half steps."""


class Faced(_Event, frozen=True, tag="Faced"):
    unit: UnitId
    direction: Direction


class Flew(_Event, frozen=True, tag="Flew"):
    unit: UnitId
    level: int


class Dived(_Event, frozen=True, tag="Dived"):
    unit: UnitId
    depth: int


class ModeSet(_Event, frozen=True, tag="ModeSet"):
    unit: UnitId
    mode: Mode


class Mounted(_Event, frozen=True, tag="Mounted"):
    unit: UnitId
    target: UnitId


class Dismounted(_Event, frozen=True, tag="Dismounted"):
    unit: UnitId
    at: Cell


class DoorMoved(_Event, frozen=True, tag="DoorMoved"):
    unit: UnitId
    at: Cell
    open: bool


class Struck(_Event, frozen=True, tag="Struck"):
    """An attack was made. `hit` is None where it is left to the table."""

    unit: UnitId
    strike: Strike
    roll: int | None = None
    hit: bool | None = None


class Swept(_Event, frozen=True, tag="Swept"):
    """An ability with an area was used. What it does to each unit follows."""

    unit: UnitId
    name: str
    cells: tuple[Cell, ...]
    caught: bool = True
    """Whether it touches anyone who is not hidden."""


class Defended(_Event, frozen=True, tag="Defended"):
    """`roll` is None where the target took the hit."""

    unit: UnitId
    strike: Strike
    roll: int | None
    avoided: bool


class Damaged(_Event, frozen=True, tag="Damaged"):
    unit: UnitId
    amount: int
    hp: int
    """What is left."""
    source: UnitId | None = None
    dice: str = ""
    """The roll or figure that `terms` were applied to, as it is shown."""
    terms: tuple[Term, ...] = ()
    parts: tuple[Dealt, ...] = ()
    """What `dice` is the sum of, where damage has types."""
    excess: int = 0
    """What was left over at 0 HP."""
    critical: bool = False


class Tested(_Event, frozen=True, tag="Tested"):
    """A save or a check."""

    unit: UnitId
    kind: Literal["save", "check", "death"]
    name: str
    throw: Throw
    dc: int | None = None
    against: str = ""
    passed: bool = False


class Noted(_Event, frozen=True, tag="Noted"):
    """Something that only one game system knows of. The locale key `noted.<key>` words it."""

    unit: UnitId
    key: str
    facts: dict[str, str | int] = {}
    target: UnitId | None = None


class Healed(_Event, frozen=True, tag="Healed"):
    unit: UnitId
    amount: int
    hp: int
    source: UnitId | None = None
    dice: str = ""


class Counted(_Event, frozen=True, tag="Counted"):
    """A counter changed."""

    unit: UnitId
    counter: str
    was: int
    now: int
    dice: str = ""


class Ticked(_Event, frozen=True, tag="Ticked"):
    """An effect acts on its bearer. What it does follows."""

    unit: UnitId
    effect: str


class Downed(_Event, frozen=True, tag="Downed"):
    unit: UnitId


class Fell(_Event, frozen=True, tag="Fell"):
    """`metres` is None for the void."""

    unit: UnitId
    metres: int | None
    feet: int | None = None
    """Where the game system is to roll the damage."""


class Breathless(_Event, frozen=True, tag="Breathless"):
    unit: UnitId
    turns: int


class EffectBegan(_Event, frozen=True, tag="EffectBegan"):
    unit: UnitId
    effect: Effect


class EffectEnded(_Event, frozen=True, tag="EffectEnded"):
    unit: UnitId
    effect: Effect


class Sought(_Event, frozen=True, tag="Sought"):
    unit: UnitId
    found: int


class Revealed(_Event, frozen=True, tag="Revealed"):
    unit: UnitId
    at: Cell


class LostSight(_Event, frozen=True, tag="LostSight"):
    """Fog closed over it."""

    unit: UnitId


class Did(_Event, frozen=True, tag="Did"):
    """An action whose meaning is the table's."""

    unit: UnitId
    verb: MinorVerb | Literal["sense", "do"]
    text: str = ""
    target: UnitId | None = None


class Captured(_Event, frozen=True, tag="Captured"):
    unit: UnitId
    at: Cell


class CutShort(_Event, frozen=True, tag="CutShort"):
    """The rest of a declaration was dropped."""

    unit: UnitId


class Joined(_Event, frozen=True, tag="Joined"):
    unit: UnitId
    at: Cell


class Placed(_Event, frozen=True, tag="Placed"):
    unit: UnitId
    at: Cell


class Lapsed(_Event, frozen=True, tag="Lapsed"):
    """A hidden unit's turn, which nobody had ended."""

    unit: UnitId


class Renamed(_Event, frozen=True, tag="Renamed"):
    unit: UnitId
    was: str


class CrowdedOut(_Event, frozen=True, tag="CrowdedOut"):
    unit: UnitId


Event = (
    InitiativeRolled
    | Lapsed
    | Renamed
    | CrowdedOut
    | RoundBegan
    | TurnBegan
    | TurnEnded
    | Waited
    | Delayed
    | Moved
    | Faced
    | Flew
    | Dived
    | ModeSet
    | Mounted
    | Dismounted
    | DoorMoved
    | Struck
    | Swept
    | Defended
    | Damaged
    | Tested
    | Noted
    | Healed
    | Counted
    | Ticked
    | Downed
    | Fell
    | Breathless
    | EffectBegan
    | EffectEnded
    | Sought
    | Revealed
    | LostSight
    | Did
    | Captured
    | CutShort
    | Joined
    | Placed
)
