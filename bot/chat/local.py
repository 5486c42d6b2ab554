"""What the terminal and JSON modes share: attachments and pictures are files on this computer."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bot.host.files import read_file
from bot.model.messages import Button, File, Form, Menu, Post
from bot.table.errors import check_files
from bot.table.tables import Tables

log = logging.getLogger(__name__)

SERVER = "local"
_UNSAFE = re.compile(r"[^\w.-]+")


def attachments(paths: Sequence[str]) -> tuple[File, ...]:
    """Raises `Refusal`."""
    check_files([(path, 0) for path in paths])
    return tuple(File(name=Path(path).name, data=read_file(Path(path))) for path in paths)


def buttons_of(post: Post) -> Iterator[Button]:
    """Menus are laid flat. A form is its command, to be followed by `key=value` lines."""
    for control in post.controls:
        match control:
            case Button():
                yield control
            case Menu():
                yield from control.options
            case Form():
                yield Button(label=control.label, command=control.command)


class Folder:
    """Where pictures and files go, numbered and never over an older one. None keeps nothing.

    The command is saved by now, so a failure here costs only the file, and is logged.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._numbers = itertools.count(1)

    async def picture(self, tables: Tables, server: str, post: Post) -> str | None:
        if self._path is None or post.scene is None or post.text_board:
            return None
        try:
            picture = await tables.draw(server, post.scene)
        except Exception:
            log.exception("The board could not be drawn")
            return None
        return self.save(File(name=picture.name, data=picture.data))

    def save(self, file: File) -> str | None:
        if self._path is None:
            return None
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            while True:
                path = self._path / f"{next(self._numbers):04}-{_UNSAFE.sub('_', file.name)[-60:]}"
                with suppress(FileExistsError), path.open("xb") as opened:
                    opened.write(file.data)
                    return str(path)
        except OSError as error:
            log.error("%s could not be saved: %s", file.name, error)
            return None
