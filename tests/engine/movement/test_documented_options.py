"""The manual's table of options says what the shipped rulesets do."""

import re
from pathlib import Path

from bot.formats import shipped

PAGE = Path(__file__).parents[3] / "docs" / "movement.md"


def test_the_documented_defaults_are_the_shipped_ones():
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    rows = [re.findall(r"\| `?([^|`]+)`? ", line) for line in lines if line.count("|") == 7]
    (_, _, *rulesets), *options = filter(None, rows)
    assert len(options) > 20
    for name, _, *defaults in options:
        actual = [getattr(shipped.ruleset(ruleset).options, name) for ruleset in rulesets]
        assert [str(value).lower() for value in actual] == defaults, name
