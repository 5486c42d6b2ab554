"""Finding every known word that starts at a place in a text."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from bot.language.text import is_boundary

T = TypeVar("T")


class Trie(Generic[T]):
    """Folded words and their meanings. A look-up costs the length of the match."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._nodes: dict[str, tuple[T, ...]] = {}
        for word, meaning in entries:
            for length in range(1, len(word) + 1):
                self._nodes.setdefault(word[:length], ())
            if word and meaning not in self._nodes[word]:
                self._nodes[word] += (meaning,)

    def __contains__(self, beginning: str) -> bool:
        return beginning in self._nodes

    def get(self, word: str) -> tuple[T, ...]:
        return self._nodes.get(word, ())

    def prefixes(self, text: str, start: int) -> list[tuple[int, tuple[T, ...]]]:
        """The end and the meanings of each match, shortest first."""
        found = []
        for end in range(start + 1, len(text) + 1):
            meanings = self._nodes.get(text[start:end])
            if meanings is None:
                break
            if meanings:
                found.append((end, meanings))
        return found

    def words(self, text: str, start: int) -> list[tuple[int, tuple[T, ...]]]:
        """The matches that do not stop inside a Latin word or a number."""
        if text[start : start + 1] not in self._nodes:
            return []
        found = self.prefixes(text, start)
        return found and [match for match in found if is_boundary(text, match[0])]

    def longest(self, text: str, start: int) -> tuple[int, T] | None:
        found = self.words(text, start)
        return (found[-1][0], found[-1][1][0]) if found else None
