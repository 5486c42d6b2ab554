"""The names of keys and values in every language, from `names.*` in the locale files."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from bot.formats.problems import flaw, quoted
from bot.formats.text import fold
from bot.words import LANGS, Lang, words_for
from engine.refusal import Refusal

_TERMS = ("status", "mode", "element", "direction")
"""Groups of the locale files whose words name values too."""
_LIKENESS = 50
_CLOSE_LIKENESS = 70
"""Where all the choices can be listed, that helps more than a far-fetched suggestion."""
_FAINT_LIKENESS = 40
_NEAREST = 3
_CHOICES_SHOWN = 12
_LONGEST = 100


@cache
def _names(lang: Lang) -> dict[str, list[str]]:
    entries = words_for(lang).entries
    names: dict[str, list[str]] = {}
    for group in (*_TERMS, "names", "also"):
        for key, text in entries.items():
            if key.startswith(f"{group}."):
                names.setdefault(key.partition(".")[2], []).extend(text.split("|"))
    return names


def name_of(key: str, lang: Lang) -> str:
    """What to call a key or value. Typing this name gives the key back."""
    return _names(lang)[key][0] if lang != "en" and key in _names(lang) else key


@cache
def _spellings(keys: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """Each folded spelling, with its key and its written form. A key's own name comes first."""
    spellings = {
        fold(name): (key, name)
        for key in keys
        for lang in LANGS
        for name in _names(lang).get(key, ())
    }
    return spellings | {fold(key): (key, key) for key in keys}


def find(text: str, keys: Iterable[str]) -> str | None:
    found = _spellings(tuple(keys)).get(_folded(text[:_LONGEST]))
    return found[0] if found else None


_folded = lru_cache(maxsize=1024)(fold)
"""A long file says the same few keys over and over."""


def choose(value: object, keys: Iterable[str], reason: str = "unknown_value") -> str:
    """The key that a value names, or a refusal that suggests the nearest."""
    keys = tuple(keys)
    if isinstance(value, str) and (key := find(value, keys)) is not None:
        return key
    written = {folded: name for folded, (_, name) in _spellings(keys).items()}
    raise unknown(reason, quoted(value), written, keys)


def unknown(reason: str, text: str, written: Mapping[str, str], keys: Iterable[str]) -> Refusal:
    """`written` gives the names to suggest by their folded form, and `keys` those to list."""
    cause = flaw(reason, text=quoted(text))
    choices = list(keys)
    listable = reason == "unknown_value" and 0 < len(choices) <= _CHOICES_SHOWN
    least = _CLOSE_LIKENESS if listable else _LIKENESS
    if near := nearest(text, written, least):
        return flaw("did_you_mean", cause=cause, near=near[0], slip=text, nearest=near)
    if not choices:
        return cause
    shown = choices[:_CHOICES_SHOWN] + ["…"] * (len(choices) > _CHOICES_SHOWN)
    near = nearest(text, written, _FAINT_LIKENESS)
    return flaw("choices", cause=cause, choices=shown, slip=text, nearest=near)


def nearest(text: str, written: Mapping[str, str], least: int = _FAINT_LIKENESS) -> list[str]:
    """The few names most like it, of those given by their folded form."""
    found = process.extract(
        fold(text), list(written), scorer=fuzz.ratio, score_cutoff=least, limit=_NEAREST
    )
    return [written[folded] for folded, _, _ in found]
