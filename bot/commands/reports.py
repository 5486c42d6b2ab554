"""The parts of a reply that are for programs."""

from collections.abc import Iterable
from typing import Any

from engine.battle import Battle
from engine.combat.strike import Strike
from engine.events import Defended, Event, Struck
from engine.unit import Unit


def state_report(view: Battle) -> dict[str, Any]:
    return {
        "round": view.round,
        "turn": view.current.name if view.current else None,
        "order": [view.by_id[unit].name for unit in view.order],
        "units": {unit.name: _unit_report(unit) for unit in view.units},
    }


def _unit_report(unit: Unit) -> dict[str, Any]:
    """Of a veiled unit, `hp` is null and `hp_band` runs from 0 (down) to 4 (unhurt)."""
    return {
        "at": str(unit.at),
        "facing": str(unit.facing),
        "hp": None if unit.veiled else unit.hp,
        "extra_hp": None if unit.veiled else unit.extra_hp,
        **({"hp_band": unit.hp} if unit.veiled else {}),
        "ap": unit.ap_left,
        "altitude": unit.altitude,
        "down": unit.down,
        "statuses": list(unit.conditions),
    }


def attacks_report(battle: Battle, events: Iterable[Event]) -> list[dict[str, Any]]:
    strikes: list[Strike] = []
    for event in events:
        if isinstance(event, Struck) or (isinstance(event, Defended) and not strikes):
            strikes.append(event.strike)
    return [
        {
            "attacker": battle.by_id[strike.attacker].name,
            "target": battle.by_id[strike.target].name,
            "rating": strike.rating,
            "arc": strike.arc,
            "free": strike.free,
        }
        for strike in strikes
    ]
