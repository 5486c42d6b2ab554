"""Exploring: setting turns aside, and moving the whole party."""

from bot.access import stamps
from bot.access.secrecy import channel_view
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.explorers import check_may_lead, move_party, party_destination
from engine.planning import check_no_defence
from engine.refusal import Refusal
from engine.turns import exploring

_LABELS = completion.offering(
    lambda call: (label.text for label in channel_view(call.battle).board.layout.labels)
)


@command("explore", "gm")
async def explore(call: Call) -> Outcome:
    stamps.check_turn(call)
    check_no_defence(call.battle)
    stage = Stage.of(call)
    exploring.explore(stage.play)
    stage.tell(Note("explore.fight_over") if call.battle.started else "")
    stage.tell(Note("explore.begun", prefix=call.prefix))
    return stage.close()


@command("party", "anyone", Param("cell", complete=_LABELS))
async def party(call: Call) -> Outcome:
    stamps.check_turn(call)
    check_may_lead(call)
    if not call.args:
        raise Refusal("not_understood", "party_how", prefix=call.prefix)
    return move_party(call, party_destination(call, call.args))
