"""The party's rest."""

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.accounting import at_most_one, nothing_more
from bot.language.keywords import take_keywords
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.party import party_of
from engine import corrections, resting
from engine.refusal import Refusal

_KINDS = completion.worded("keyword.shown.rest_short", "keyword.shown.rest_long")


@command("rest", "gm", Param("rest_kind", required=False, complete=_KINDS))
async def rest(call: Call) -> Outcome:
    kinds, more = take_keywords(call.args, "rest_short", "rest_long")
    nothing_more(more)
    at_most_one(call.args.split() if len(kinds) > 1 else ())
    if "rest_short" in kinds:
        raise Refusal("cannot", "no_short_rest", text=call.args, prefix=call.prefix)
    if not (party := party_of(call.battle)):
        raise Refusal("not_now", "nobody_to_rest", prefix=call.prefix)
    stage = Stage.of(call)
    stage.tell(Note("party.rested"))
    for unit in party:
        resting.rest(stage.play, unit.id)
    corrections.resume(stage.play)
    return stage.close()
