"""A battle at a table: the rules' state, and who runs it and how."""

from typing import Any, Literal

from msgspec.structs import replace

from bot.model.messages import UserId
from bot.scene import Overlay, Scene, Theme
from bot.words import Lang, Words, words_for
from engine.actions import Action
from engine.battle import Battle
from engine.systems.registry import system_of
from engine.unit import Record, Unit, UnitId
from engine.views import View, concealed, fog_over


class Choice(Record, frozen=True, kw_only=True):
    label: str
    actions: tuple[Action, ...]


class Question(Record, frozen=True, kw_only=True):
    """Awaits its user's answer, and lapses when the battle changes."""

    kind: Literal["confirm", "choose", "offer"]
    user: UserId
    unit: UnitId
    choices: tuple[Choice, ...]
    forced: bool = False
    reaction: bool = False
    """The unit would act out of turn."""
    mark: str = ""
    """What names an offer in its buttons."""


class Request(Record, frozen=True, kw_only=True):
    """A `join` or a `claim` that awaits a GM's answer, however long the battle goes on."""

    number: int
    user: UserId
    unit: Unit
    joins: bool
    """The unit is new, and not one to be claimed."""
    asked: float | None
    """When the GM was last shown it. None while they have been asked something else since."""


class Settings(Record, frozen=True, kw_only=True):
    lang: Lang = "ja"
    theme: Theme = "light"
    pictures: bool = True
    listen: bool = True
    """Read declarations that have no prefix."""
    auto: bool = False
    joins: Literal["ask", "open"] = "ask"
    """Whether joining the players' side in a running battle waits for a GM."""
    zones: bool = False
    """Zones of control are drawn with every range."""
    remind: int = 0
    """Seconds until an idle player is reminded. 0 is never."""
    timer: int = 0
    """Seconds until an idle player's turn is ended. 0 is never."""


class Server(Record, frozen=True, kw_only=True):
    """A server's own settings. None is the host's default."""

    prefix: str | None = None
    lang: Lang | None = None
    move_fields: tuple[str, ...] | None = None
    dice: str | None = None
    """A game system's id, `common` or `off`."""
    channel_dice: dict[str, str] = {}
    """The same, for each channel that has chosen its own."""


class Session(Record, frozen=True, kw_only=True):
    id: int
    """Random, so that it tells nothing of other battles."""
    channel: str
    server: str
    gms: tuple[UserId, ...]
    battle: Battle
    settings: Settings = Settings()
    names: dict[UserId, str] = {}
    """Display names of those at the table."""
    finished: bool = False
    paused: bool = False

    revision: int = 0
    """Storage counts these. Numbers are never reused: undoing appends one too."""
    shown: int = 0
    """Counts only the changes that the channel sees, so that controls betray no secret."""
    turn_began: int = 0
    """The value of `shown` when the public turn began."""
    undo: int | None = None
    """The revision that holds the battle before its last change."""
    redo_stack: tuple[int, ...] = ()
    """The revisions that were undone, the latest last."""
    undoable_by: UserId | None = None
    """The player who made the last change, if it rolled and revealed nothing."""

    dealt: dict[UnitId, int] = {}
    """Damage by its dealer, for the closing summary."""

    caught: tuple[UnitId, ...] = ()
    """The units in the last area shown."""

    question: Question | None = None
    secret_question: Question | None = None
    """One about a hidden unit, which must not displace the channel's."""
    offers: tuple[Question, ...] = ()
    """Explorers all speak at once, so each has an offer of their own."""
    requests: tuple[Request, ...] = ()
    requested: int = 0
    """The last request's number. None is reused, so an old button admits nobody else."""
    why: str = ""
    """The working behind the last public ruling or roll."""
    idle_since: float = 0
    reminded: bool = False
    timeouts: int = 0
    """In a row, with nobody doing anything between."""
    due: float | None = None
    """When the table's clock next needs attention, in seconds since the epoch."""

    def changed(self, **fields: Any) -> "Session":
        return replace(self, **fields)

    def stirred(self, now: float) -> "Session":
        """Something has happened at the table, so its clock starts again."""
        return self.changed(idle_since=now, reminded=False, timeouts=0).scheduled()

    @property
    def words(self) -> Words:
        cell, wording = self.battle.options.cell_length, system_of(self.battle.rules).turns.wording
        return words_for(self.settings.lang, wording, float(cell[:-2]) if cell[-2:] == "ft" else 0)

    def scene(self, view: View, overlay: Overlay | None = None, **crop: Any) -> Scene:
        lang, theme = self.settings.lang, self.settings.theme
        crop |= fog_over(view)._asdict()
        crop["goals"] = tuple((goal.capture, goal.team) for goal in view.goals if goal.capture)
        return Scene(battle=view, overlay=overlay or Overlay(), lang=lang, theme=theme, **crop)

    @property
    def awaited(self) -> Unit | None:
        """The unit whose turn or defence the channel is waiting for."""
        battle = self.battle
        if battle.defence:
            return battle.by_id[battle.defence.strike.target]
        units = (battle.by_id[turn.unit] for turn in battle.turns)
        return next((unit for unit in units if not concealed(battle, unit)), None)

    def scheduled(self) -> "Session":
        """With `due` set to the next reminder or time-out. The GM is reminded, but not timed."""
        unit, settings = self.awaited, self.settings
        if unit is None or self.paused or self.finished:
            return self.changed(due=None)
        waits = (0 if self.reminded else settings.remind, settings.timer if unit.player else 0)
        soonest = min(filter(None, waits), default=None)
        return self.changed(due=None if soonest is None else self.idle_since + soonest)
