"""Who hears what, and the view that each audience is shown."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.language.asides import aside_in
from bot.language.keywords import keyword
from bot.language.names import match_units
from bot.language.places import read_cell
from bot.language.text import fold
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import Beat, Telling
from bot.model.session import Question, Session
from engine.battle import Battle
from engine.board.cell import Cell
from engine.events import Event, Struck
from engine.fog import is_in_sight
from engine.refusal import Refusal
from engine.unit import Unit, UnitId
from engine.views import View, actor_view, concealed, gm_view, player_view, public_view, veiled

_WORDS_CHECKED = 20
_OF_THE_SHEET = ("cannot_pay", "no_counter", "no_param", "no_palette_line")
_SECRET_WORDS = ("hidden", "brush_secret_door")
_PARTS = re.compile(r"[\s:|=]")


class Audience(NamedTuple):
    user: UserId | None
    """None is the channel."""
    view: View
    secret: bool = False
    """Its controls are for a hidden unit's turn."""


def channel_view(battle: Battle) -> View:
    return veiled(public_view(battle))


def view_of(session: Session, user: UserId) -> View:
    if user in session.gms:
        return gm_view(session.battle)
    return veiled(player_view(session.battle, user), user)


def insiders(session: Session, unit: Unit | None) -> tuple[UserId, ...]:
    """Who is told what a hidden unit does."""
    player = (unit.player,) if unit and unit.player else ()
    return tuple(dict.fromkeys((*session.gms, *player)))


def secrets_among(battle: Battle, things: Iterable[object]) -> list[Unit]:
    """Those that the channel may not know of."""
    return [each for each in things if isinstance(each, Unit) and concealed(battle, each)]


def is_secret(battle: Battle, *things: object) -> bool:
    return bool(secrets_among(battle, things))


def audience_about(session: Session, user: UserId, *about: Unit | Cell) -> Audience:
    """Who gets the answer to this user's question about these."""
    battle = session.battle
    secrets = secrets_among(battle, about)
    if not secrets:
        return Audience(None, channel_view(battle))
    if len(about) > 1:
        return Audience(user, view_of(session, user))
    return Audience(user, veiled(actor_view(battle, secrets[0]), user), secret=True)


def readers(session: Session | None, sender: UserId, telling: Telling) -> list[UserId | None]:
    """Who gets an answer. None is the channel."""
    if telling.to == "gms":
        return list(dict.fromkeys((sender, *(session.gms if session else ()))))
    if telling.to == "sender" or (session and is_secret(session.battle, *telling.about)):
        return [sender]
    if session and _banded(session.battle, telling):
        return [None if _banded_in(view_of(session, sender), telling) else sender]
    if session and telling.to == "each":
        more = len(view_of(session, sender).units) > len(public_view(session.battle).units)
        return [None, sender] if more else [None]
    return [None]


def audience_of(session: Session, reader: UserId | None, telling: Telling) -> Audience:
    if reader is None:
        return Audience(None, channel_view(session.battle))
    secret = is_secret(session.battle, *telling.about)
    if secret and telling.to == "table" and not telling.figures:
        return audience_about(session, reader, *telling.about)
    return Audience(reader, view_of(session, reader), secret)


def witnesses(session: Session, beat: Beat) -> tuple[UserId, ...] | None:
    """Who is told this part of a change. None is the channel."""
    battle, telling = beat.battle, beat.telling
    if telling.to == "gms":
        return session.gms
    if unit := secret_subject(beat):
        others = {other.id for other in secrets_among(battle, telling.about[1:])}
        then = session.changed(battle=battle)
        return tuple(u for u in insiders(session, unit) if others <= view_of(then, u).by_id.keys())
    return session.gms if is_secret(battle, *telling.about) or _banded(battle, telling) else None


def secret_subject(beat: Beat) -> Unit | None:
    """The hidden unit that it is chiefly about. Then not even a cover is told."""
    return next(iter(secrets_among(beat.battle, beat.telling.about[:1])), None)


