"""A unit and what it carries. Ids identify units; names are only labels."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import limits
from engine.board.cell import Cell, Direction

UnitId = int
Count = Annotated[int, Meta(ge=0, le=limits.STAT)]
Signed = Annotated[int, Meta(ge=-limits.STAT, le=limits.STAT)]
Share = Annotated[int, Meta(ge=0, le=100)]
Reach = Annotated[int, Meta(ge=0, le=limits.MAP_SIDE)]

Size = Literal["fine", "tiny", "small", "medium", "large", "huge", "gargantuan"]
Mode = Literal["walk", "climb", "swim", "crawl", "fly", "jump", "burrow"]
Status = Literal[
    "fallen",
    "prone",
    "invisible",
    "running",
    "climbing",
    "off_balance",
    "crouching",
    "paralysis",
    "sleep",
    "petrification",
]
Tag = Literal["striker", "zircon", "mount", "golem", "transport"]
Element = Literal["fire", "water", "earth", "wind", "lightning", "light", "dark", "demonic"]
WeaponKind = Literal[
    "unarmed",
    "dagger",
    "one_handed",
    "two_handed",
    "gun1_one",
    "gun1_two",
    "gun2_one",
    "gun2_two",
    "bow",
    "wired",
    "magic",
    "healing",
]
Stat = Literal[
    "hit",
    "defence",
    "armour",
    "blessing",
    "damage",
    "move",
    "ap",
    "max_hp",
    "level",
    "extra_targets",
    "detection",
    "breath_bonus",
    "attack",
    "air_attack",
]

STATUSES: tuple[Status, ...] = get_args(Status)
IMMOBILE: frozenset[Status] = frozenset({"paralysis", "sleep", "petrification"})
_WIDTHS: dict[Size, int] = {"large": 2, "huge": 3, "gargantuan": 4}


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The base of stored values. Defaults are left out of storage, so they never change."""


class Effect(Record, frozen=True, kw_only=True):
    """A named change to a unit, which lasts `turns` of its bearer's turns (None: for good)."""

    name: str
    turns: Count | None = None
    changes: dict[Stat, Signed] = {}
    resist: dict[Element, Signed] = {}
    statuses: tuple[Status, ...] = ()
    strength: Signed = 0
    """Percent added to the strength of troops."""
    extra_hp: Count = 0
    """What is left of the extra HP that it gave. The bearer's figure includes it."""
    tick: dict[str, str] = {}
    """What is added to `hp` or a counter as each of the bearer's turns starts: `-2`, `+1D6`."""


class Weapon(Record, frozen=True, kw_only=True):
    name: str
    kind: WeaponKind = "one_handed"
    damage: str = "1D6"
    element: Element | None = None
    bands: Annotated[tuple[Reach, ...], Meta(max_length=4)] = ()
    """The last cell of each band, from basic to extreme. Empty: those of its kind."""
    stowed: bool = False
    cost: dict[str, Count] = {}
    """By counter, or `HP`. Paid on use, hit or miss."""
    range: str | None = None
    """In place of bands and their penalties: `6`, `30ft`, or normal and long, `80ft/320ft`."""
    area: str | None = None
    """A shape and its size: `circle 1`, `cone 15ft`."""
    effect: Effect | None = None
    """Lands on each target that is hit or healed."""

    def __hash__(self) -> int:
        """Its tables cannot be hashed, and readers keep what they know by a unit's weapons."""
        return hash((self.name, self.kind))

    @property
    def plain(self) -> bool:
        """It can be used without a thought for what it spends or whom else it strikes."""
        return not (self.cost or self.area)

    @property
    def harmless(self) -> bool:
        """It has only its effect, to which no damage bonus is added."""
        return self.damage == "0" and self.effect is not None


class Counter(Record, frozen=True, kw_only=True):
    """A named resource, such as MP."""

    now: Count
    most: Count | None = None
    """None for a pool with no maximum."""


class Skill(Record, frozen=True, kw_only=True):
    """A wargame unit's way to strengthen an ally, weaken an enemy or dispel weakenings."""

    name: str
    kind: Literal["strengthen", "weaken", "dispel"]
    percent: Share = 20
    turns: Count = 2
    range: Reach = 1
    stack: Count | None = None
    """An NPC stacks up to this many, and dispels at this many or more."""


