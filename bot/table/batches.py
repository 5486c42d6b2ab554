"""Several commands in one message: carried out in order as one change, or not at all."""

from dataclasses import replace as changed
from itertools import zip_longest

from msgspec.structs import replace

from bot.access.hindsight import mapping_beats, with_hindsight
from bot.access.secrecy import readers, touches_secrets
from bot.commands.registry import Command
from bot.commands.sharing import is_theirs, shares_channel
from bot.language.accounting import shortened
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Beat, Note, Outcome, Part, Telling, refused
from bot.model.store import Ask, Forget
from bot.referee import replacing
from bot.referee.change import followed_by
from bot.table import dispatch
from bot.table.batch_lines import Line, lines_of
from bot.table.pending import with_writes
from engine import limits
from engine.refusal import Refusal
from engine.views import public_events

_PROMPTS = ("open.empty", "open.ready")
"""What to type next, which the batch has gone on to say."""


async def carry_out(call: Call) -> Outcome:
    """A message of one command, or of many."""
    call, command = dispatch.parsed(call)
    shared = shares_channel(call.open_session) and not call.message.addressed
    if shared and (command is None or is_theirs(call, command)):
        return await dispatch.carry_out(call)
    announced = command is not None and command.name == "batch"
    lines = lines_of(call, command) if announced or "\n" in call.line else []
    if not (announced or any(line.command or line.kind == "command" for line in lines)):
        lines = []  # A sentence, or words for another bot.
    if len(lines) > limits.BATCH:
        refusal = Refusal("too_big", "long_batch", count=len(lines), limit=limits.BATCH)
        return _refusing(call, command, refused(refusal), private=False)
    if len(lines) > 1 or (lines and announced):
        return await _batch(call, command, lines)
    if lines:
        call = changed(call, message=replace(call.message, text=call.typed_prefix + lines[0].text))
    return await dispatch.carry_out(call)


async def _batch(call: Call, command: Command | None, lines: list[Line]) -> Outcome:
    rewind = call.dice.bookmark()
    with_files = next((line for line in lines if line.takes_files), lines[0])
    whole, secret = Outcome(), False
    losses: list[Part] = []
    mapping: list[Beat] = []
    for line, following in zip_longest(lines, lines[1:]):
        own = _call_for(call, line, whole, files=line is with_files)
        outcome = await dispatch.carry_out(own)
        if any(isinstance(write, Ask) for write in outcome.writes):
            losses.append(outcome.told[0].parts[0])
            outcome = await dispatch.carry_out(changed(own, confirmed=True))
        secret = secret or touches_secrets(own) or _is_private(own, outcome)
        if fault := _fault(own, line, outcome, last=following is None):
            rewind()
            heading = Note("batch.stopped", number=line.number, line=shortened(line.text))
            told = (Telling((heading,)), *map(_without_buttons, fault.told[:1]))
            if following and outcome.status != "refused":
                told += (Telling((Note("batch.followed", line=shortened(following.text)),)),)
                secret = secret or touches_secrets(_call_for(call, following, whole, files=False))
            return _refusing(call, command, fault.but(told=told), private=secret)
        mapping += mapping_beats(outcome, own.open_session)
        whole = _joined(own, whole, _in_place(line, outcome))
    if losses:
        rewind()
        return replacing.ask(call, *losses)
    return _tidied(with_hindsight(whole, call.open_session, mapping)).but(batch=True)


def _call_for(call: Call, line: Line, so_far: Outcome, *, files: bool) -> Call:
    message = replace(
        call.message,
        text=line.text,
        addressed=True,
        stamp=None,
        files=call.message.files if files else (),
    )
    call = changed(call, message=message, archive=with_writes(call.archive, so_far.writes))
    if so_far.session:
        call = changed(call, open_session=so_far.session, arrived=so_far.session)
    return dispatch.parsed(call)[0]


def _is_private(call: Call, outcome: Outcome) -> bool:
    """Then even the number of a later line would tell the channel of it."""
    session, change = outcome.session or call.open_session, outcome.change
    if change and len(public_events(change.events)) < len(change.events):
        return True
    return any(None not in readers(session, call.user, telling) for telling in outcome.told)


def _fault(call: Call, line: Line, outcome: Outcome, *, last: bool) -> Outcome | None:
    if outcome.status == "refused":
        return Outcome(outcome.told, status="refused", code=outcome.code)
    reason = _out_of_place(call, line, outcome, last=last)
    return refused(Refusal("not_now", reason)) if reason else None


def _out_of_place(call: Call, line: Line, outcome: Outcome, *, last: bool) -> str | None:
    before, after, change = call.open_session, outcome.session, outcome.change
    forgets = any(isinstance(write, Forget) for write in outcome.writes)
    if outcome.later or forgets or (change and change.rewinds) or outcome.status == "ignored":
        return "batch_alone"
    requested = before and after and after.requested > before.requested
    if outcome.status == "asked" and not requested:
        return "batch_question"
    if last:
        return None
    if after and after.finished:
        return "batch_finish"
    # Were it not last, a line made to fail on a miss would give a player their roll again.
    acted = line.kind == "declaration" or call.dice.rolled
    return "batch_action" if change and after and call.user not in after.gms and acted else None


def _refusing(call: Call, command: Command | None, fault: Outcome, *, private: bool) -> Outcome:
    """What was written in the form comes back in it, to its writer alone."""
    if command and command.name == "batch" and call.message.addressed:
        fault, private = fault.telling(shows.BatchForm(call.args)), True
    told = (replace(telling, to="sender") if private else telling for telling in fault.told)
    return fault.but(told=tuple(told))


def _without_buttons(telling: Telling) -> Telling:
    """They would act on one line, and on a battle that never came to be."""
    return Telling(tuple(part for part in telling.parts if not isinstance(part, shows.Show)))


def _in_place(line: Line, outcome: Outcome) -> Outcome:
    """Of what was typed, only the channel's own actions go in the log: the rest may be secret."""
    events = outcome.change.events if outcome.change else ()
    spoken = line.kind == "declaration" and events and len(public_events(events)) == len(events)
    return outcome.but(speech=line.text) if spoken else outcome


def _joined(call: Call, first: Outcome, second: Outcome) -> Outcome:
    if second.change and (session := call.open_session):
        narrated = [t for t in first.told if first.narration and _is_narration(t)]
        told = (replace(t, as_of=t.as_of or session) for t in first.told if t not in narrated)
        first = first.but(told=tuple(told))
        beats = (*(Beat(session.battle, (), t) for t in narrated), *second.change.beats)
        second = second.but(change=replace(second.change, beats=beats))
    return followed_by(first, second)


def _is_narration(telling: Telling) -> bool:
    return telling.logged and all(isinstance(part, str) for part in telling.parts)


def _tidied(whole: Outcome) -> Outcome:
    """With no prompts, and the order of turns only once it is settled."""
    if whole.change is None:
        return whole
    beats = list(whole.change.beats)
    orders = [beat for beat in beats if beat.telling.parts == (shows.Order(),)]
    kept = []
    for beat in beats:
        prompt = any(isinstance(p, Note) and p.key in _PROMPTS for p in beat.telling.parts)
        stale = any(beat is order for order in orders) and (
            beat is not orders[-1] or not beat.battle.started
        )
        kept.append(replace(beat, telling=Telling(())) if prompt or stale else beat)
    return whole.but(change=replace(whole.change, beats=tuple(kept)))
