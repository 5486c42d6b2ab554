"""The party's rest."""

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.accounting import at_most_one, nothing_more
from bot.language.keywords import keyword, take_keywords, whole_number
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.party import party_of
from engine import corrections, limits, resting
from engine.refusal import Refusal
from engine.systems.registry import system_of

_KINDS = completion.worded("keyword.shown.rest_short", "keyword.shown.rest_long")


def rest_first(line: str) -> str:
    """Tables say `long rest` and 小休憩, with the kind in front."""
    kind, *more = line.split(maxsplit=2)
    if not keyword(kind, "rest_short", "rest_long"):
        return line
    if more and more[0].lower() == "rest":
        return " ".join(("rest", kind, *more[1:]))
    return line if kind.isascii() or len(kind) == 1 else f"rest {line}"


@command(
    "rest",
    "gm",
    Param("rest_kind", required=False, complete=_KINDS),
    Param("hit_dice", required=False),
)
async def rest(call: Call) -> Outcome:
    """A long one, unless it is said to be short. That may say how many hit dice each spends."""
    kinds, more = take_keywords(call.args, "rest_short", "rest_long")
    at_most_one(call.args.split() if len(kinds) > 1 else ())
    short = "rest_short" in kinds
    dice = whole_number(more, 0, limits.DICE) if short and more else None
    nothing_more("" if short else more)
    if not (party := party_of(call.battle)):
        raise Refusal("not_now", "nobody_to_rest", prefix=call.prefix)
    stage, upkeep = Stage.of(call), system_of(call.battle.rules).upkeep
    stage.tell(Note("party.rested"))
    for unit in party:
        if upkeep.rest(stage.play, unit.id, "short" if short else "long", dice):
            continue
        if short:
            raise Refusal("cannot", "no_short_rest", text=call.args, prefix=call.prefix)
        resting.rest(stage.play, unit.id)
    corrections.resume(stage.play)
    return stage.close()
