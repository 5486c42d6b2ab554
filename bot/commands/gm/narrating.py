"""The GM's narration, which the log and the replay keep."""

from bot.commands.registry import Param, command
from bot.model.call import Call
from bot.model.outcome import Outcome, said
from engine.refusal import Refusal


@command("say", "gm", Param("narration"))
async def say(call: Call) -> Outcome:
    if not call.args:
        raise Refusal("not_understood", "say_how", prefix=call.prefix)
    return said(call.args, logged=True).but(narration=call.args)
