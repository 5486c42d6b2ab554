"""Reading an attached or pasted file, off the event loop."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.archive import PutImage
from bot.commands.call import Call
from bot.commands.sheets import rules_here
from bot.commands.shelves import server_rulesets
from bot.formats.importing import GridSpec, Imported, import_file
from bot.formats.vocabulary import find
from bot.language.text import fold
from bot.messages import File
from engine.board.grid import GRIDS, GridKind

_SIZE = re.compile(r"([0-9]{1,6}) ?[x×*] ?([0-9]{1,6})")
_OFFSET = re.compile(r"([0-9]{1,6}) ?[,、+ ] ?([0-9]{1,6})")
_NOTES_SHOWN = 30

T = TypeVar("T")

_reader = ThreadPoolExecutor(1, "uploads")
"""One thread, since the largest picture takes hundreds of MB to shrink."""
_uploaders: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def in_line(call: Call, read: Callable[[], T]) -> T:
    """A user has one place in the line, so that a pile of uploads delays only its sender."""
    async with _uploaders.setdefault(call.user, asyncio.Lock()):
        return await asyncio.get_running_loop().run_in_executor(_reader, read)


def is_pasted(text: str) -> bool:
    return "\n" in text or text.startswith(("```", "{", "[", "<"))


def size_in(text: str) -> tuple[int, int] | None:
    match = _SIZE.search(fold(text))
    return (int(match[1]), int(match[2])) if match else None


def grid_in(text: str) -> GridKind | None:
    named = (find(word, GRIDS) for word in text.split())
    return next((kind for name in named for kind in GRIDS if kind == name), None)


async def read_upload(call: Call, text: str) -> Imported:
    """`text` is the file itself if none is attached, and otherwise may give a picture's grid."""
    attached, rules, grid = call.message.files, rules_here(call), None
    file = attached[0] if attached else File(name="", data=text.encode(errors="replace"))
    if attached and (size := size_in(text)):
        offset = _OFFSET.search(_SIZE.sub("", fold(text), count=1))
        corner = (int(offset[1]), int(offset[2])) if offset else (0, 0)
        grid = GridSpec(*size, corner, grid_in(text) or rules.grid)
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
    return await in_line(call, read)


def image_writes(images: dict[str, bytes]) -> list[PutImage]:
    return [PutImage(digest=digest, data=data) for digest, data in images.items()]


def note_lines(call: Call, imported: Imported) -> list[str]:
    """What was read, guessed or left out."""
    lines = [note.worded(call.words) for note in imported.notes[:_NOTES_SHOWN]]
    if (more := len(imported.notes) - _NOTES_SHOWN) > 0:
        lines.append(call.words("load.more_notes", count=more))
    if len(call.message.files) > 1:
        lines.append(call.words("load.one_file", name=call.message.files[0].name))
    return lines
