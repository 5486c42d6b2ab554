"""Who may act for whom, and whom a user's words can name."""

from collections.abc import Iterable

from bot.access.secrecy import insiders, is_secret_stamp, view_of
from bot.language.asides import check_only_a_name
from bot.language.names import find_unit, split_unit
from bot.language.text import fold
from bot.model.call import Call
from bot.model.messages import Message, UserId
from bot.model.session import Question, Session
from engine.planning import check_started
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import concealed, public_view

_USER_LENGTH = 200


def runners(session: Session, unit: Unit) -> tuple[UserId, ...]:
    """Who is expected to act for it."""
    return (unit.player,) if unit.player else session.gms


def check_gm(call: Call) -> None:
    if not call.is_gm:
        raise gm_only(call.session)


def gm_only(session: Session) -> Refusal:
    if not session.gms:
        return Refusal("not_allowed", "no_gm")
    return Refusal("not_allowed", "gm_only", gms=display_names(session, session.gms))


def own_turn(session: Session, user: UserId) -> Unit | None:
    """The unit of this player's that may act now."""
    battle = session.battle
    if battle.exploring:
        own = (unit for unit in battle.units if unit.player == user)
        return min(own, key=lambda unit: (unit.down, "mount" in unit.tags), default=None)
    open_units = [battle.by_id[turn.unit] for turn in battle.turns]
    current = next((unit for unit in open_units if not concealed(battle, unit)), None)
    any_order = system_of(battle.rules).turns.by_team
    mine = (unit for unit in open_units if unit.player == user)
    return next((u for u in mine if any_order or u is current or concealed(battle, u)), None)


def secret_turn(session: Session, user: UserId) -> Unit | None:
    """The hidden unit that this user's actions apply to, before anything else."""
    for turn in session.battle.turns:
        unit = session.battle.by_id[turn.unit]
        hidden = concealed(session.battle, unit)
        if hidden and user in insiders(session, unit):
            return unit
        if not hidden and not system_of(session.battle.rules).turns.by_team:
            break
    return None


def acting_unit(call: Call) -> Unit:
    """The unit that this user's actions apply to. A GM's apply to the current one."""
    session, stamp = call.session, call.message.stamp
    check_started(session.battle)
    if session.battle.exploring:
        return _own_explorer(call)
    from_channel_control = bool(stamp) and not is_secret_stamp(stamp)
    if not from_channel_control and (hidden := secret_turn(session, call.user)):
        return hidden
    current = public_view(session.battle).current
    if current is None:
        raise Refusal("not_now", "nobody_to_act")
    if call.is_gm or current.player == call.user:
        return session.battle.by_id[current.id]
    if (own := own_turn(session, call.user)) and not concealed(session.battle, own):
        return own
    raise Refusal("not_your_turn", "not_your_turn", unit=current)


def _own_explorer(call: Call) -> Unit:
    if own := own_turn(call.session, call.user):
        return own
    if call.is_gm:
        raise Refusal("not_now", "name_the_mover", prefix=call.prefix)
    raise Refusal("not_allowed", "no_explorer", prefix=call.prefix)


def own_units(call: Call) -> list[Unit]:
    return [unit for unit in call.battle.units if unit.player == call.user]


def usual_unit(call: Call) -> Unit:
    """The unit that a question is about when it names none: the asker's, or the current one."""
    view = view_of(call.session, call.user)
    mine = own_turn(call.session, call.user) or next(iter(own_units(call)), None)
    current = secret_turn(call.session, call.user) or public_view(call.battle).current
    unit = (current or mine) if call.is_gm else (mine or current)
    if unit is None:
        raise Refusal("not_understood", "name_a_unit")
    return view.by_id[unit.id]


def named_unit(call: Call, text: str) -> Unit:
    """Among those whom the user may know of."""
    if not text:
        return usual_unit(call)
    return find_unit(text, view_of(call.session, call.user), next(iter(own_units(call)), None))


def leading_unit(call: Call, text: str | None = None) -> tuple[Unit, str]:
    """The unit named at the start of the arguments, and the rest."""
    view, own = view_of(call.session, call.user), next(iter(own_units(call)), None)
    return split_unit(call.args if text is None else text, view, own)


def with_names(session: Session, message: Message) -> Session:
    """Knowing the display names that a message brings."""
    own = {message.user: message.user_name} if message.user_name else {}
    return session.changed(names=session.names | own | message.mentions)


def display_names(session: Session, users: Iterable[UserId]) -> list[str]:
    return [session.names.get(user, user) for user in users]


def named_user(call: Call, text: str) -> UserId:
    """A mention, someone at the table, a unit's player or, where users go by name, any name."""
    session, word = call.session, text.strip()
    word = word.removeprefix("for ").removeprefix("to ").removeprefix("@")
    players = {u.name: u.player for u in public_view(session.battle).units if u.player}
    present = {user: user for user in (*players.values(), *session.gms, *session.names)}
    if word in call.message.mentions or word in present:
        return word
    known = players | present | {name: user for user, name in session.names.items()}
    if user := {fold(name): user for name, user in known.items()}.get(fold(word)):
        return user
    check_only_a_name(word)
    if len(word) > _USER_LENGTH or not word or (call.user.isdecimal() and not word.isdecimal()):
        raise Refusal("not_understood", "mention_a_user")
    return word


def question_for(session: Session, user: UserId) -> Question | None:
    """The question that awaits this user."""
    questions = (session.secret_question, session.question, *session.offers)
    return next((question for question in questions if question and question.user == user), None)


def defender(session: Session) -> UserId | None:
    waiting = session.battle.defence
    return session.battle.by_id[waiting.strike.target].player if waiting else None
