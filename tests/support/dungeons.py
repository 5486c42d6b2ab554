"""Dungeons for tests of fog."""

import random

import tomli_w

from tests.support.scenarios import STATS


def dungeon(rows, *units, ruleset="tactics", fog="sight", **ground):
    sheets = [STATS | {"initiative": 90 - place} | unit for place, unit in enumerate(units)]
    ground = {"rows": "\n".join(rows)} | ground
    return tomli_w.dumps(
        {"ruleset": ruleset, "rules": {"fog": fog}, "map": ground, "units": sheets}
    )


def rooms(side, seed=0):
    """Rooms of 9x9 cells, each with a doorway to the next across and down, and a pillar."""
    rng = random.Random(seed)
    rows = [["#" if not (x % 10 and y % 10) else "." for x in range(side)] for y in range(side)]
    for top in range(0, side, 10):
        for left in range(0, side, 10):
            rows[top + rng.randint(1, 9)][left] = rng.choice("./+") if left else "#"
            rows[top][left + rng.randint(1, 9)] = rng.choice("./+") if top else "#"
            rows[top + rng.choice((2, 8))][left + rng.choice((2, 8))] = "#"
    return ["".join(row) for row in rows]
