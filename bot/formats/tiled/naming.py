"""What the names and classes in a Tiled file stand for. Terrain goes by the words of `paint`."""

import re
from functools import lru_cache

from bot.formats.text import narrow
from bot.formats.tiled.document import Named
from bot.formats.vocabulary import find
from bot.language.keywords import keyword
from engine.board.terrain import STANDARD

SYMBOLS: dict[str, str] = {terrain.look: symbol for symbol, terrain in reversed(STANDARD.items())}
SYMBOLS |= {"window": "g", "secret_door": "#"}
"""A secret door needs an edge. On a cell, it is the wall that players take it for."""

_BRUSHES = (*SYMBOLS, "dark")
_ROLES = ("label", "party", "enemy", "unit")
_KEYWORDS = {
    **{f"brush_{brush}": brush for brush in _BRUSHES},
    **{f"tiled_{meaning}": meaning for meaning in ("floor", "wall", *_ROLES)},
}
_BREAKS = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])|(?=レイヤー?$|タイル$)")
_LONGEST = 100


def terrain_in(*names: str) -> str | None:
    """The brush of the first of them that names one."""
    return next((found for found in map(meaning_of, names) if found in _BRUSHES), None)


def meaning_of(name: str) -> str | None:
    """A brush, or what an object is for."""
    return _meaning(name[:_LONGEST])


@lru_cache(maxsize=1024)
def _meaning(name: str) -> str | None:
    """The last words say what a thing is: `Stone Walls 2` and `石の壁` are walls."""
    words = [word for word in _BREAKS.split(narrow(name)) if word]
    words = [word for word in words if not keyword(word, "tiled_filler")]
    endings = ["_".join(words[start:]) for start in range(len(words))]
    for ending in (*endings, *(word.rpartition("の")[2] for word in words[-1:])):
        for spelling in (ending, ending.removesuffix("s")):
            if found := keyword(spelling, *_KEYWORDS):
                return _KEYWORDS[found]
    return None


def stated(holder: Named) -> list[str]:
    """The values of properties that name it, since a tile has no name of its own."""
    return [str(one.value) for one in holder.properties if names_it(one.name)]


def names_it(key: str) -> bool:
    return bool(keyword(key[:_LONGEST], "tiled_terrain") or find(key, ("name",)))