class Unit(Record, frozen=True, kw_only=True):
    id: UnitId
    name: str
    at: Cell
    nicknames: tuple[str, ...] = ()
    portrait: str | None = None
    """The hash of a stored picture."""
    icon: str | None = None
    """An emoji, for a token with no portrait."""
    team: str | None = None
    player: str | None = None
    facing: Direction = Direction.N
    hidden: bool = False
    fogged: bool = False
    """It is hidden only because it is out of the players' sight."""
    met: bool = False
    """Under fog, the players have seen it."""
    initiative: Signed | None = None
    tiebreak: tuple[int, ...] = ()

    hp: Count = 1
    max_hp: Count = 1
    extra_hp: Count = 0
    veiled: bool = False
    """Only in a view: `hp` is a band from 0 to `max_hp`, not the true figure."""
    ap: Count = 0
    """What a turn starts with."""
    ap_left: Count = 0
    level: Count = 1
    hit: Signed = 0
    defence: Signed = 0
    armour: Count = 0
    blessing: Count = 0
    damage: Signed = 0
    """Added to every damage roll."""
    resist: dict[Element, Share] = {}
    rear_armour_loss: Share = 0
    extra_targets: Count = 0
    detection: Reach = 0
    darkvision: int | float | str = 0
    light: int | float | str = 0
    """How far what it carries shines. Both are cells, or a length."""
    auto_defend: bool = False
    weapons: tuple[Weapon, ...] = ()
    tags: tuple[Tag, ...] = ()
    statuses: tuple[Status, ...] = ()
    effects: tuple[Effect, ...] = ()

    counters: dict[str, Counter] = {}
    params: dict[str, str] = {}
    """What `{name}` stands for in dice: mostly a figure, but it may be dice or name others."""
    palette: tuple[str, ...] = ()
    """Lines to roll, each with its comment."""

    move: int | float | str | None = None
    """Cells, or a length such as `30ft` or `9m`. None has no limit."""
    mode: Mode = "walk"
    size: Size = "medium"
    footprint: Annotated[int, Meta(ge=1, le=limits.FOOTPRINT)] | None = None
    held_by: Annotated[int, Meta(ge=1, le=limits.UNITS)] | None = None
    can_fly: bool = False
    altitude: Annotated[int, Meta(ge=0, le=2)] = 0
    waited: bool = False

    depth: Count = 0
    """Feet below the surface."""
    breath_held: Count = 0
    """Turns begun in water since it last had air."""
    breath_bonus: Count = 0
    load: Annotated[float, Meta(ge=0, le=limits.STAT)] = 0
    """Kilograms carried, which slow diving."""

    seats: Count = 0
    owner: UnitId | None = None
    """Of a mount: the rider who steers. None: the first to mount."""
    riding: UnitId | None = None
    """The mount, transport or clung-to unit that carries it."""

    attack: Count = 0
    air_attack: Count = 0
    min_range: Reach = 1
    max_range: Reach = 1
    skills: tuple[Skill, ...] = ()

    trait: str | None = None
    squad: str | None = None
    sight: Reach | None = None
    retreat_at: Share | None = None
    """The percent of troops or HP lost at which it turns back."""
    awake: bool = False
    idle_turns: Count = 0

    @property
    def down(self) -> bool:
        return self.hp == 0

    @property
    def width(self) -> int:
        return self.footprint or _WIDTHS.get(self.size, 1)

    @property
    def flying(self) -> bool:
        return self.altitude > 0 or self.mode == "fly"

    @property
    def conditions(self) -> tuple[Status, ...]:
        """Its own statuses and those that its effects impose."""
        if not self.effects:
            return self.statuses
        imposed = (status for effect in self.effects for status in effect.statuses)
        return tuple(dict.fromkeys((*self.statuses, *imposed)))

    @property
    def immobile(self) -> bool:
        return not IMMOBILE.isdisjoint(self.conditions)

    def bonus(self, stat: Stat) -> int:
        return sum(effect.changes.get(stat, 0) for effect in self.effects) if self.effects else 0

    def stat(self, stat: Stat) -> int:
        """A stat with its effects. Move is a length: see `engine.movement.speed`."""
        base: int = getattr(self, stat)
        return base + self.bonus(stat)

    def resistance(self, element: Element | None) -> int:
        """Percent. Below 0 is a weakness."""
        if element is None:
            return 0
        granted = sum(effect.resist.get(element, 0) for effect in self.effects)
        return min(100, self.resist.get(element, 0) + granted)

    def bearing(self, effects: tuple[Effect, ...]) -> "Unit":
        """With these effects in place of its own. The extra HP of each comes and goes with it."""
        own = max(0, self.extra_hp - sum(effect.extra_hp for effect in self.effects))
        extra = min(limits.STAT, own + sum(effect.extra_hp for effect in effects))
        return self.changed(effects=effects, extra_hp=extra)

    def changed(self, **fields: Any) -> "Unit":
        return replace(self, **fields)
