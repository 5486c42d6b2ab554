"""A unit and what it carries. Ids identify units; names are only labels."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import limits
from engine.board.cell import Cell, Direction
from engine.terms import (
    EXHAUSTION,
    IMMOBILE,
    Ability,
    Check,
    Count,
    D20Roll,
    Element,
    Feature,
    Mode,
    Reach,
    Resistance,
    Share,
    Signed,
    Size,
    Stat,
    Status,
    Tag,
    WeaponKind,
)

UnitId = int

_SAPPED = frozenset(EXHAUSTION[3:])
"""The levels that halve the maximum HP."""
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
    save: str | None = None
    """`str 11`: a target that is hit saves against it as it lands."""
    save_ends: str | None = None
    """`wis 13`: rolled as each of the bearer's turns ends."""
    escape: Count | None = None
    """The DC of an action spent on breaking free."""
    source: str | None = None
    """The name of the unit that caused it."""
    concentration: bool = False
    """It lasts only while its source concentrates."""
    dice: dict[D20Roll, str] = {}
    """Added to those rolls: `+1D4`."""
    ends_on: Literal["damage", "turn_start"] | None = None
    """It ends early as its bearer takes damage, or as its bearer's turn comes round."""


class Stance(Record, frozen=True, kw_only=True):
    """What a unit's standard actions have left standing."""

    dodging: bool = False
    readied: str | None = None
    helps: UnitId | None = None
    distracts: tuple[UnitId, ...] = ()
    """The enemies that were beside it when it helped."""
    stealth: Signed | None = None
    """The check with which it is hiding."""
    grappler: UnitId | None = None


class Part(Record, frozen=True, kw_only=True):
    """More damage, of a type of its own."""

    damage: str
    element: Element | None = None
    save: str | None = None
    """Against this part alone, after a hit: `con 11 half`."""


class Weapon(Record, frozen=True, kw_only=True):
    name: str
    kind: WeaponKind = "one_handed"
    damage: str = "1D6"
    element: Element | None = None
    bands: Annotated[tuple[Reach, ...], Meta(max_length=4)] = ()
    """The last cell of each band, from basic to extreme. Empty: those of its kind."""
    stowed: bool = False
    hit: Signed | None = None
    """Its attack bonus, in place of its bearer's."""
    extra: Annotated[tuple[Part, ...], Meta(max_length=6)] = ()
    save: str | None = None
    """`dex 15 half` or `wis 13 none`: each target saves, and there is no attack roll."""
    auto_hit: bool = False
    after_hit: bool = False
    """It follows a melee hit of this turn, on the same target, and shares a critical one."""
    concentration: bool = False
    action: Literal["action", "bonus", "reaction", "free"] = "action"
    recharge: Annotated[int, Meta(ge=1, le=6)] | None = None
    """The least face of a D6 that brings it back once it is `spent`."""
    spent: bool = False
    shares: str | None = None
    """Weapons that give the same name here are spent and recharged together."""
    hp_pool: str | None = None
    """Dice for the HP of those whom its effect overcomes, the weakest first."""
    upcast: str | None = None
    """What each level of a higher slot adds: dice, or one to its `rays` or its `targets`."""
    teleport: str | None = None
    magical: bool = False
    light: bool = False
    """It can be fought with in each hand, as every dagger can."""
    rays: Annotated[int, Meta(ge=1, le=20)] = 1
    """Separate strikes, shared out among its targets."""
    targets: Annotated[int, Meta(ge=1, le=20)] = 1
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
        special = self.save or self.recharge or self.teleport or self.action != "action"
        return not (self.cost or self.area or special)

    @property
    def harmless(self) -> bool:
        """It has only its effect, to which no damage bonus is added."""
        return self.damage == "0" and bool(self.effect or self.teleport or self.save)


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
    resist: dict[Element, Resistance] = {}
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

    abilities: dict[Ability, Annotated[int, Meta(ge=1, le=30)]] = {}
    saves: dict[Ability, Signed] = {}
    checks: dict[Check, Signed] = {}
    attacks: int | tuple[str, ...] = 1
    """In one Attack action: how many, or with which weapons."""
    initiative_bonus: Signed | None = None
    immune: tuple[Status, ...] = ()
    resist_nonmagical: dict[Element, Share] = {}
    features: tuple[Feature, ...] = ()
    sneak_attack: str | None = None
    blindsight: str | None = None
    creature: str | None = None
    challenge: str | None = None
    traits: tuple[str, ...] = ()
    """Rules that are the table's to apply, as text."""
    hit_die: Annotated[int, Meta(ge=2, le=20)] = 8
    short_rest: tuple[str, ...] = ()
    """The counters that a short rest refills."""
    concentrating: str | None = None
    death_saves: tuple[Count, Count] | None = None
    """Successes and failures, from when it drops to 0 HP until it wakes."""
    stance: Stance = Stance()

    fly: str | None = None
    swim: str | None = None
    climb: str | None = None
    move: int | float | str | None = None
    """Cells, or a length such as `30ft` or `9m`. None has no limit."""
    mode: Mode = "walk"
    size: Size = "medium"
    footprint: Annotated[int, Meta(ge=1, le=limits.FOOTPRINT)] | None = None
    held_by: Annotated[int, Meta(ge=1, le=limits.UNITS)] | None = None
    can_fly: bool = False
    altitude: Reach = 0
    """One of the ruleset's altitudes or, where flight is a mode, cells above the ground."""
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
        if stat == "max_hp" and not _SAPPED.isdisjoint(self.conditions):
            return max(1, (base + self.bonus(stat)) // 2)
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
