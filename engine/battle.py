"""The whole state of a battle, immutable. Its changes keep its type, so a `View` stays one."""

from functools import cached_property
from typing import Any, Literal, Self

from msgspec.structs import replace

from engine.actions import Action
from engine.board.cell import Cell
from engine.board.map import Board
from engine.board.terrain import EdgeKind
from engine.rules import Options, Ruleset
from engine.strike import Strike
from engine.unit import Record, Unit, UnitId

Relation = Literal["ally", "enemy", "neutral"]


class Turn(Record, frozen=True, kw_only=True):
    """What a unit has done in a turn that has begun."""

    unit: UnitId
    deeds: tuple[str, ...] = ()
    bonus: int = 0
    """Move gained by waiting, until a walk or run uses it."""
    spent: int = 0
    """Half steps taken from a movement pool."""
    diagonals: int = 0
    shifted: bool = False
    delayed: bool = False
    dived: int = 0
    fresh: tuple[str, ...] = ()
    """Effects gained during this turn, which it does not use up."""
    struck: tuple[str, ...] = ()
    """The weapons used so far in an action of several attacks."""
    marks: tuple[str, ...] = ()
    """Whatever else the game system must remember until the turn ends."""
    reaction: bool = False
    """It is open only for one reaction, in the midst of another unit's turn."""


class Defence(Record, frozen=True, kw_only=True):
    """A hit that waits for its target's answer, and what is still to come after it."""

    strike: Strike
    roll: int
    strikes: tuple[Strike, ...] = ()
    actions: tuple[Action, ...] = ()
    forced: bool = False
    dared: tuple[UnitId, ...] = ()
    """Whose free attacks the attacker has agreed to draw."""


class Progress(Record, frozen=True, kw_only=True):
    """How far a battle had got when it was saved: the fields of `Battle` by the same names."""

    round: int
    order: tuple[UnitId, ...] = ()
    turns: tuple[Turn, ...] = ()
    queue: tuple[UnitId, ...] = ()
    delayed: tuple[Turn, ...] = ()
    reacted: tuple[UnitId, ...] = ()
    defence: Defence | None = None
    initiatives: dict[UnitId, tuple[int, ...]] = {}
    """The rolls of every unit that was there."""


class Base(Record, frozen=True, kw_only=True):
    at: Cell
    team: str | None = None


class Goal(Record, frozen=True, kw_only=True):
    """A way for a team to win. Just one of the other fields is set."""

    team: str
    capture: Cell | None = None
    """One of its side stands here."""
    defeat: UnitId | None = None
    survive: int | None = None
    """This round ends with one of its side standing."""
    bases: int | None = None
    """Its side holds this many."""

    @property
    def kind(self) -> str:
        return next(name for name in self.__struct_fields__[1:] if getattr(self, name) is not None)


class Fog(Record, frozen=True, kw_only=True):
    """What the players know of the map. Its sets of cells are masks (`engine.board.masks`)."""

    seen: bytes = b""
    """Remembered under `fog = sight`."""
    shown: bytes = b""
    """Uncovered by the GM, for `fog = manual`."""
    cells: tuple[tuple[Cell, str], ...] = ()
    edges: tuple[tuple[Cell, Cell, EdgeKind | None], ...] = ()
    """With `cells`: how things that have changed unwatched were last seen."""
    in_sight: bytes | None = None
    """Only in a view, whose own map could not say."""


