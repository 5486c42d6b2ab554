"""What many simulated battles add up to."""

import math
from collections import Counter
from collections.abc import Sequence

from bot.present.units import team_name
from bot.words import Words
from engine.ai.playing import sides
from engine.ai.trial import Result
from engine.battle import Battle
from engine.unit import UnitId

_Z = 1.96
"""Standard deviations that hold 95%."""
_FALLEN_LISTED = 10


def interval(count: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest at none and at all."""
    share, pull = count / runs, _Z * _Z / runs
    spread = _Z * math.sqrt(share * (1 - share) / runs + pull / (4 * runs))
    return max(0, share + pull / 2 - spread) / (1 + pull), min(
        1, (share + pull / 2 + spread) / (1 + pull)
    )


def odds_report(battle: Battle, results: Sequence[Result], asked: int, words: Words) -> str:
    runs = len(results)
    lines = [words("simulate.heading" if runs == asked else "simulate.cut", runs=runs, asked=asked)]
    for side in sides(battle):
        wins = sum(not set(side).isdisjoint(result.winners) for result in results)
        teams = [team_name(team, words) for team in side]
        lines.append(words("simulate.odds", teams=teams, **_odds(wins, runs)))
    if undecided := sum(not result.winners for result in results):
        lines.append(words("simulate.undecided", **_odds(undecided, runs)))
    rounds = sorted(result.rounds for result in results)
    usual, least, most = rounds[runs // 2], rounds[runs // 10], rounds[-1 - runs // 10]
    lines.append(words("simulate.length", usual=usual, least=least, most=most))

    def shares(counts: Counter[UnitId]) -> list[str]:
        return [
            words("simulate.share", unit=battle.by_id[unit], percent=round(100 * count / runs))
            for unit, count in counts.most_common(_FALLEN_LISTED)
        ]

    if fallen := Counter(unit for result in results for unit in result.fallen):
        lines.append(words("simulate.fallen", units=shares(fallen)))
    if dead := Counter({unit: 0 for result in results for unit in result.mortal}):
        dead.update(unit for result in results for unit in result.dead)
        deadly = sum(bool(result.dead) for result in results)
        lines.append(words("simulate.any_death", **_odds(deadly, runs)))
        lines.append(words("simulate.dead", units=shares(dead)))
    return "\n".join([*lines, words("simulate.caveat")])


def _odds(count: int, runs: int) -> dict[str, int]:
    low, high = interval(count, runs)
    ends = {"low": math.floor(round(100 * low, 6)), "high": math.ceil(round(100 * high, 6))}
    return {"percent": round(100 * count / runs), **ends}
