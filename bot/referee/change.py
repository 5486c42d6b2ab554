"""A change to the battle, from its first event to the reply and the revision that it becomes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from bot.access.audience import channel_view, insiders, secret_turn, with_names
from bot.model.call import CLOCK, Call, Outcome
from bot.model.messages import Control, Post, Reply, UserId
from bot.model.session import Session
from bot.model.store import Write
from bot.present.actions import worded_plan
from bot.present.announcing import announcement, turn_mark
from bot.present.controls import button
from bot.present.events import Narrator
from bot.present.overlays import with_aftermath
from bot.present.posts import lines_of, secret_post, table_post
from bot.present.reports import attacks_report
from bot.present.units import order_lines, turn_heading
from bot.words import Words
from engine.applying import apply
from engine.events import (
    Damaged,
    Defended,
    Event,
    Healed,
    InitiativeRolled,
    Revealed,
    Sought,
    Struck,
)
from engine.guidance import on_its_turn
from engine.planning import Plan
from engine.play import Play
from engine.unit import Unit
from engine.views import actor_view

_RULINGS = (Struck, Defended, Damaged, Healed, InitiativeRolled)

FOLLOW_UPS: list[Callable[["Stage"], Awaitable[None]]] = []
"""Run before any stage closes, to carry the battle on by themselves."""


@dataclass
class Line:
    text: str
    to: tuple[UserId, ...] = ()
    """Empty for the channel."""


@dataclass
class Stage:
    """Change `play`, `tell` what was done, and `close`. Events are worded and routed from there."""

    call: Call
    session: Session
    play: Play
    data: dict[str, Any] = field(default_factory=dict)
    writes: list[Write] = field(default_factory=list)
    offers: list[Control] = field(default_factory=list)
    """Added to the channel's controls."""
    why: str = ""
    undoable: bool = False
    """Its player may take it back, unless it rolls or reveals."""
    rewinds: bool = False
    """It is an undo or redo, which keeps the history itself."""

    def __post_init__(self) -> None:
        self.before = self.session
        self.session = with_names(self.session, self.call.message)
        self._lines: list[Line] = []
        self._told = 0

    @classmethod
    def of(cls, call: Call, session: Session | None = None) -> "Stage":
        session = session or call.session
        return cls(call, session, Play(session.battle, call.dice))

    @property
    def words(self) -> Words:
        return self.session.words

    def tell(self, text: str, about: Unit | None = None, *, secret: bool = False) -> None:
        """Adds a line. A `secret` one is for the GMs, and one about a hidden unit its insiders."""
        self._narrate()
        to = insiders(self.session, about) if about and about.hidden else ()
        if text:
            self._lines.append(Line(text, self.session.gms if secret else to))

    def carry_out(self, planned: Plan) -> None:
        """Echoes a plan, then applies it."""
        actor, words = self.play[planned.unit], self.words
        self.tell(words("action.echo", unit=actor, actions=worded_plan(planned, words)), actor)
        for warning in (warning for step in planned.steps for warning in step.warnings):
            key = "action.forced" if planned.forced else "action.warning"
            self.tell(words(key, reason=warning), actor)
        apply(self.play, planned)

    def tell_order(self) -> None:
        view = channel_view(self.play.battle)
        if view.started:
            self.tell(lines_of(*order_lines(view, self.session.names, self.words)))

    def pass_over(self, kind: type[Event]) -> None:
        """Words the events so far, apart from a kind that the caller shows in its own way."""
        self._narrate(skip=kind)

    def bookmark(self) -> Callable[[], None]:
        """Gives a way to take back all that is played and told from now on."""
        battle, events = self.play.battle, len(self.play.events)
        lines, told, rewind_dice = len(self._lines), self._told, self.play.dice.bookmark()

        def rewind() -> None:
            self.play.battle, self._told = battle, told
            del self.play.events[events:], self._lines[lines:]
            rewind_dice()

        return rewind

    async def close(self) -> Outcome:
        undoable = self.undoable
        for follow_up in () if self.rewinds else FOLLOW_UPS:
            mark = len(self.play.events)
            await follow_up(self)
            undoable &= all(event.secret for event in self.play.events[mark:])
        return self._outcome(undoable)

    def _outcome(self, undoable: bool) -> Outcome:
        self._narrate()
        self.session = self._recorded(undoable)
        public = self._public_post(undoable)
        posts = (*([public] if public else []), *self._secret_posts())
        battle, events = self.play.battle, tuple(self.play.events)
        data = {"attacks": attacks_report(battle, events)} | self.data
        waits = battle.defence is not None and battle.defence != self.before.battle.defence
        return Outcome(
            Reply(status="asked" if waits else "ok", posts=posts, data=data),
            session=self.session,
            events=events,
            said=self._speech() if public else "",
            log=public.text if public else "",
            secret_log=lines_of(*(line.text for line in self._lines if line.to)),
            writes=tuple(self.writes),
        )

    def _speech(self) -> str:
        """What was typed is logged only where the channel saw it."""
        return "" if self.call.message.addressed else self.call.message.text

    def _narrate(self, skip: type | tuple[()] = ()) -> None:
        battle = self.play.battle
        units = self.before.battle.by_id | battle.by_id
        narrator = Narrator(battle, units, self.words)
        for event in self.play.events[self._told :]:
            if not isinstance(event, skip) and (text := narrator(event)):
                to = insiders(self.session, units.get(getattr(event, "unit", 0)))
                self._lines.append(Line(text, to if event.secret else ()))
        self._told = len(self.play.events)

    @property
    def _public_events(self) -> list[Event]:
        return [event for event in self.play.events if not event.secret]

    def _recorded(self, undoable: bool) -> Session:
        """The session with this change in its history."""
        call, battle = self.call, self.play.battle
        session = self.session.changed(battle=battle)
        if battle == self.before.battle or self.rewinds:
            return session
        dealt = dict(session.dealt)
        for event in self.play.events:
            if isinstance(event, Damaged) and event.source is not None:
                dealt[event.source] = dealt.get(event.source, 0) + event.amount
        return session.changed(
            dealt=dealt,
            undo=self.before.revision if call.open_session else None,
            redo_stack=(),
            undoable_by=call.user if undoable and self._can_take_back() else None,
        )

    def _can_take_back(self) -> bool:
        """Seeking counts as a discovery even when it finds nobody."""
        learned = any(isinstance(event, Revealed | Sought) for event in self.play.events)
        dice = self.call.dice
        # What a hidden NPC rolls after a visible move must not show in a missing button.
        return not learned and not (dice.rolled_openly if self._public_events else dice.rolled)

    def _public_post(self, undoable: bool) -> Post | None:
        before, view = channel_view(self.before.battle), channel_view(self.play.battle)
        lines = [line.text for line in self._lines if not line.to]
        new_turn = turn_mark(before) != turn_mark(view)
        self.session = self.session.changed(secret_question=None)
        if not lines and not new_turn:
            return None
        self._advance(new_turn)
        heading, pings = announcement(self.session, before, view, self.call.user, self.words)
        post = table_post(self.session, lines_of(*lines, heading))
        assert post.scene is not None
        overlay = with_aftermath(post.scene.overlay, view, self._public_events)
        offers = [*post.controls, *self.offers]
        if undoable and self.session.undoable_by and self.call.user != CLOCK:
            offers.append(button(self.words("control.undo"), "undo"))
        scene = replace(post.scene, overlay=overlay)
        return replace(post, scene=scene, pings=pings, controls=tuple(offers))

    def _advance(self, new_turn: bool) -> None:
        session, shown = self.session, self.session.shown + 1
        working = lines_of(*(line.text for line in self._lines if not line.to), self.why)
        ruled = self.why or any(isinstance(event, _RULINGS) for event in self._public_events)
        self.session = session.changed(
            shown=shown,
            turn_began=shown if new_turn else session.turn_began,
            question=None,
            why=working if ruled else session.why,
        ).stirred(self.call.now)

    def _secret_posts(self) -> list[Post]:
        session, posts = self.session, []
        hidden = [session.battle.by_id[turn.unit] for turn in session.battle.turns]
        users = [user for unit in hidden if unit.hidden for user in insiders(session, unit)]
        for user in dict.fromkeys([*(u for line in self._lines for u in line.to), *users]):
            lines = [line.text for line in self._lines if user in line.to]
            unit = secret_turn(session, user)
            if unit and (lines or _secret_mark(self.before, user) != _secret_mark(session, user)):
                view = on_its_turn(actor_view(session.battle, unit), unit)
                heading = turn_heading(view, unit, self.words)
                lines += [heading, self.words("turn.secret", unit=unit)]
            if lines:
                posts.append(secret_post(session, user, lines_of(*lines)))
        return posts


def _secret_mark(session: Session, user: UserId) -> tuple[int, int] | None:
    unit = secret_turn(session, user)
    return (session.battle.round, unit.id) if unit else None
