"""A hidden unit yields its name, or its place in a full battle, since a refusal would betray it."""

import unicodedata
from itertools import count

from engine import limits
from engine.events import Renamed
from engine.play import Play
from engine.unit import Unit


def yield_name(play: Play, taker: Unit) -> None:
    """Renames the hidden namesake of a visible unit."""
    names = {_folded(unit.name): unit for unit in play.battle.units}
    other = names.get(_folded(taker.name))
    if taker.hidden or other is None or not other.hidden or other.id == taker.id:
        return
    numbered = (f"{other.name[: limits.NAME_LENGTH - 5]} #{n}" for n in count(2))
    play.update(other.id, name=next(name for name in numbered if _folded(name) not in names))
    play.emit(Renamed(other.id, other.name))


def spare_unit(play: Play) -> Unit | None:
    """The hidden unit that a full battle would miss least: the newest that nobody plays."""
    hidden = (unit for unit in play.battle.units if unit.hidden)
    return max(hidden, key=lambda unit: (unit.player is None, unit.down, unit.id), default=None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
