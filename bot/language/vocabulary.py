"""The word lists of assets/vocabulary. Each list is one string, with `|` between its words."""

import tomllib
from functools import cache
from typing import Any

import assets
from bot.language.text import fold
from bot.language.trie import Trie


@cache
def load(name: str) -> dict[str, Any]:
    file = assets.ROOT / "vocabulary" / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def split(words: str) -> list[str]:
    """Folded. A line break separates words too."""
    return [fold(word.strip()) for word in words.replace("\n", "|").split("|") if word.strip()]


def entries(name: str, table: str) -> list[tuple[str, str]]:
    """Each word of a table, with the key that it is listed under."""
    return [(word, key) for key, words in load(name)[table].items() for word in split(words)]


@cache
def lookup(name: str, table: str) -> Trie[str]:
    return Trie(entries(name, table))


def after(name: str, key: str, text: str, start: int) -> int | None:
    """Where a word of the list `key`, in a file's `[words]`, ends if one starts here."""
    found = lookup(name, "words").words(text, start)
    return next((end for end, keys in reversed(found) if key in keys), None)
