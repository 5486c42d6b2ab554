"""A change to the battle, as the channel and each insider are told of it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace as changed
from typing import NamedTuple

from msgspec.structs import replace

from bot.access import secrecy
from bot.access.authority import secret_turn
from bot.access.secrecy import Audience, channel_view
from bot.model.call import CLOCK, Call, Result
from bot.model.messages import Post, UserId
from bot.model.outcome import Beat, Change, Outcome, Part, Telling
from bot.model.session import Question, Session
from bot.present.announcing import announcement, turn_mark
from bot.present.controls import button
from bot.present.events import Narrator
from bot.present.goals import verdict_for_the_gm
from bot.present.overlays import with_aftermath
from bot.present.page import Page, lines_of, page_for, working
from bot.present.posts import joined, secret_post, table_post
from bot.present.reports import attacks_report
from bot.present.units import turn_heading
from engine.events import Damaged, Defended, Event, Healed, InitiativeRolled, Struck
from engine.guidance import on_its_turn
from engine.views import View, actor_view, gm_view, public_events, veiled

_RULINGS = (Struck, Defended, Damaged, Healed, InitiativeRolled)


class Line(NamedTuple):
    text: str
    to: tuple[UserId, ...] | None
    """None is the channel."""


def with_change(call: Call, outcome: Outcome, change: Change, answers: Result) -> Result:
    """`answers` is the rest of the outcome, which follows in the same posts."""
    assert outcome.session is not None
    session = outcome.session.changed(secret_question=None)
    lines = [
        line for beat in change.beats for line in _lines(call, session, change, beat) if line.text
    ]
    if truth := verdict_for_the_gm(change.before.battle, session.battle, session.words):
        lines.append(Line(truth, session.gms))
    story = lines_of(*(line.text for line in lines if line.to is None))
    before, view = channel_view(change.before.battle), channel_view(session.battle)
    posts: dict[UserId | None, Post] = {}
    log = ""
    if (new_turn := turn_mark(before) != turn_mark(view)) or story:
        why = working(call, change.before, outcome.why) if outcome.why else ""
        if why or any(isinstance(event, _RULINGS) for event in public_events(change.events)):
            session = session.changed(why=lines_of(story, why))
        session = _shown(call, session, new_turn)
        session = session.changed(offers=_outlasting(before, view, session))
        posts[None] = _public_post(call, session, change, story, (before, view))
        log = posts[None].text
    elif outcome.if_silent:
        posts[None] = Post(
            text=page_for(call, session, None, Telling(())).text([outcome.if_silent])
        )
    posts |= {post.to: post for post in _secret_posts(session, change.before, lines)}
    for post in answers.reply.posts:
        posts[post.to] = joined(posts.get(post.to), post)
    defence = session.battle.defence
    waits = defence is not None and defence != change.before.battle.defence
    return changed(
        answers,
        session=session,
        events=change.events,
        # What was typed is logged only where the channel saw it.
        said=call.message.text if (story or new_turn) and not call.message.addressed else "",
        log=lines_of(log, answers.log),
        secret_log=lines_of(
            *(line.text for line in lines if line.to is not None), answers.secret_log
        ),
    ).replying(
        status="asked" if waits else outcome.status,
        posts=tuple(posts.values()),
        data={"attacks": attacks_report(gm_view(session.battle), _witnessed(call, session, change))}
        | answers.reply.data,
    )


def _witnessed(call: Call, session: Session, change: Change) -> Iterator[Event]:
    for event in change.events:
        to = secrecy.event_witnesses(session, event, session.battle.by_id)
        if to is None or call.user in to:
            yield event


def _lines(call: Call, session: Session, change: Change, beat: Beat) -> Iterator[Line]:
    views: dict[bool, View] = {}

    def view_for(to: tuple[UserId, ...] | None) -> View:
        if (public := to is None) not in views:
            views[public] = secrecy.witness_view(beat.battle, to)
        return views[public]

    units = change.before.battle.by_id | beat.battle.by_id if beat.events else {}
    for event in beat.events:
        to = secrecy.event_witnesses(session, event, units)
        yield Line(Narrator(view_for(to), units, session.words)(event), to)

    def line(parts: Iterable[Part], to: tuple[UserId, ...] | None) -> Line:
        page = Page(
            call,
            session,
            None,
            lambda: Audience(None, view_for(to) if to else veiled(view_for(None))),
        )
        return Line(page.text(parts), to)

    to = secrecy.witnesses(session, beat)
    if beat.telling.parts:
        yield line(beat.telling.parts, to)
    if beat.telling.cover and to is not None and not secrecy.secret_subject(beat):
        yield line([beat.telling.cover], None)


def _outlasting(before: View, now: View, session: Session) -> tuple[Question, ...]:
    """An explorer's offer stands while others move, until its own unit changes."""
    still = (q for q in session.offers if now.by_id.get(q.unit) == before.by_id.get(q.unit))
    return tuple(still) if now.exploring else ()


def _shown(call: Call, session: Session, new_turn: bool) -> Session:
    """The channel has seen a change, so its controls, its question and its clock move on."""
    shown = session.shown + 1
    began = shown if new_turn else session.turn_began
    after = session.changed(shown=shown, turn_began=began, question=None).stirred(call.now)
    return after.changed(timeouts=session.timeouts) if call.user == CLOCK else after


def _public_post(
    call: Call, session: Session, change: Change, story: str, views: tuple[View, View]
) -> Post:
    before, view = views
    heading, pings = announcement(session, before, view, call.user, session.words)
    post = table_post(session, lines_of(story, heading))
    assert post.scene is not None
    overlay = with_aftermath(post.scene.overlay, view, public_events(change.events))
    offers = post.controls
    if change.undoable and session.undoable_by and call.user != CLOCK:
        offers += (button(session.words("control.undo"), "undo"),)
    scene = replace(post.scene, overlay=overlay)
    return replace(post, scene=scene, pings=pings, controls=offers, update=True)


def _secret_posts(session: Session, before: Session, lines: list[Line]) -> Iterator[Post]:
    told = (user for line in lines for user in line.to or ())
    for user in dict.fromkeys([*told, *secrecy.in_secret_turns(session)]):
        own = [line.text for line in lines if user in (line.to or ())]
        unit = secret_turn(session, user)
        if unit and (own or _secret_mark(before, user) != _secret_mark(session, user)):
            view = on_its_turn(actor_view(session.battle, unit), unit)
            own += [
                turn_heading(view, unit, session.words),
                session.words("turn.secret", unit=unit),
            ]
        if own:
            yield secret_post(session, user, lines_of(*own))


def _secret_mark(session: Session, user: UserId) -> tuple[int, int] | None:
    unit = secret_turn(session, user)
    return (session.battle.round, unit.id) if unit else None
