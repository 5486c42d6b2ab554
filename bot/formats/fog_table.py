"""The `[explored]` table of a scenario: what its players have seen so far."""

from bot.formats.areas import areas_of, mask_from, read_areas
from bot.formats.problems import within
from bot.formats.units import named
from bot.formats.values import Fields, label, listing, table
from engine import fog, limits
from engine.battle import Battle, Fog
from engine.board.masks import mask_of

read_explored = table(
    {"seen": read_areas, "shown": read_areas, "met": listing(label, limits.UNITS)}
)


def explored_of(battle: Battle) -> Fields:
    """A cell that has changed since it was seen is left out, as a file could only give it away."""
    board, known = battle.board, battle.fog
    changed = [*(cell for cell, _ in known.cells), *(c for edge in known.edges for c in edge[:2])]
    fields = {
        "seen": areas_of(board, fog.less(known.seen, mask_of(board, changed))),
        "shown": areas_of(board, known.shown),
        "met": [unit.name for unit in battle.units if unit.met],
    }
    return {key: value for key, value in fields.items() if value}


def as_explored(battle: Battle, fields: Fields) -> Battle:
    masks: Fields = {}
    for key in ("seen", "shown"):
        with within(key):
            masks[key] = mask_from(battle.board, fields.get(key, []))
    with within("met"):
        met = [named(battle, name).changed(met=True) for name in fields.get("met", ())]
    return battle.changed(fog=Fog(**masks)).with_units(*met)
