"""What is wrong with a file, and where."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from engine.refusal import Code, Refusal

_LISTED = 6
_COLLECTED = 100
_QUOTED = 40


def flaw(reason: str, **facts: Any) -> Refusal:
    return Refusal("bad_file", f"file.{reason}", **facts)


def excess(reason: str, **facts: Any) -> Refusal:
    return Refusal("too_big", f"file.{reason}", **facts)


def quoted(value: object) -> str:
    """Enough of a value to find it by, on one line."""
    if isinstance(value, dict | list):
        return "{…}" if isinstance(value, dict) else "[…]"
    if isinstance(value, int) and abs(value) > 10**_QUOTED:
        return "…"  # Python will not even write out the longest numbers.
    text = str(value)
    shown = text[:_QUOTED]
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else " " for char in shown)
    return shown + "…" * (len(text) > _QUOTED)


class Flaws(Refusal):
    """Several refusals as one, whose wording lists the first few."""

    def __init__(self, each: Sequence[Refusal]) -> None:
        self.each = list(each)
        first, *others = each[:_LISTED]
        if len(each) > _LISTED:
            others.append(flaw("more", count=len(each) - _LISTED))
        rest = others.pop()
        for other in reversed(others):
            rest = flaw("lines", first=other, rest=rest)
        super().__init__(_code(each), "file.lines", first=first, rest=rest)


def each_of(refusal: Refusal) -> list[Refusal]:
    return refusal.each if isinstance(refusal, Flaws) else [refusal]


def _code(refusals: Sequence[Refusal]) -> Code:
    return "too_big" if any(refusal.code == "too_big" for refusal in refusals) else "bad_file"


def _placed(refusal: Refusal, place: str) -> Refusal:
    if refusal.reason == "file.at":
        inner = refusal.facts["place"]
        place += inner if inner.startswith("[") else f".{inner}"
        refusal = refusal.facts["cause"]
    return Refusal(_code([refusal]), "file.at", place=place, cause=refusal)


class Problems:
    """Gathers refusals, so that one reading of a file finds all of them."""

    def __init__(self) -> None:
        self.found: list[Refusal] = []

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """`place` is a key, or `[2]` for the second item of a list."""
        try:
            yield
        except Refusal as refusal:
            self._add([_placed(one, place) for one in each_of(refusal)])

    @contextmanager
    def on_line(self, line: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._add(
                [Refusal(_code([r]), "file.on_line", line=line, cause=r) for r in each_of(refusal)]
            )

    def _add(self, refusals: list[Refusal]) -> None:
        self.found += refusals
        if len(self.found) >= _COLLECTED:
            self.settle()

    def settle(self) -> None:
        """Raises what has been found, if anything has."""
        if self.found:
            raise (self.found[0] if len(self.found) == 1 else Flaws(self.found)) from None


@contextmanager
def gathering() -> Iterator[Problems]:
    problems = Problems()
    yield problems
    problems.settle()


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says where a refusal arose, and lets it through."""
    with gathering() as problems, problems.at(place):
        yield
