"""Time and memory at ten times the usual map, unit count and history. Run with -s for figures.

Each size is played in a new process, so that it fills its own caches.
"""

import json
import subprocess
import sys
from functools import cache

import pytest

USUAL = {"side": 20, "units": 12, "history": 100}
TENFOLD = {"side": 63, "units": 120, "history": 1000}
"""63x63 has 9.9 times the cells of 20x20."""


@cache
def measured(fog, **size):
    command = [sys.executable, "-m", "tests.support.sized_battle", json.dumps(size | {"fog": fog})]
    return json.loads(subprocess.check_output(command))


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("grown", TENFOLD)
def test_costs_grow_no_faster_than_the_job(grown, fog):
    usual, large = measured(fog, **USUAL), measured(fog, **USUAL | {grown: TENFOLD[grown]})
    print(f"\n10x {grown}, fog {fog}")
    ratios = {cost: large[cost] / usual[cost] for cost in usual}
    for cost, ratio in ratios.items():
        print(f"  {cost}: {usual[cost]:.1f} to {large[cost]:.1f}, {ratio:.1f}x")
    assert max(ratios.values()) <= 10
