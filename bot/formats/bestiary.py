"""A file of fifth edition monsters. One that is broken is named, and the rest are read."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot import budget
from bot.formats.imported import Imported, Note, abridged
from bot.formats.problems import Flaws, each_of, excess, flaw, quoted
from bot.formats.statblocks import apis, pasted
from bot.formats.statblocks.block import Block
from bot.formats.statblocks.converting import Monster, monster_from
from bot.formats.text import fold
from bot.words import Lang
from engine.refusal import Refusal

RULESET = "5e"
"""The one under which a bestiary's figures mean something."""
MONSTERS = 2_000
_PUNCTUATION = str.maketrans("", "", "(),/'’\u2060")
_NAMED = 12
_SAMPLE = 200
"""Monsters enough to tell how long the rest will take."""
_READING = 0.85
"""The share of a command's time that leaves enough to store them."""

T = TypeVar("T")


def name_key(name: str) -> str:
    """`Giant Rat (Diseased)` and `giant rat diseased` are one monster."""
    return fold(name).translate(_PUNCTUATION)


def from_json(document: object, lang: Lang) -> Imported | None:
    entries = apis.entries_of(document)
    if entries is None:
        return None
    names = [one.get("name") if isinstance(one, dict) else None for one in entries]
    paged = isinstance(document, dict) and document.get("next")
    return _read(entries, names, apis.read_block, lang, [Note("more_pages")] if paged else [])


def from_text(text: str, lang: Lang) -> Imported:
    blocks = pasted.blocks_in(text)
    names = [lines[0] for lines in blocks]
    return _read(blocks, names, pasted.read_block, lang, [])


def _read(
    entries: Sequence[T],
    names: Sequence[object],
    read: Callable[[T], Block],
    lang: Lang,
    notes: list[Note],
) -> Imported:
    if len(entries) > MONSTERS:
        raise excess("too_many_monsters", count=len(entries), limit=MONSTERS)
    monsters: dict[str, Monster] = {}
    broken: list[Refusal] = []
    began = budget.current().spent
    for number, (entry, name) in enumerate(zip(entries, names, strict=True), 1):
        if number % _SAMPLE == 0:
            _check_pace(began, number, len(entries))
        try:
            monster = monster_from(read(entry), lang)
            if monsters.setdefault(name_key(monster.sheet["name"]), monster) != monster:
                raise flaw("monster_twice")
        except Refusal as refusal:
            named = {"number": number, "name": quoted(name or "?")}
            broken.append(flaw("broken_monster", **named, cause=each_of(refusal)[0]))
    if not monsters:
        raise broken[0] if len(broken) == 1 else Flaws(broken)
    notes += _left_out(broken) + _not_applied(list(monsters.values()))
    sheets = tuple(monster.sheet for monster in monsters.values())
    return Imported(kind="bestiary", sheets=sheets, notes=tuple(notes))


def _check_pace(began: float, done: int, count: int) -> None:
    """A file that this host cannot read in time is refused early, with a size that it can."""
    time = budget.current()
    each, allowed = (time.spent - began) / done, time.limit * _READING - began
    if each and each * count > allowed:
        raise excess("slow_monsters", count=count, most=max(1, int(allowed / each * 0.7)))


def _left_out(broken: list[Refusal]) -> list[Note]:
    notes = [Note("broken_monster", {"cause": cause}) for cause in broken[:_NAMED]]
    rest = [f"{cause.facts['number']} {cause.facts['name']}" for cause in broken[_NAMED:]]
    return notes + ([Note("broken_monsters", {"names": abridged(rest)})] if rest else [])


def _not_applied(monsters: list[Monster]) -> list[Note]:
    """Each by name for a few, and only counted for a book."""
    texts = [monster for monster in monsters if monster.as_text]
    notes = [Note("as_text", {"name": m.sheet["name"], "titles": m.as_text}) for m in texts]
    if len(notes) > _NAMED:
        count = sum(len(monster.as_text) for monster in texts)
        notes = [Note("many_as_text", {"count": count, "monsters": len(texts)})]
    for key, names in (
        ("monsters_unarmed", [m.sheet["name"] for m in monsters if not m.sheet["weapons"]]),
        ("monsters_guessed", [m.sheet["name"] for m in monsters if m.guessed]),
        ("monsters_cut", [m.sheet["name"] for m in monsters if m.cut]),
        ("monster_keys", [key for monster in monsters for key in monster.unread]),
    ):
        notes += [Note(key, {"names": abridged(names)})] if names else []
    return notes
