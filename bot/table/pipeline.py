"""The one way through: each step is called in turn, and none calls back.

`bot.table.clerk` reads the table before these steps, and saves their result after.
"""

from bot.access.secrecy import view_of
from bot.model.call import Call, Result
from bot.model.outcome import Outcome
from bot.present.batches import as_a_batch
from bot.present.presenter import present
from bot.present.reports import state_report
from bot.referee import npcs, replacing
from bot.referee.change import recorded
from bot.referee.offering import lapsing
from bot.table.batches import carry_out
from bot.table.dispatch import parsed, turned_down
from engine.refusal import Refusal

_SLIPS = ("not_understood", "not_now")
"""An answer that is refused for these leaves an offer standing."""


async def result_of(call: Call) -> Result:
    outcome = await outcome_of(call)
    try:
        outcome = npcs.play_on(call, outcome)
        outcome = recorded(call, outcome)
        result = present(call, outcome)
    except Refusal as refusal:
        return present(call, turned_down(call, refusal))
    if not outcome.batch:
        return result
    return as_a_batch(result, outcome.speech, (outcome.session or call).words)


async def outcome_of(call: Call) -> Outcome:
    """What the message does, and what that leaves of the questions put to its sender."""
    call, command = parsed(call)
    outcome = await _answer_or_command(call, command.name if command else None)
    outcome = replacing.withdrawing(call, outcome)
    fumbled = command is not None and command.authority == "answer"
    return outcome if fumbled and outcome.code in _SLIPS else lapsing(call, outcome)


async def _answer_or_command(call: Call, command: str | None) -> Outcome:
    answer = replacing.answer_in(call, command)
    if answer is None or replacing.overtaken(call):
        outcome = await carry_out(call)
        if answer is None or outcome.status in ("ok", "asked"):
            return outcome
    if answer == "yes":
        return await carry_out(await replacing.confirmed(call))
    return replacing.declined(answer)


async def dispatch(call: Call) -> Result:
    """The result, with the battle's state in its reply's data."""
    result = await result_of(call)
    session = result.session or call.open_session
    state = state_report(view_of(session, call.user)) if session and not session.finished else None
    return result.reporting(state=state)
