"""Puts right, as it is read, what an earlier release could store."""

from typing import Any

from msgspec.structs import replace

from engine.rules import Deed, Ruleset


def break_riding_cycles(units: list[dict[str, Any]]) -> None:
    """Of units that ride one another in a circle, the one with the most seats gets down."""
    riders = {unit["id"]: unit for unit in units if unit.get("riding") is not None}
    while riders:
        chain, (below, *_) = list[dict[str, Any]](), riders
        while below in riders:
            chain.append(riders.pop(below))
            below = chain[-1]["riding"]
        ids = [unit["id"] for unit in chain]
        if below in ids:
            del max(chain[ids.index(below) :], key=lambda unit: unit.get("seats", 0))["riding"]


def with_current_rulings(rules: Ruleset) -> Ruleset:
    """Under the shipped `tactics`, landing is not movement. No uploaded ruleset has that name."""
    if rules.name == "tactics" and rules.deeds.get("land") == Deed(kind="move"):
        return replace(rules, deeds=rules.deeds | {"land": Deed()})
    return rules