class Battle(Record, frozen=True, kw_only=True, dict=True):
    board: Board
    rules: Ruleset
    title: str = ""
    units: tuple[Unit, ...] = ()
    """In the order that they were added."""
    next_id: UnitId = 1
    alliances: tuple[tuple[str, ...], ...] = ()
    bases: tuple[Base, ...] = ()
    goals: tuple[Goal, ...] = ()
    won: Goal | None = None
    """The first goal that was met in the open. It stands, whatever happens afterwards."""
    cleared: tuple[str, ...] = ()
    """Teams whose fallen have been taken off the board in this fight."""
    side: str | None = None
    """The players' own team, noted when someone is first given a unit on any team."""

    fog: Fog = Fog()

    round: int = 0
    """0 until the battle starts, and while its units explore."""
    exploring: bool = False
    """Turns are set aside, and each unit moves at will."""
    from_exploring: bool = False
    """The fight broke out while exploring, so the rooms not yet found have no part in it."""
    past_rounds: int = 0
    """Of the fights on this map that ended in exploring."""
    order: tuple[UnitId, ...] = ()
    turns: tuple[Turn, ...] = ()
    """The open turns, the current one first.

    There are several in a team's phase. A hidden unit's turn is also open alongside the next
    visible one, because a pause for it would give it away.
    """
    queue: tuple[UnitId, ...] = ()
    """Who is still to go in this round."""
    delayed: tuple[Turn, ...] = ()
    reacted: tuple[UnitId, ...] = ()
    """Who has made an opportunity attack in this round."""
    defence: Defence | None = None
    suspended: Progress | None = None
    """Where starting takes it up, if it was saved midway."""

    @cached_property
    def by_id(self) -> dict[UnitId, Unit]:
        return {unit.id: unit for unit in self.units}

    @cached_property
    def standing(self) -> tuple[Unit, ...]:
        return tuple([unit for unit in self.units if unit.hp])

    @property
    def options(self) -> Options:
        return self.rules.options

    @property
    def started(self) -> bool:
        return self.round > 0

    @property
    def in_play(self) -> bool:
        return self.started or self.exploring

    @property
    def pictures(self) -> set[str]:
        """The hashes of its portraits and its background."""
        digests = {unit.portrait for unit in self.units if unit.portrait}
        background = self.board.layout.background
        return digests | {background.image} if background else digests

    @property
    def current(self) -> Unit | None:
        return self.by_id[self.turns[0].unit] if self.turns else None

    def turn_of(self, unit: UnitId) -> Turn | None:
        for turn in self.turns:
            if turn.unit == unit:
                return turn
        return None

    def allied(self, a: str, b: str) -> bool:
        if a == b or not self.alliances:
            return a == b
        return any(a in teams and b in teams for teams in self.alliances)

    def relation(self, a: Unit, b: Unit) -> Relation:
        if a.team is None or b.team is None:
            return "ally" if a.id == b.id else "neutral"
        allied = a.team == b.team or (self.alliances and self.allied(a.team, b.team))
        return "ally" if allied else "enemy"

    def enemies(self, unit: Unit) -> list[Unit]:
        """The standing ones."""
        return [other for other in self.standing if self.relation(unit, other) == "enemy"]

    def allies(self, unit: Unit) -> list[Unit]:
        """The standing ones, without the unit itself."""
        return [
            other
            for other in self.standing
            if other.id != unit.id and self.relation(unit, other) == "ally"
        ]

    def riders(self, carrier: Unit) -> list[Unit]:
        return [unit for unit in self.units if unit.riding == carrier.id]

    def changed(self, **fields: Any) -> Self:
        return replace(self, **fields)

    def with_units(self, *changed: Unit) -> Self:
        by_id = self.by_id.copy()
        for unit in changed:
            if unit.id in by_id:
                by_id[unit.id] = unit
        return replace(self, units=tuple(by_id.values()))._indexed(by_id)

    def with_turn(self, turn: Turn) -> Self:
        turns = tuple([turn if old.unit == turn.unit else old for old in self.turns])
        return replace(self, turns=turns)._indexed(self.by_id)

    def _indexed(self, by_id: dict[UnitId, Unit]) -> Self:
        """A plan makes a battle for each small change, and looks a unit up in every one."""
        vars(self)["by_id"] = by_id
        return self

    def with_options(self, **options: Any) -> Self:
        return replace(self, rules=replace(self.rules, options=replace(self.options, **options)))
