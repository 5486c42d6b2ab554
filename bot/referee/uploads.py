"""Reading an attached or pasted file."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from msgspec.structs import replace

from bot.formats import shipped
from bot.formats.figures import is_armour_class
from bot.formats.imported import Imported, Note
from bot.formats.importing import import_file
from bot.formats.pictures import GridSpec, is_picture
from bot.formats.text import narrow
from bot.formats.vocabulary import find
from bot.language.accounting import nothing_more, unused
from bot.language.text import fold
from bot.model.call import Call
from bot.model.messages import File
from bot.model.store import PutImage
from bot.referee.sheets import rules_here
from bot.referee.shelves import server_rulesets
from engine.board.grid import GRIDS, GridKind

_SIZE = re.compile(r"([0-9]{1,6}) ?[x×*] ?([0-9]{1,6})")
_OFFSET = re.compile(r"([0-9]{1,6}) ?[,、+ ] ?([0-9]{1,6})")
_NOTES_SHOWN = 30

T = TypeVar("T")

_SMALL_BYTES = 2**18
_queues: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()
"""Each user's own, and under None the one that everybody shares."""


async def in_line(call: Call, read: Callable[[], T]) -> T:
    """Large files are read one at a time, to bound memory.

    A user has one place in the line, so that a pile of uploads delays only its sender.
    """
    if sum(len(file.data) for file in call.message.files) <= _SMALL_BYTES:
        return read()
    async with _queue(call.user), _queue(None):
        return read()


def _queue(user: str | None) -> asyncio.Lock:
    return _queues.setdefault(user, asyncio.Lock())


def is_pasted(text: str) -> bool:
    return "\n" in text or text.startswith(("```", "{", "[", "<"))


def read_size(text: str) -> tuple[int, int] | None:
    """`20x15`, and nothing else."""
    match = _SIZE.fullmatch(fold(text))
    return (int(match[1]), int(match[2])) if match else None


class _Lines(NamedTuple):
    """What the words beside an attachment say of its grid."""

    size: tuple[int, int] | None = None
    corner: tuple[int, int] | None = None
    kind: GridKind | None = None


def _grid_lines(text: str) -> _Lines:
    size, rest = _take_pair(_SIZE, narrow(text).replace("X", "x"))
    corner, rest = _take_pair(_OFFSET, rest) if size else (None, rest)
    kind = next((kind for kind in GRIDS if kind == find(rest, GRIDS)), None)
    if kind is None:
        nothing_more(rest, "load")
    return _Lines(size, corner, kind)


def _take_pair(pattern: re.Pattern[str], text: str) -> tuple[tuple[int, int] | None, str]:
    match = pattern.search(text)
    return (int(match[1]), int(match[2])) if match else None, pattern.sub(" ", text, count=1)


def _agrees(lines: _Lines, imported: Imported) -> bool:
    """Only a picture is fitted to a size. Any other file must already be as the words say."""
    if imported.battle is None:
        return not any(lines)
    board = imported.battle.board
    fits = lines.size in (None, (board.width, board.height))
    return fits and lines.corner is None and lines.kind in (None, board.grid.kind)


def _lost_armour_class(imported: Imported) -> bool:
    """Whether an AC was left out, or only kept on the sheet, and so gave no defence."""
    rests = imported.leftovers.values()
    labels = [one.label for rest in rests for one in rest.entries if one.held]
    for sheet in imported.sheets:
        if "defence" not in sheet:
            labels += [*sheet.get("params", ()), *sheet.get("counters", ())]
    labels += [note.facts["label"] for note in imported.notes if note.key == "foreign_column"]
    return any(map(is_armour_class, labels))


async def read_upload(call: Call, text: str, *, as_characters: bool = False) -> Imported:
    """`text` is the file itself if none is attached, and otherwise may give its grid.

    Away from any table, what is read `as_characters` has no ruleset but the one that it fits.
    """
    attached, rules = call.message.files, rules_here(call)
    file = attached[0] if attached else File(name="", data=text.encode(errors="replace"))
    lines, picture, grid = _grid_lines(text) if attached else _Lines(), is_picture(file.data), None
    if lines.size or (lines.kind and not picture):
        grid = GridSpec(*(lines.size or (1, 1)), lines.corner or (0, 0), lines.kind or rules.grid)
    read = partial(
        import_file,
        file.name,
        file.data,
        rules=rules,
        lang=call.words.lang,
        move_fields=call.server.move_fields,
        grid=grid,
        rulesets=await server_rulesets(call),
    )
    imported = await in_line(call, read)
    if as_characters and call.open_session is None and _lost_armour_class(imported):
        imported = await in_line(call, partial(read, rules=shipped.ruleset("d20")))
        imported = replace(imported, notes=(Note("as_d20"), *imported.notes))
    if not picture and not _agrees(lines, imported):
        raise unused(text)
    return imported


def image_writes(images: dict[str, bytes]) -> list[PutImage]:
    return [PutImage(digest=digest, data=data) for digest, data in images.items()]


def note_lines(call: Call, imported: Imported) -> list[str]:
    """What was read, guessed or left out."""
    lines = [note.worded(call.words) for note in imported.notes[:_NOTES_SHOWN]]
    if (more := len(imported.notes) - _NOTES_SHOWN) > 0:
        lines.append(call.words("load.more_notes", count=more))
    return lines