def event_witnesses(
    session: Session, event: Event, units: Mapping[UnitId, Unit]
) -> tuple[UserId, ...] | None:
    """An area's blow at a hidden unit is that unit's secret, and not its caster's."""
    unit = getattr(event, "unit", 0)
    if isinstance(event, Struck) and event.strike.weapon.area:
        unit = event.strike.target
    return insiders(session, units.get(unit)) if event.secret else None


def witness_view(battle: Battle, users: tuple[UserId, ...] | None) -> View:
    """What a change is worded from. Wording veils the figures itself, as the events need them."""
    return public_view(battle) if users is None else gm_view(battle)


def in_secret_turns(session: Session) -> list[UserId]:
    """Everyone who may act for a hidden unit whose turn is open."""
    battle = session.battle
    units = secrets_among(battle, (battle.by_id[turn.unit] for turn in battle.turns))
    return [user for unit in units for user in insiders(session, unit)]


def with_question(session: Session, question: Question) -> Session:
    """One about a hidden unit must not displace the channel's, nor move its count."""
    if is_secret(session.battle, session.battle.by_id[question.unit]):
        return session.changed(secret_question=question)
    session = session.changed(offers=tuple(q for q in session.offers if q.user != question.user))
    own = session.question is not None and session.question.user == question.user
    if question.kind == "offer" and session.battle.exploring and not own:
        return session.changed(offers=(*session.offers, question))
    # An offer may follow mere talk, so only the buttons of a question that it displaces go stale.
    stales = any(each and each.kind != "offer" for each in (question, session.question))
    return session.changed(question=question, shown=session.shown + stales)


def _banded(battle: Battle, telling: Telling) -> bool:
    return telling.figures and _banded_in(channel_view(battle), telling)


def _banded_in(view: View, telling: Telling) -> bool:
    return any(isinstance(u, Unit) and view.by_id[u.id].veiled for u in telling.about[:1])


def is_secret_stamp(stamp: str | None) -> bool:
    return stamp is not None and ".s" in stamp


def touches_secrets(call: Call) -> bool:
    """Whether a message is about a hidden unit that its sender knows of."""
    session = call.open_session
    if session is None:
        return False
    asked = session.secret_question is not None and session.secret_question.user == call.user
    if asked or is_secret_stamp(call.message.stamp):
        return True
    view, words = view_of(session, call.user), call.args.split()[:_WORDS_CHECKED]
    if call.is_gm and any(keyword(word.partition("=")[0], *_SECRET_WORDS) for word in words):
        return True
    if call.is_gm and aside_in(call.args, "secrecy"):
        return True
    cells = filter(None, map(read_cell, _PARTS.split(" ".join(words)))) if call.is_gm else ()
    if not all(is_in_sight(session.battle, cell) for cell in cells):
        return True
    hidden = [fold(unit.name) for unit in secrets_among(session.battle, view.units)]
    if not hidden:
        return False
    # A cell's name is no secret, and an answer in private would show that someone stands there.
    meant = (unit for word in words if not read_cell(word) for unit in match_units(word, view))
    text = fold(call.args)
    return any(name in text for name in hidden) or is_secret(session.battle, *meant)


def betrays(call: Call, refusal: Refusal) -> bool:
    """Whether its wording would name a hidden unit, or tell of a veiled one's sheet."""
    lists = (fact if isinstance(fact, list | tuple) else [fact] for fact in refusal.facts.values())
    named = tuple(each for facts in lists for each in facts)
    if call.open_session is None:
        return False
    return is_secret(call.battle, *named) or (
        refusal.reason in _OF_THE_SHEET and _is_veiled(call.battle, refusal.facts["unit"])
    )


def _is_veiled(battle: Battle, unit: Unit) -> bool:
    seen = channel_view(battle).by_id.get(unit.id)
    return seen is not None and seen.veiled
