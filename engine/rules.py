"""A ruleset: the options that a table can change, and the tables of numbers behind them."""

import hashlib
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct, json

from engine.board.grid import GridKind
from engine.terms import Element, Reach, Share, Status, WeaponKind

Cost = Annotated[int, Meta(ge=0, le=99)]
Passing = Literal["block", "pass", "cost", "share"]
WeaponUse = Literal["attack", "shoot", "cast", "heal"]


class Table(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of a ruleset's parts. Defaults are left out of storage, so they never change."""


class Options(Table, frozen=True, kw_only=True):
    """Everything that `rule OPTION VALUE` and a scenario's `[rules]` can set."""

    initiative: Literal["individual", "sides"] = "individual"
    initiative_order: Literal["high", "low"] = "high"
    strict: bool = True
    resolution: Literal["auto", "manual"] = "auto"
    enemy_hp: Literal["exact", "bands"] = "exact"
    fog: Literal["off", "manual", "sight"] = "off"

    cell_length: str = "2m"
    cell_scale: Annotated[float, Meta(ge=0, le=1000)] = 1
    diagonal: Literal["none", "equal", "one_two", "two_one", "double"] = "equal"
    corners: Literal["free", "one_open", "both_open"] = "free"
    terrain_cost: Literal["entered", "dearer"] = "entered"
    pass_ally: Passing = "block"
    pass_enemy: Passing = "block"
    pass_neutral: Passing = "block"
    pass_cost: Cost = 1
    downed_cost: Cost = 1
    overlap: bool = False
    squeeze: bool = False
    jump_distance: Reach = 0
    ledge_cost: Cost = 1
    fall_damage: Cost = 0
    void_jump: Cost = 0
    void_damage: Annotated[int, Meta(ge=0, le=100_000)] = 0
    wind: Cost = 0
    mounts: Literal["any", "golems"] = "any"

    zoc: Literal["none", "stop", "block", "cost"] = "none"
    zoc_cost: Cost = 1
    zoc_range: Annotated[int, Meta(ge=0, le=20)] = 1
    zoc_sides: Literal["team", "npc"] = "team"
    engagement: bool = False
    break_out: Literal["weighed", "cost", "block", "free"] = "weighed"
    break_out_cost: Cost = 1
    weigh_by_size: bool = True
    engaged_move: Literal["shift_or_leave", "one_cell"] = "shift_or_leave"
    opportunity_attacks: bool = False

    facing: bool = False
    melee_room: bool = False
    weapons_in_hand: Literal["all", "one"] = "all"
    rating_cap: Annotated[int, Meta(ge=0, le=1000)] = 95
    rear_bonus: Annotated[int, Meta(ge=0, le=1000)] = 0
    wait_bonus: Cost = 0
    ward_radius: Reach = 3
    ward_blessing: Cost = 2
    base_recovery: Cost = 2
    effect_turns: Annotated[int, Meta(ge=1, le=1000)] = 3
    experience: bool = False


class Deed(Table, frozen=True, kw_only=True):
    """What one kind of action costs, and when it may be taken."""

    ap: Cost = 0
    kind: Literal["move", "combat", "other"] = "other"
    once: str | None = None
    """Deeds that share this name are taken once a turn between them."""
    after_moving: bool = True
    before_combat: bool = True
    after_combat: bool = True
    alone: bool = False
    """It excludes every other action in the turn."""


class WeaponRule(Table, frozen=True, kw_only=True):
    use: WeaponUse
    bands: tuple[Reach, ...] = ()
    penalties: tuple[Share, ...] = ()
    """Percent off the rating, band by band."""
    room: Annotated[int, Meta(ge=0, le=2)] = 0
    """Open flanks that it needs in melee."""
    water_loss: Share = 0


class StatusRule(Table, frozen=True, kw_only=True):
    """Rating modifiers at a distance of 0-1 and of 2 or more."""

    against: tuple[int, int] = (0, 0)
    own: tuple[int, int] = (0, 0)
    move: Share = 100
    """Percent of its speed that the bearer keeps."""
    crawls: bool = False


class Water(Table, frozen=True, kw_only=True):
    melee_loss: Share
    defence_loss: Share
    magic_loss: dict[Element, Share]
    """In place of the loss of magic with no element."""
    unhindered: tuple[Element, ...]
    lightning_radius: Reach
    sight: Reach
    breath: Cost
    breathless_rating: Cost
    breathless_damage: Cost
    dive: Cost
    run_up: Cost


class Ruleset(Table, frozen=True, kw_only=True, dict=True):
    name: str
    economy: str
    contact: str
    resolver: str
    """Names the game system. That decides the turns and contact, which the two above only label."""
    flight: Literal["altitude", "mode"] = "mode"
    """With `altitude`, flying is altitude, swimming is being in water and climbing is a status."""
    grid: GridKind = "square"
    """Of a map that does not name one."""
    indoors: bool = False
    """Whether walls reach the ceiling, on a map that does not say."""
    options: Options = Options()
    deeds: dict[str, Deed] = {}
    weapons: dict[WeaponKind, WeaponRule] = {}
    statuses: dict[Status, StatusRule] = {}
    water: Water | None = None
    unarmed_damage: str = "1D3"
    altitudes: tuple[int, int, int] = (0, 4, 10)
    """Metres."""
    cover: bool = False
    """Units and low obstacles give cover, and do not block a line."""
    wading: bool = False
    """Water takes twice the movement of a unit with no swimming speed."""
    corpses_give_way: bool = False
    """A unit may stop on the dead, who are only hard going."""
    fall_dice: str | None = None
    """The damage of each 10 ft of a fall, which the game system rolls."""
    unit: dict[str, int | str] = {}
    """The scenario fields of a unit that leaves them out."""

    @cached_property
    def counts_troops(self) -> bool:
        """HP are troops: they weigh in every blow, and leave no body when they are wiped out."""
        return self.resolver == "troops"

    @cached_property
    def flies_by_altitude(self) -> bool:
        """Flying, swimming and climbing follow from where a unit is, and are not modes."""
        return self.flight == "altitude"

    @cached_property
    def digest(self) -> str:
        """Its tables are not sorted first, since their order can matter."""
        return hashlib.sha256(json.encode(self)).hexdigest()
