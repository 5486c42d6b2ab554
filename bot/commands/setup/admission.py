"""Joining or claiming by the GM's leave: asking for it, and carrying out the answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.access.authority import check_gm, display_names, gm_only, with_names
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.keywords import take_keywords
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import Note, Outcome, said
from bot.model.session import Request, Session
from bot.referee.arrivals import free_names, tell_of_team_roll
from bot.referee.change import Stage
from bot.referee.sides import is_players_side, keep_side
from engine import corrections
from engine.battle import Battle
from engine.fog import is_foggy
from engine.refusal import Refusal
from engine.setup import add_unit
from engine.space import has_room
from engine.unit import Unit
from engine.views import placing_view, public_view

_MOST_A_USER = 3
_MOST = 10
_NO_ID = -1
"""A newcomer's, until it is admitted."""


def needs_leave(call: Call, team: str | None) -> bool:
    """It never depends on whether the side has secrets, which would be one itself."""
    if call.is_gm:
        return False
    battle = call.battle
    # A newcomer who could walk at will would lift the fog for everyone.
    begun = battle.started or (battle.exploring and (battle.past_rounds > 0 or is_foggy(battle)))
    late = begun and call.session.settings.joins == "ask"
    return late or not is_players_side(call.battle, team)


def ask_leave(call: Call, unit: Unit, *, joins: bool, note: str = "") -> Outcome:
    """The unit is kept as it is shown, so that the GM agrees to exactly these figures."""
    session = with_names(call.session, call.message)
    if not session.gms:
        raise gm_only(session)
    unit = unit.changed(id=_NO_ID) if joins else unit
    own = [request for request in session.requests if request.user == call.user]
    number = next((request.number for request in own if request.unit == unit), None)
    if number is None:
        if len(own) >= _MOST_A_USER:
            raise Refusal("not_now", "many_requests", limit=_MOST_A_USER, prefix=call.prefix)
        if len(session.requests) >= _MOST:
            raise Refusal("not_now", "requests_full", limit=_MOST)
        number = session.requested + 1
    request = Request(number=number, user=call.user, unit=unit, joins=joins, asked=call.now)
    others = (other for other in session.requests if other.number != number)
    session = session.changed(requests=(*others, request), requested=max(number, session.requested))
    waiting = Note("request.waiting", gms=display_names(session, session.gms))
    applicant = shows.Applicant(request, figures=True)
    outcome = said(*_described(session, request), applicant, note, waiting, logged=True)
    return outcome.but(status="asked", session=session, pings=session.gms)


def _described(session: Session, request: Request) -> list[Note]:
    unit = request.unit
    facts = {"team": shows.Team(unit.team), "cell": unit.at} | _facts(session, request)
    ours = is_players_side(session.battle, unit.team)
    heading = Note("request.join" if request.joins else "request.claim", **facts)
    return [heading] if ours else [heading, Note("request.other_side")]


def _facts(session: Session, request: Request) -> dict[str, object]:
    (user,) = display_names(session, [request.user])
    return {"number": request.number, "user": user, "unit": request.unit}


def ask_which(call: Call, requests: Sequence[Request]) -> Outcome:
    session = call.session
    lines = [line for request in requests for line in _described(session, request)]
    outcome = said(
        *lines, Note("request.which", prefix=call.prefix), *map(shows.Applicant, requests)
    )
    shown = (replace(r, asked=call.now) if r in requests else r for r in session.requests)
    return outcome.but(status="asked", session=session.changed(requests=tuple(shown)))


_WAITING = completion.offering(lambda call: (r.unit for r in call.session.requests))


@command("admit", "answer", Param("request", required=False, complete=_WAITING))
async def admit(call: Call) -> Outcome:
    """The GM answers a request by its number or name. Whoever made one can withdraw it."""
    declines, text = take_keywords(call.args, "decline")
    requests, wanted = call.session.requests, fold(text).removeprefix("#")
    if not requests:
        raise Refusal("not_now", "no_request")
    if not text:
        check_gm(call)
        return ask_which(call, requests)
    found = [r for r in requests if wanted == str(r.number)]
    found = found or [r for r in requests if wanted == fold(r.unit.name)]
    if len(found) != 1:
        names = [f"#{request.number} {request.unit.name}" for request in requests]
        raise Refusal("not_now", "no_such_request", text=text[:32], names=names)
    return await settle(call, found[0], agreed=not declines)


async def settle(call: Call, request: Request, *, agreed: bool) -> Outcome:
    if agreed or call.user != request.user:
        check_gm(call)
    left = tuple(other for other in call.session.requests if other.number != request.number)
    session = call.session.changed(requests=left)
    if agreed and (request.joins or _still_free(session.battle, request.unit)):
        stage = Stage.of(call, session)
        unit = _bring_in(stage, request.unit) if request.joins else request.unit
        give(stage, unit, request.user)
        return stage.close()
    key = "lapsed" if agreed else "declined" if call.is_gm else "withdrawn"
    text = Note(f"request.{key}", **_facts(session, request))
    outcome = said(text, logged=True).but(session=session)
    return outcome.but(status="refused", code="not_now") if agreed else outcome


def give(stage: Stage, unit: Unit, user: UserId) -> None:
    stage.play.update(unit.id, player=user)
    keep_side(stage.play, stage.before.battle)
    (name,) = display_names(stage.session, [user])
    stage.tell(Note("join.yours", unit=unit, user=name), unit)


def _still_free(battle: Battle, asked: Unit) -> bool:
    unit = public_view(battle).by_id.get(asked.id)
    return unit is not None and (unit.name, unit.team, unit.player) == (
        asked.name,
        asked.team,
        None,
    )


def _bring_in(stage: Stage, asked: Unit) -> Unit:
    """The battle has gone on meanwhile, so its name or its cell may have been taken."""
    view = placing_view(stage.play.battle)
    name = next(free_names(view, asked.name, plain=True))
    taken = any(fold(unit.name) == fold(asked.name) for unit in view.units)
    unit = asked.changed(name=name) if taken else asked
    free = unit.at in view.board and has_room(view, unit, unit.at)
    added = corrections.admit(stage.play, add_unit(view, unit, auto_place=not free))
    tell_of_team_roll(stage, asked, added)
    if taken:
        stage.tell(Note("request.renamed", was=asked.name, unit=added))
    if not free:
        stage.tell(Note("request.moved", cell=asked.at, unit=added))
    return added
