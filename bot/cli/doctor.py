"""Checks what the bot needs before it is run, without the network."""

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bot.host.config import default_config_file, load_config
from bot.storage.faults import Fault
from bot.storage.upkeep import inspect
from bot.words import Words
from engine.refusal import Refusal

PERMISSIONS = 2252074691709952
"""View, send, send in threads, attach, embed, read history and pin."""


class Finding(NamedTuple):
    well: bool
    text: str


def examine(config_file: Path | None, words: Words) -> Iterator[Finding]:
    path = config_file or default_config_file()
    try:
        config = load_config(path)
    except Refusal as refusal:
        yield Finding(False, f"{path}: {words.refusal(refusal)}")
    else:
        yield Finding(True, words("doctor.config" if path else "doctor.no_config", path=str(path)))
        yield _database(config.database, words)
        yield (token := _token(config.token, words))
        if token.well:
            yield Finding(True, words("discord.public_bot"))
    yield _font(words)


def invitation(application: int) -> str:
    return (
        f"https://discord.com/oauth2/authorize?client_id={application}"
        f"&scope=bot+applications.commands&permissions={PERMISSIONS}"
    )


def _token(token: str, words: Words) -> Finding:
    if not token:
        return Finding(False, words("doctor.no_token"))
    try:
        # A token starts with its bot's id in base 64, and that is also its application's id.
        first, _, _ = token.split(".")
        application = int(base64.urlsafe_b64decode(first + "=="))
    except ValueError:
        return Finding(False, words("doctor.bad_token"))
    return Finding(True, words("doctor.invite", url=invitation(application)))


def _database(path: Path, words: Words) -> Finding:
    try:
        existing = [place for place in (path, *path.absolute().parents) if place.exists()]
        folder = existing[existing[0] == path]
        if not (folder.is_dir() and os.access(folder, os.W_OK) and os.access(existing[0], os.W_OK)):
            raise Fault("unwritable")
        if not path.exists():
            return Finding(True, words("doctor.new_database", path=str(path)))
        return Finding(True, words("doctor.database", path=str(path), **inspect(path)._asdict()))
    except OSError:
        return Finding(False, f"{path}: {words('fault.unwritable')}")
    except Fault as fault:
        return Finding(False, f"{path}: {words(f'fault.{fault.reason}', **fault.facts)}")


def _font(words: Words) -> Finding:
    try:
        from noto_cjk_sans_jp_bold import FONT_PATH
        from PIL import ImageFont

        font = ImageFont.truetype(str(FONT_PATH), 24)
    except (ImportError, OSError) as error:
        return Finding(False, words("doctor.no_font", cause=str(error)))
    return Finding(True, words("doctor.font", name=font.getname()[0]))
