"""The one way through: each step is called in turn, and none calls back.

`bot.table.clerk` reads the table before these steps, and saves their result after.
"""

from bot.access.secrecy import view_of
from bot.model.call import Call, Result
from bot.present.presenter import present
from bot.present.reports import state_report
from bot.referee import npcs
from bot.referee.change import recorded
from bot.table.dispatch import outcome_of, turned_down
from engine.refusal import Refusal


async def result_of(call: Call) -> Result:
    outcome = await outcome_of(call)
    try:
        outcome = npcs.play_on(call, outcome)
        outcome = recorded(call, outcome)
        return present(call, outcome)
    except Refusal as refusal:
        return present(call, turned_down(call, refusal))


async def dispatch(call: Call) -> Result:
    """The result, with the battle's state in its reply's data."""
    result = await result_of(call)
    session = result.session or call.open_session
    state = state_report(view_of(session, call.user)) if session and not session.finished else None
    return result.reporting(state=state)
