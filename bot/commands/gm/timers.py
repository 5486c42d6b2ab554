"""Long games: reminders, turn timers, and pausing."""

from dataclasses import replace as changed

from msgspec.structs import replace

from bot.access.audience import runners
from bot.commands.registry import command
from bot.commands.setup.settings import worded_duration
from bot.model.call import Call, Outcome
from bot.model.messages import IGNORED, Reply
from bot.model.session import Session
from bot.present.posts import table_post
from bot.referee.change import Stage
from engine.applying import answer
from engine.refusal import Refusal
from engine.turns.order import end_turn
from engine.unit import Unit


@command("pause", "gm")
async def pause(call: Call) -> Outcome:
    if call.session.paused:
        raise Refusal("not_now", "paused", prefix=call.prefix)
    return await _set_paused(call, paused=True, text=call.words("clock.paused", prefix=call.prefix))


@command("resume", "gm")
async def resume(call: Call) -> Outcome:
    if not call.session.paused:
        raise Refusal("not_now", "not_paused")
    return await _set_paused(call, paused=False, text=call.words("clock.resumed"))


async def _set_paused(call: Call, *, paused: bool, text: str) -> Outcome:
    stage = Stage.of(call)
    stage.session = stage.session.changed(paused=paused)
    stage.tell(text)
    outcome = await stage.close()
    unit = stage.session.awaited
    if paused or unit is None or unit.player is None:
        return outcome
    posts = tuple(
        post if post.to else replace(post, pings=(unit.player,)) for post in outcome.reply.posts
    )
    return outcome.replying(posts=posts)


async def tick(call: Call) -> Outcome:
    """The table's clock has fallen due."""
    session = call.open_session
    unit = session.awaited if session else None
    if session is None or unit is None or session.due is None or session.due > call.now:
        return Outcome(IGNORED)
    timer = session.settings.timer
    if timer and unit.player and call.now >= session.idle_since + timer:
        return await _time_out(call, session, unit)
    session = session.changed(reminded=True).scheduled()
    text = call.words("clock.reminder", unit=unit)
    if timer and unit.player:
        left = max(60, round((session.idle_since + timer - call.now) / 60) * 60)
        text += call.words("clock.time_left", time=worded_duration(left, call.words))
    post = replace(table_post(session, text), pings=runners(session, unit))
    return Outcome(Reply(posts=(post,)), session)


async def _time_out(call: Call, session: Session, unit: Unit) -> Outcome:
    """Once everyone has timed out in a row, nobody is there, and the battle pauses."""
    played = [other for other in session.battle.standing if other.player and not other.hidden]
    if session.timeouts >= len(played):
        text = call.words("clock.abandoned", prefix=call.prefix)
        return await _set_paused(call, paused=True, text=text)
    stage = Stage.of(call)
    if session.battle.defence:
        stage.tell(call.words("clock.defends", unit=unit))
        answer(stage.play, defends=True)
    else:
        stage.tell(call.words("clock.timed_out", unit=unit))
        end_turn(stage.play, unit.id)
    outcome = await stage.close()
    return changed(outcome, session=stage.session.changed(timeouts=session.timeouts + 1))
