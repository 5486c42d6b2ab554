"""What a file turned out to hold."""

from collections.abc import Iterable
from typing import Any, Literal

from bot.formats.leftovers import Leftovers
from bot.formats.values import Fields
from bot.words import Words
from engine.battle import Battle
from engine.rules import Ruleset
from engine.unit import Record

Kind = Literal["scenario", "ruleset", "map", "room", "characters", "bestiary"]
"""A `map` has no units and no rules of its own. A `room` is a map with units."""

_NAMED = 1000


def abridged(names: Iterable[str]) -> list[str]:
    """Each name once. Past what any real file has, the rest are counted."""
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _NAMED
    return [*distinct[:_NAMED], f"… +{more}"] if more > 0 else distinct


class Note(Record, frozen=True):
    """Something that an import guessed or left out: the locale key `import_note.<key>`."""

    key: str
    facts: dict[str, Any] = {}

    def worded(self, words: Words) -> str:
        return words(f"import_note.{self.key}", **self.facts)


class Imported(Record, frozen=True, kw_only=True):
    kind: Kind
    battle: Battle | None = None
    sheets: tuple[Fields, ...] = ()
    """Characters or monsters, each with a `name`, as plain data for `add_sheets` or a roster."""
    leftovers: dict[str, Leftovers] = {}
    """By a character's name, what its sheet in another tool held besides."""
    ruleset: Ruleset | None = None
    images: dict[str, bytes] = {}
    """By the SHA-256 that portraits and backgrounds name."""
    notes: tuple[Note, ...] = ()
