"""The locale files: every sentence that the bot says is a key in assets/locales/<lang>/."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal, Self, cast, get_args

import assets
from engine.board.cell import Cell, Direction
from engine.refusal import Refusal
from engine.unit import Unit

Lang = Literal["ja", "en"]
LANGS: tuple[Lang, ...] = get_args(Lang)


class _Counted(str):
    """An entry's `other` form, with the form for when the fact named `by` is 1."""

    one: str
    by: str

    def __new__(cls, *, one: str, other: str, by: str = "count") -> Self:
        entry = super().__new__(cls, other)
        entry.one, entry.by = one, by
        return entry


class Words:
    """`words("event.downed", unit=unit)` fills a locale entry's placeholders.

    Values are inserted once, as plain text, so braces in a user's name stay braces.
    An entry `under.<wording>.<key>` takes the place of `<key>` where a game system asks for it.
    An entry may have `one` and `other` forms, chosen by the fact `count` or the one named in `by`.
    """

    def __init__(self, lang: Lang, wording: str = "", cell_feet: float = 0) -> None:
        self.lang: Lang = lang
        self.cell_feet = cell_feet
        """On a table that is measured in feet, how many a cell is."""
        entries, own = _entries(lang), f"under.{wording}."
        self.entries = entries | {
            key.removeprefix(own): text for key, text in entries.items() if key.startswith(own)
        }

    def __call__(self, key: str, /, **facts: object) -> str:
        for name in _LENGTHS.get(key, ()) if self.cell_feet else ():
            facts[name] = self.length(facts[name])
        for name, fact in facts.items():
            if type(fact) is not str:
                facts[name] = self.show(fact)
        entry = self.entries[key]
        if isinstance(entry, _Counted) and facts[entry.by] == "1":
            entry = entry.one
        return entry.format_map(facts)

    def length(self, cells: object) -> str:
        """A count of cells, in feet on a table that is measured in them."""
        if not (self.cell_feet and isinstance(cells, int | float)):
            return self.show(cells)
        return self("length.feet", feet=cells * self.cell_feet)

    def term(self, group: str, name: str) -> str:
        """This language's word for a name on a sheet. One that is the user's own stays as it is."""
        return self.entries.get(f"{group}.{name}", name)

    def show(self, fact: object) -> str:
        # Most facts are of these types, and matching takes a while to reach them.
        if (kind := type(fact)) in (str, int, Cell):
            return str(fact)
        if kind is Unit:
            return cast(Unit, fact).name
        match fact:
            case Direction():
                return self.entries[f"direction.{fact}"]
            case str():
                return str(fact)
            case Refusal():
                return self.refusal(fact)
            case bool():
                return str(fact).lower()
            case float():
                return f"{fact:.2f}".rstrip("0").rstrip(".")
            case Iterable():
                return self.entries["list.comma"].join(map(self.show, fact))
        return str(fact)

    def refusal(self, refusal: Refusal) -> str:
        """A fact's name says what it is: see `_fact`. `costs` are deeds with their AP."""
        facts = {name: self._fact(refusal, name, fact) for name, fact in refusal.facts.items()}
        if costs := refusal.facts.get("costs"):
            parts = (self("sum.cost", deed=self(f"deed.{deed}"), ap=ap) for deed, ap in costs)
            facts["costs"] = self("sum.plus").join(parts)
        return self(f"refusal.{refusal.reason}", **facts)

    def _fact(self, refusal: Refusal, name: str, fact: object) -> object:
        """Ids and libraries' messages are English, so another language has its own for them."""
        if name in _ID_FACTS:
            return self.term(name, str(fact))
        if isinstance(fact, dict):  # It is given in each language.
            return fact[self.lang]
        if self.lang == "en":
            return fact
        # A place in a file stays as the file spells it, so that it can be found.
        typed = refusal.code != "bad_file"
        if typed and isinstance(fact, Refusal):
            return Refusal(refusal.code, fact.reason, **fact.facts)
        if typed and name == "place":
            return re.sub("[a-z_]+", lambda key: str(self._named(key[0])), str(fact))
        if name in _KEY_FACTS:
            return (
                list(map(self._named, fact))
                if isinstance(fact, list | tuple)
                else self._named(fact)
            )
        if refusal.reason.startswith("dice_") and name in ("system", "systems"):
            ids = fact if isinstance(fact, list | tuple) else [fact]
            return [self.entries[f"dice_system.{id_}"].partition("|")[0] for id_ in ids]
        if name == "detail":
            field = _FIELD_IN_MESSAGE.search(str(fact))
            return (
                self("library.field", name=self._named(field[1]))
                if field
                else self("library.syntax")
            )
        return self("library.unreadable") if name == "cause" and isinstance(fact, str) else fact

    def _named(self, key: object) -> object:
        """What this language calls a key or a value, in a word that can be typed back."""
        names = (self.entries.get(f"{group}.{key}") for group in _NAMING)
        return next((re.split("[| ]", name)[0] for name in names if name), key)


_LENGTHS = {
    "refusal.too_far": ("cost", "budget"),
    "refusal.out_of_range": ("distance", "reach"),
    "refusal.too_near": ("distance", "least"),
    "strike.distance": ("distance",),
    "unit.move_left": ("cells",),
    "control.cell": ("cost",),
    "control.risky_cell": ("cost",),
    "look.path": ("cost",),
    "look.range": ("move",),
}
"""By entry, the facts that are counts of cells."""
_ID_FACTS = frozenset({"deed", "status", "mode", "counter"})
_KEY_FACTS = frozenset({"key", "keys", "choices", "values", "value", "ruleset", "rulesets"})
_NAMING = ("value", "status", "mode", "element", "direction", "names", "keyword", "stat", "deed")
_FIELD_IN_MESSAGE = re.compile(r"field `(\w+)`")


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if not isinstance(value, dict):
            yield prefix + key, value
        elif value.keys() - {"by"} == {"one", "other"}:
            yield prefix + key, _Counted(**value)
        else:
            yield from _flatten(value, f"{prefix}{key}.")


@cache
def _entries(lang: Lang) -> dict[str, str]:
    files = sorted((assets.ROOT / "locales" / lang).glob("*.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return {key: text for table in tables for key, text in _flatten(table)}


@lru_cache(maxsize=64)
def words_for(lang: Lang, wording: str = "", cell_feet: float = 0) -> Words:
    return Words(lang, wording, cell_feet)
