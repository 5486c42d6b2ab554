"""Long games: reminders, turn timers, and pausing."""

from bot.access.authority import runners
from bot.commands.registry import command
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import SILENCE, Note, Outcome, said
from bot.model.session import Session
from bot.referee.change import Stage
from bot.referee.durations import duration
from engine.applying import answer
from engine.refusal import Refusal
from engine.turns.order import end_turn
from engine.unit import Unit
from engine.views import public_view


@command("pause", "gm")
async def pause(call: Call) -> Outcome:
    if call.session.paused:
        raise Refusal("not_now", "paused", prefix=call.prefix)
    return _set_paused(call, paused=True, text=Note("clock.paused", prefix=call.prefix))


@command("resume", "gm")
async def resume(call: Call) -> Outcome:
    if not call.session.paused:
        raise Refusal("not_now", "not_paused")
    return _set_paused(call, paused=False, text=Note("clock.resumed"))


def _set_paused(call: Call, *, paused: bool, text: Note) -> Outcome:
    stage = Stage.of(call)
    stage.session = stage.session.changed(paused=paused)
    stage.tell(text)
    unit = stage.session.awaited
    return stage.close().but(pings=(unit.player,) if unit and unit.player and not paused else ())


async def tick(call: Call) -> Outcome:
    """The table's clock has fallen due."""
    session = call.open_session
    unit = session.awaited if session else None
    if session is None or unit is None or session.due is None or session.due > call.now:
        return SILENCE
    timer = session.settings.timer
    if timer and unit.player and call.now >= session.idle_since + timer:
        return _time_out(call, session, unit)
    session = session.changed(reminded=True).scheduled()
    text = Note("clock.reminder", unit=unit)
    if timer and unit.player:
        left = max(60, round((session.idle_since + timer - call.now) / 60) * 60)
        text = Note("list.both", first=text, second=Note("clock.time_left", time=duration(left)))
    return said(text, shows.Table()).but(session=session, pings=runners(session, unit))


def _time_out(call: Call, session: Session, unit: Unit) -> Outcome:
    """Once everyone has timed out in a row, nobody is there, and the battle pauses."""
    played = [other for other in public_view(session.battle).standing if other.player]
    if session.timeouts >= len(played):
        text = Note("clock.abandoned", prefix=call.prefix)
        return _set_paused(call, paused=True, text=text)
    stage = Stage.of(call)
    if session.battle.defence:
        stage.tell(Note("clock.defends", unit=unit))
        answer(stage.play, defends=True)
    else:
        stage.tell(Note("clock.timed_out", unit=unit))
        end_turn(stage.play, unit.id)
    stage.session = stage.session.changed(timeouts=session.timeouts + 1)
    return stage.close()
