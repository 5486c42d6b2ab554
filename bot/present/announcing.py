"""The end of a reply: who is awaited now, and who is pinged for it."""

from bot.access.authority import runners
from bot.model.messages import UserId
from bot.model.session import Session
from bot.present.goals import verdict_line
from bot.present.page import lines_of
from bot.present.units import turn_heading, unit_line
from bot.words import Words
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import View


def turn_mark(view: View) -> tuple[int, int, bool] | None:
    """Differs between any two turns that follow one another."""
    return (view.round, view.turns[0].unit, view.turns[0].delayed) if view.turns else None


def announcement(
    session: Session, before: View, view: View, sender: UserId, words: Words
) -> tuple[str, tuple[UserId, ...]]:
    verdict = verdict_line(before, view, words)
    if view.defence:
        target = view.by_id[view.defence.strike.target]
        pings = runners(session, target) if view.defence != before.defence else ()
        return lines_of(verdict, awaited_line(view, words)), pings
    if view.current is None:
        return verdict, ()
    if turn_mark(view) == turn_mark(before):
        return lines_of(awaited_line(view, words), verdict), ()
    heading = turn_heading(view, view.current, words)
    return lines_of(verdict, heading), _turn_pings(session, view.current, sender)


def awaited_line(view: View, words: Words) -> str:
    if view.defence:
        strike = view.defence.strike
        return words("turn.defend", unit=view.by_id[strike.target], defence=strike.defence)
    if view.current is None:
        return ""
    state = unit_line(view.current, view, words, budget=True)
    return words("turn.goes_on", unit=view.current, state=state)


def _turn_pings(session: Session, unit: Unit, sender: UserId) -> tuple[UserId, ...]:
    """A GM who has just spoken needs no ping, nor does a player going through a phase's units."""
    if unit.player is None:
        return () if sender in session.gms else session.gms
    same_phase = system_of(session.battle.rules).turns.by_team and unit.player == sender
    return () if same_phase else (unit.player,)
