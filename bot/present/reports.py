"""The parts of a reply that are for programs."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import fog, scores
from engine.battle import Battle
from engine.board.cell import column_name
from engine.board.masks import unpacked
from engine.events import Defended, Event, Struck
from engine.lengths import feet_of
from engine.movement.speed import speed
from engine.space import metres_up
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.terms import Stat
from engine.unit import Unit
from engine.verdict import verdict
from engine.views import View, figures_veiled

_STATS: tuple[Stat, ...] = ("max_hp", "hit", "defence", "armour")


def state_report(view: View) -> dict[str, Any]:
    return {
        "title": view.title,
        "winner": _winner(view),
        "seen": _seen(view) if fog.is_foggy(view) else None,
        "round": view.round,
        "exploring": view.exploring,
        "turn": view.current.name if view.current else None,
        "order": [view.by_id[unit].name for unit in view.order],
        "units": {unit.name: _unit_report(view, unit) for unit in view.units},
    }


def _seen(view: View) -> list[str]:
    names = _cell_names(view.board.width, view.board.height)
    seen: list[str] = names[unpacked(view.board, fog.known(view))].tolist()
    return seen


@lru_cache(maxsize=8)
def _cell_names(width: int, height: int) -> NDArray[np.object_]:
    columns = list(map(column_name, range(width)))
    return np.array([[f"{column}{y + 1}" for column in columns] for y in range(height)], object)


def _winner(view: View) -> str | None:
    """Of allies who win together, the one whose goal it was, or that came first."""
    found = verdict(view)
    return found.teams[0] if found and found.teams else None


def _unit_report(view: View, unit: Unit) -> dict[str, Any]:
    """A veiled unit's figures are null, and its `hp_band` runs from 0 (down) to 4 (unhurt)."""
    profile = system_of(view.rules).profile
    no_hp = unit.veiled or not system_of(view.rules).profile.keeps_hp
    shown = () if no_hp else ("max_hp", *profile.stats)
    scored = profile.has_abilities and not unit.veiled
    return {
        "at": str(unit.at),
        "facing": str(unit.facing),
        "hp": None if no_hp else unit.hp,
        "extra_hp": None if no_hp else unit.extra_hp,
        **({"hp_band": unit.hp} if unit.veiled else {}),
        "ap": unit.ap_left,
        "altitude": unit.altitude,
        "down": unit.down,
        "statuses": [profile.status_ids.get(status, status) for status in unit.conditions],
        **{stat: unit.stat(stat) if stat in shown else None for stat in _STATS},
        "move": None if unit.veiled else speed(view, unit),
        "initiative": unit.initiative,
        "height": feet_of(metres_up(view, unit)),
        "counters": None if unit.veiled else {name: c.now for name, c in unit.counters.items()},
        "abilities": {a: scores.score(unit, a) for a in scores.ABILITIES} if scored else None,
        "effects": [effect.name for effect in unit.effects],
        "team": unit.team,
        "player": unit.player,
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
            "rating": None if figures_veiled(battle, strike.attacker) else strike.rating,
            "arc": strike.arc,
            "free": strike.free,
        }
        for strike in strikes
    ]
