"""Undo and redo. Each appends a revision, and dice never rewind."""

from bot.access import stamps
from bot.access.authority import own_units
from bot.access.secrecy import channel_view, secrets_among
from bot.commands.registry import Param, command
from bot.language.accounting import nothing_more
from bot.language.keywords import whole_number
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import Note, Outcome
from bot.model.session import Session
from bot.referee.change import Stage
from bot.referee.declaring import check_running
from engine import corrections
from engine.battle import Battle
from engine.refusal import Refusal
from engine.taking_back import with_later_changes
from engine.unit import Unit

_STEPS = Param("steps", required=False)
_MOST_STEPS = 1000


@command("undo", "anyone", _STEPS)
async def undo(call: Call) -> Outcome:
    """A player takes back only their own moves, and only until a die is rolled."""
    if call.open_session is None:
        nothing_more(call.args)
        return await _reopen(call)
    stamps.check_moment(call)
    if not call.is_gm:
        return await _take_back(call)
    session, steps = call.session, _steps(call)
    redo = session.redo_stack
    for done in range(steps):
        if session.undo is None:
            raise Refusal("not_now", "undo_too_far" if done else "nothing_to_undo", steps=done)
        redo = (*redo, session.revision)[-_MOST_STEPS:]
        session = await call.archive.revision(session.id, session.undo)
    narration = steps == 1 and session.battle == call.battle
    text = Note("undo.narration") if narration else Note("undo.undone", steps=steps)
    return _restoring(call, session, redo, text).close()


async def _take_back(call: Call) -> Outcome:
    """Secret changes made since are kept, as though they had been made before the move."""
    check_running(call)
    session, steps = call.session, _steps(call)
    battle, redo = session.battle, session.redo_stack
    for _ in range(steps):
        redo = (*redo, session.revision)[-_MOST_STEPS:]
        moved, session = await _last_move(call, session)
        unchanged = battle == moved.battle
        battle = (
            session.battle
            if unchanged
            else with_later_changes(session.battle, moved.battle, battle)
        )
    stage = _restoring(call, session, redo, Note("undo.undone", steps=steps))
    if battle != session.battle:
        stage.play.battle = battle
        stage.session = stage.session.changed(undo=session.revision, undoable_by=None)
        stage.tell(Note("undo.kept_secrets"), secret=True)
        corrections.move_hidden_aside(stage.play, call.battle)
    return stage.close()


async def _last_move(call: Call, session: Session) -> tuple[Session, Session]:
    """The revisions after and before the player's move, which only secret changes may follow."""
    while session.undo is not None:
        earlier = await call.archive.revision(session.id, session.undo)
        if session.undoable_by == call.user:
            return session, earlier
        if _as_seen(session, call.user) != _as_seen(earlier, call.user):
            break
        session = earlier
    raise Refusal("not_allowed", "undo_needs_gm")


def _as_seen(session: Session, user: UserId) -> tuple[Battle, list[Unit]]:
    """What the channel sees, and the user's own hidden units."""
    own = (unit for unit in session.battle.units if unit.player == user)
    return _public(session.battle), secrets_among(session.battle, own)


def _public(battle: Battle) -> Battle:
    return channel_view(battle).changed(next_id=0)


@command("redo", "gm", _STEPS)
async def redo(call: Call) -> Outcome:
    stack, steps = call.session.redo_stack, _steps(call)
    if steps > len(stack):
        raise Refusal("not_now", "redo_too_far" if stack else "nothing_to_redo", steps=len(stack))
    later = await call.archive.revision(call.session.id, stack[-steps])
    return _restoring(call, later, stack[:-steps], Note("undo.redone", steps=steps)).close()


def _steps(call: Call) -> int:
    return whole_number(call.args, 1, _MOST_STEPS) if call.args else 1


def _restoring(call: Call, source: Session, redo: tuple[int, ...], text: Note) -> Stage:
    stage = Stage.of(call)
    stage.rewinds = True
    stage.play.battle = source.battle
    stage.session = stage.session.changed(
        undo=source.undo, undoable_by=source.undoable_by, dealt=source.dealt, redo_stack=redo
    )
    if _public(call.battle) != _public(source.battle):
        stage.tell(text)
    elif call.is_gm:
        stage.tell(text, secret=True)
    else:
        stage.tell(text, *secrets_among(call.battle, own_units(call))[:1])
    return stage


async def _reopen(call: Call) -> Outcome:
    """A `finish` by mistake loses nothing."""
    last = await call.archive.latest(call.message.channel)
    if last is None or call.user not in last.gms:
        raise Refusal("no_battle", "no_battle", prefix=call.prefix)
    stage = Stage.of(call, last.changed(finished=False))
    stage.rewinds = True
    stage.tell(Note("undo.reopened"))
    return stage.close()
