"""Undo and redo. Each appends a revision, and dice never rewind."""

from bot.commands import stamps
from bot.commands.audience import channel_view
from bot.commands.call import Call, Outcome
from bot.commands.declaring import check_running
from bot.commands.keywords import whole_number
from bot.commands.registry import Param, command
from bot.commands.stage import Stage
from bot.session import Session
from engine.refusal import Refusal

_STEPS = Param("steps", required=False)
_MOST_STEPS = 1000


@command("undo", "anyone", _STEPS)
async def undo(call: Call) -> Outcome:
    """A player takes back only their own moves, and only until a die is rolled."""
    if call.open_session is None:
        return await _reopen(call)
    stamps.check_moment(call)
    if not call.is_gm:
        check_running(call)
    session, steps = call.session, _steps(call)
    redo = session.redo_stack
    for done in range(steps):
        if not call.is_gm and session.undoable_by != call.user:
            raise Refusal("not_allowed", "undo_needs_gm")
        if session.undo is None:
            raise Refusal("not_now", "undo_too_far" if done else "nothing_to_undo", steps=done)
        redo = (*redo, session.revision)[-_MOST_STEPS:]
        session = await call.archive.revision(session.id, session.undo)
    return await _restore(call, session, redo, call.words("undo.undone", steps=steps))


@command("redo", "gm", _STEPS)
async def redo(call: Call) -> Outcome:
    stack, steps = call.session.redo_stack, _steps(call)
    if steps > len(stack):
        raise Refusal("not_now", "redo_too_far" if stack else "nothing_to_redo", steps=len(stack))
    later = await call.archive.revision(call.session.id, stack[-steps])
    return await _restore(call, later, stack[:-steps], call.words("undo.redone", steps=steps))


def _steps(call: Call) -> int:
    return whole_number(call.args, 1, _MOST_STEPS) if call.args else 1


async def _restore(call: Call, source: Session, redo: tuple[int, ...], text: str) -> Outcome:
    stage = Stage.of(call)
    stage.rewinds = True
    stage.play.battle = source.battle
    stage.session = stage.session.changed(
        undo=source.undo, undoable_by=source.undoable_by, dealt=source.dealt, redo_stack=redo
    )
    before, after = (channel_view(b).changed(next_id=0) for b in (call.battle, source.battle))
    stage.tell(text, secret=before == after)
    return await stage.close()


async def _reopen(call: Call) -> Outcome:
    """A `finish` by mistake loses nothing."""
    last = await call.archive.latest(call.message.channel)
    if last is None or call.user not in last.gms:
        raise Refusal("no_battle", "no_battle", prefix=call.prefix)
    stage = Stage.of(call, last.changed(finished=False))
    stage.rewinds = True
    stage.tell(stage.words("undo.reopened"))
    return await stage.close()
