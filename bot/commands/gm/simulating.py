"""The odds of a battle. They count hidden units, so only the GM who asks is told."""

from bot.commands.registry import Param, command
from bot.language.keywords import whole_number
from bot.model import shows
from bot.model.call import Call
from bot.model.messages import Progress
from bot.model.outcome import Outcome, refused, said
from bot.referee.simulation import check_simulable, simulate
from engine.refusal import Refusal

USUAL_RUNS = 200
MOST_RUNS = 2000
SECONDS = 30
AT_ONCE = 2
"""Simulations in this process, each for a different server."""

_running: set[str] = set()


@command("simulate", "gm", Param("runs", required=False))
async def simulate_battle(call: Call) -> Outcome:
    runs = whole_number(call.args, 1, MOST_RUNS) if call.args else USUAL_RUNS
    try:
        check_simulable(call.battle)
    except Refusal as refusal:
        return refused(refusal, to="sender")
    seed = call.dice.with_faces(()).roll(2**32, secret=True)

    async def later(progress: Progress) -> Outcome:
        try:
            return said(await _in_turn(call, runs, seed, progress), to="sender")
        except Refusal as refusal:
            return refused(refusal, to="sender")

    return Outcome(later=later)


async def _in_turn(call: Call, runs: int, seed: int, progress: Progress) -> shows.Odds:
    server = call.message.server
    if server in _running or len(_running) >= AT_ONCE:
        raise Refusal("not_now", "npc.simulator_busy", seconds=SECONDS)
    _running.add(server)
    try:
        await progress(call.words("simulate.progress", done=0, runs=runs))
        return await simulate(call.battle, runs, SECONDS, seed, call.words, progress)
    finally:
        _running.remove(server)
