"""Telling a control or a message that still applies from one that the battle has left behind."""

from bot.access.authority import secret_turn
from bot.access.secrecy import is_secret_stamp
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.session import Session
from engine.refusal import Refusal


def public_stamp(session: Session) -> str:
    return f"{_battle_mark(session)}.{session.shown}"


def secret_stamp(session: Session, user: UserId) -> str:
    """Follows the hidden unit's own turn, which the channel's count must not."""
    unit = secret_turn(session, user)
    turn = session.battle.turn_of(unit.id) if unit else None
    moment = f"{session.battle.round}-{turn.unit}-{len(turn.deeds)}" if turn else ""
    return f"{_battle_mark(session)}.s{moment}"


def _battle_mark(session: Session) -> str:
    return f"{session.id % 16**10:x}"


def is_past(stamp: str, session: Session) -> bool:
    """Its battle or its public turn is over."""
    mark, _, shown = stamp.partition(".")
    over = session.finished or mark != _battle_mark(session)
    return over or (shown.isdecimal() and int(shown) < session.turn_began)


def check_battle(call: Call) -> None:
    stamp = call.message.stamp
    if stamp and stamp.partition(".")[0] != _battle_mark(call.session):
        raise Refusal("not_now", "other_battle")


def check_moment(call: Call) -> None:
    """The control was made for the battle exactly as it stands."""
    stamp, session = call.message.stamp, call.session
    if stamp and stamp not in (public_stamp(session), secret_stamp(session, call.user)):
        raise Refusal("not_now", "stale_control")


def check_turn(call: Call) -> None:
    """The turn is still the one in which the control was made, or the message arrived.

    So a player's `end` that races the GM's `next` ends one turn, not two.
    """
    session, arrived, stamp = call.session, call.arrived, call.message.stamp
    if arrived is None or (arrived.id, arrived.turn_began) != (session.id, session.turn_began):
        raise Refusal("not_now", "turn_passed")
    if is_secret_stamp(stamp):
        check_moment(call)
    elif stamp:
        shown = stamp.partition(".")[2]
        if not shown.isdecimal() or int(shown) < session.turn_began:
            raise Refusal("not_now", "turn_passed")
