"""What a handler can ask to have shown. `bot.present` makes each from its audience's view."""

from collections.abc import Sequence

from msgspec import Struct

from bot.model.session import Request, Session
from bot.model.store import Entry
from bot.scene import Overlay
from engine.actions import Action
from engine.ai.trial import Result as Trial
from engine.battle import Battle, Goal
from engine.board.cell import Cell
from engine.dice.notation import Roll
from engine.planning import Plan
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.unit import Counter, Unit, UnitId, Weapon
from engine.views import View


class Show(Struct, frozen=True):
    """Each has a function in `bot.present`, marked `@put.register`."""


class Team(Show, frozen=True):
    """A team's name."""

    team: str | None


class Movers(Show, frozen=True):
    """A menu of the units that an explorer can move."""

    units: Sequence[Unit]


class Ways(Show, frozen=True):
    """Menus of where an explorer can go, alone or with the party."""

    actor: Unit
    together: bool = False


class Hp(Show, frozen=True):
    unit: UnitId


class Conditions(Show, frozen=True):
    """Its statuses and effects."""

    unit: Unit


class Sheet(Show, frozen=True):
    unit: UnitId


class Everyone(Show, frozen=True):
    """A line for each unit."""


class Order(Show, frozen=True):
    """The turn order."""


class Awaited(Show, frozen=True):
    """Whose turn or defence it is."""


class Winners(Show, frozen=True):
    """Nothing until the battle is decided."""


class Goals(Show, frozen=True):
    """A line for each goal that the reader may know of."""


class GoalLine(Show, frozen=True):
    goal: Goal


class GoalMenu(Show, frozen=True):
    """Goals to give a team, or without one the teams, and the goals to remove."""

    team: str | None = None


class Table(Show, frozen=True):
    """The board with what can be done next. The sender's own, if it is for them alone."""

    whole: bool = False
    around: Cell | None = None
    as_text: bool = False


class Heading(Show, frozen=True):
    """The turn's heading, or else what the table waits for."""


class Picture(Show, frozen=True):
    overlay: Overlay


class Range(Show, frozen=True):
    unit: UnitId
    via: tuple[Cell, ...] = ()
    jump: bool = False


class Zones(Show, frozen=True):
    unit: UnitId


class Targets(Show, frozen=True):
    unit: Unit


class Deeds(Show, frozen=True):
    """Actions in words."""

    actor: Unit
    actions: Sequence[Action]


class Meaning(Show, frozen=True):
    """How actions were read, for programs."""

    view: View
    actions: Sequence[Action]


class Echo(Show, frozen=True):
    """A plan in words, with its costs."""

    plan: Plan


class Preview(Show, frozen=True):
    """What actions would do."""

    actor: Unit
    actions: Sequence[Action]


class Suggestion(Show, frozen=True):
    """The blows and the path of an NPC's plan."""

    plan: Plan


class Risks(Show, frozen=True):
    """What makes a plan worth a question, with yes and no."""

    actor: Unit
    plan: Plan


class Choices(Show, frozen=True):
    """Numbered readings to choose from."""

    actor: Unit
    options: Sequence[Sequence[Action]]


class Readings(Show, frozen=True):
    """What an uncertain message may mean, each a tap away."""

    actor: Unit
    about: str
    options: Sequence[Sequence[Action]]
    unread: str
    mark: str


class Remedies(Show, frozen=True):
    """The nearest legal actions to refused ones."""

    actor: Unit
    actions: Sequence[Action]


class Ruling(Show, frozen=True):
    """The paths and the rule behind a plan or a refusal."""

    of: Plan | Refusal


class TurnMenu(Show, frozen=True):
    actor: Unit
    kind: str
    page: int = 0


class Offer(Show, frozen=True):
    """A button. `label` is a locale key."""

    label: str
    command: str
    primary: bool = False


class Confirm(Show, frozen=True):
    """Yes and no, for the question with this stamp."""

    stamp: str


class Rolled(Show, frozen=True):
    roll: Roll
    result: str


class Topic(Show, frozen=True):
    topic: str
    rules: Ruleset


class RulesInForce(Show, frozen=True):
    rules: Ruleset


class Transcript(Show, frozen=True):
    """The log as a file."""

    session: Session
    entries: list[Entry]
    secrets: bool


class Odds(Show, frozen=True):
    battle: Battle
    results: list[Trial]
    asked: int


class Applicant(Show, frozen=True):
    """A request's buttons and, if `figures`, the newcomer's sheet."""

    request: Request
    figures: bool = False


class Character(Show, frozen=True):
    """A saved character, alone on a board under the rules in force."""

    alone: View


class Roster(Show, frozen=True):
    """Controls to join as a saved character, or to make one."""

    names: Sequence[str]


class Options(Show, frozen=True):
    """Menus of labels with their commands. `title` is a locale key."""

    title: str
    options: Sequence[tuple[str, str]]


class Level(Show, frozen=True):
    """A counter's value and maximum."""

    counter: Counter


class Counters(Show, frozen=True):
    unit: Unit


class PaletteForm(Show, frozen=True):
    """A form for more palette lines, which follow `command`."""

    command: str


class Shortcut(Show, frozen=True):
    """A button that belongs to no battle, with its `label`, or else a locale `key` for one."""

    command: str
    label: str = ""
    key: str = ""


class BatchForm(Show, frozen=True):
    """The form for many commands, with what it holds already."""

    text: str = ""


class Area(Show, frozen=True):
    """An area on the board, with who is in it."""

    cells: Sequence[Cell]
    source: UnitId | None = None


class Ability(Show, frozen=True):
    weapon: Weapon


class Abilities(Show, frozen=True):
    """A unit's weapons and abilities, with the form that adds one."""

    unit: Unit
    view: View
