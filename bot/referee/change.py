"""A change to the battle, from its first event to its place in the history."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.access.authority import with_names
from bot.access.secrecy import is_secret
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Beat, Change, Note, Outcome, Part, Telling
from bot.model.session import Session
from bot.model.store import Write
from bot.words import Words
from engine import fog
from engine.applying import apply
from engine.battle import Battle
from engine.corrections import resume
from engine.events import (
    Damaged,
    Event,
    Revealed,
    Sought,
)
from engine.planning import Plan
from engine.play import Play
from engine.sighting import strays
from engine.systems.registry import settle
from engine.unit import Unit, UnitId
from engine.views import public_events


class Stage:
    """Change `play`, `tell` what was done, and `close`."""

    def __init__(self, call: Call, session: Session, change: Change) -> None:
        self.call, self.before = call, change.before
        self.session = with_names(session, call.message)
        self.play = Play(session.battle, call.dice)
        self.play.events += change.events
        self._inherited = len(change.events)
        self.writes: list[Write] = []
        self.undoable, self.rewinds = change.undoable, change.rewinds
        self._beats, self._told = list(change.beats), len(change.events)

    @classmethod
    def of(cls, call: Call, session: Session | None = None) -> "Stage":
        session = session or call.session
        return cls(call, session, Change(session))

    @property
    def words(self) -> Words:
        return self.session.words

    def tell(
        self,
        part: Part,
        *about: Unit,
        secret: bool = False,
        figures: bool = False,
        cover: Part = "",
    ) -> None:
        """Adds a line after the events so far. A `secret` one is for the GMs: see `Telling`."""
        self._beat(Telling((part,), about, "gms" if secret else "table", figures, cover))

    def carry_out(self, planned: Plan) -> None:
        """Echoes a plan, then applies it."""
        actor = self.play[planned.unit]
        secret = self.under_fog(planned)
        self.tell(
            Note("action.echo", unit=actor, actions=shows.Echo(planned)), actor, secret=secret
        )
        for warning in (warning for step in planned.steps for warning in step.warnings):
            key = "action.forced" if planned.forced else "action.warning"
            self.tell(Note(key, reason=warning), actor, secret=secret)
        apply(self.play, planned)

    def under_fog(self, planned: Plan) -> bool:
        """Whether a visible NPC's plan takes it where the players cannot follow."""
        battle, routes = self.play.battle, (step.route for step in planned.steps if step.route)
        actor = self.play[planned.unit]
        return any(strays(battle, actor, route.path) for route in routes)

    def tell_order(self, *moved: Unit) -> None:
        """Unless only hidden units have moved in it, which the channel must not notice."""
        battle = self.play.battle
        if battle.started and not (moved and all(is_secret(battle, unit) for unit in moved)):
            self.tell(shows.Order())

    def retell_order(self) -> None:
        """An order that was told before the units changed is told now instead."""
        stale = [n for n, beat in enumerate(self._beats) if beat.telling.parts == (shows.Order(),)]
        for place in stale:
            self._beats[place] = replace(self._beats[place], telling=Telling(()))
        if stale:
            self.tell(shows.Order())

    def pass_over(self, kind: type[Event]) -> None:
        """Tells the events so far, apart from a kind that the caller shows in its own way."""
        self._beat(Telling(()), skip=kind)

    def bookmark(self) -> Callable[[], None]:
        """Gives a way to take back all that is played and told from now on."""
        battle, events = self.play.battle, len(self.play.events)
        beats, told, rewind_dice = len(self._beats), self._told, self.play.dice.bookmark()

        unsettled = self.play.unsettled.copy()

        def rewind() -> None:
            self.play.battle, self._told = battle, told
            del self.play.events[events:], self._beats[beats:]
            self.play.unsettled = unsettled.copy()
            rewind_dice()

        return rewind

    def close(self) -> Outcome:
        if not self.rewinds:
            settle(self.play)
        if fog.is_foggy(self.play.battle) and not self.rewinds:
            resume(self.play)
        if self._told < len(self.play.events):
            self._beat(Telling(()))
        events, beats = tuple(self.play.events), tuple(self._beats)
        return Outcome(
            change=Change(self.before, events, beats, self.undoable, self.rewinds),
            session=self.session.changed(battle=self.play.battle, dealt=self._dealt()),
            writes=tuple(self.writes),
        )

    def _dealt(self) -> dict[UnitId, int]:
        """The summary is public, so it leaves out what an area did to a hidden unit."""
        dealt = dict(self.session.dealt)
        for event in public_events(self.play.events[self._inherited :]):
            if isinstance(event, Damaged) and event.source is not None:
                dealt[event.source] = dealt.get(event.source, 0) + event.amount
        return dealt

    def _beat(self, telling: Telling, skip: type | tuple[()] = ()) -> None:
        events = tuple(e for e in self.play.events[self._told :] if not isinstance(e, skip))
        self._beats.append(Beat(self.play.battle, events, telling))
        self._told = len(self.play.events)


def followed_by(first: Outcome, second: Outcome) -> Outcome:
    """Two outcomes as one, where the second's handler was given the session that the first left."""
    change = first.change or second.change
    if first.change and second.change:
        change = Change(
            first.change.before,
            first.change.events + second.change.events,
            first.change.beats + second.change.beats,
            undoable=first.change.undoable and second.change.undoable,
            rewinds=first.change.rewinds and second.change.rewinds,
        )
    return second.but(
        told=first.told + second.told,
        change=change,
        session=second.session or first.session,
        why=second.why or first.why,
        pings=tuple(dict.fromkeys(first.pings + second.pings)),
        speech="\n".join(filter(None, (first.speech, second.speech))),
        narration="\n".join(filter(None, (first.narration, second.narration))),
        writes=first.writes + second.writes,
    )


def recorded(call: Call, outcome: Outcome) -> Outcome:
    """With its change, however many handlers made it, as one step of the history."""
    change, session = outcome.change, outcome.session
    if not change or not session or change.rewinds or session.battle == change.before.battle:
        return _narrated(call, outcome) if outcome.narration else outcome
    session = session.changed(
        undo=change.before.revision if call.open_session else None,
        redo_stack=(),
        undoable_by=call.user
        if change.undoable and _can_take_back(call, change, session.battle)
        else None,
    )
    return outcome.but(session=session)


def _narrated(call: Call, outcome: Outcome) -> Outcome:
    """Narration is a step of its own, or an undo meant for it would take back something else."""
    session = outcome.session or call.session
    step = session.changed(undo=call.session.revision, redo_stack=(), undoable_by=None)
    return outcome.but(session=step)


def _can_take_back(call: Call, change: Change, after: Battle) -> bool:
    """Seeking counts as a discovery even when it finds nobody."""
    learned = any(isinstance(event, Revealed | Sought) for event in change.events)
    learned |= after.fog.seen != change.before.battle.fog.seen
    # What a hidden NPC rolls after a visible move must not show in a missing button.
    rolled = call.dice.rolled_openly if public_events(change.events) else call.dice.rolled
    return not learned and not rolled
