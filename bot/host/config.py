"""The host's settings: config.toml, and the token from the environment."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict
from platformdirs import user_config_path, user_data_path

from bot.formats.documents import Document, read_toml
from bot.formats.problems import gathering
from bot.formats.text import narrow
from bot.formats.values import Fields, items_of, optional, shape_of, table, whole
from bot.host.files import read_file
from bot.words import Lang
from engine import limits
from engine.refusal import Refusal

TOKEN_VARIABLE = "DISCORD_TOKEN"
_SHARDS = 10_000


class Throttle(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    burst: Annotated[int, Meta(ge=1, le=1_000_000)] = 20
    per_minute: Annotated[int, Meta(ge=0, le=1_000_000)] = 60
    """0 sets no limit."""


class Config(Struct, frozen=True, kw_only=True):
    token: str = ""
    database: Path = field(
        default_factory=lambda: user_data_path("gunbai", appauthor=False) / "gunbai.db"
    )
    lang: Lang = "ja"
    prefix: str = "!"
    message_content: bool = True
    """Ask Discord for the privileged intent that typed commands need."""
    shard_count: Annotated[int, Meta(ge=1, le=_SHARDS)] | None = None
    """None takes the number that Discord recommends."""
    shard_ids: tuple[int, ...] | None = None
    """Those that this process runs. None is all of them."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    retention_days: Annotated[int, Meta(ge=0, le=100_000)] = 365
    """A battle untouched for this long is deleted. 0 is never."""
    drawing_processes: Annotated[int, Meta(ge=0, le=64)] = 1
    """0 draws in the bot's own process."""
    throttle: Throttle = Throttle()

    def __repr__(self) -> str:
        return f"Config({asdict(self) | {'token': '***' if self.token else ''}})"


def default_config_file() -> Path | None:
    places = (Path("config.toml"), user_config_path("gunbai", appauthor=False) / "config.toml")
    return next((place for place in places if place.is_file()), None)


def load_config(path: Path | None = None) -> Config:
    """With no path and no file in a usual place, the defaults. Raises `Refusal`."""
    path = path or default_config_file()
    settings = settings_in(_document(read_file(path))) if path else {}
    if path and "database" in settings:
        settings["database"] = path.absolute().parent / settings["database"]
    if token := _token(os.environ.get(TOKEN_VARIABLE, "")):
        settings["token"] = token
    return Config(**settings)


def _document(data: bytes) -> Document:
    try:
        return read_toml(data)
    except Refusal as refusal:
        if refusal.reason != "file.on_line":
            raise
        # The usual refusal quotes the line, which may hold the token.
        raise Refusal("bad_file", "config.syntax", line=refusal.facts["line"]) from None


def settings_in(document: Document) -> Fields:
    special = {"token": _token, "database": _path, "prefix": _prefix, "shard_ids": optional(_ids)}
    settings: Fields = table(shape_of(Config, **special))(document)
    with gathering() as problems, problems.at("shard_ids"):
        ids, count = settings.get("shard_ids"), settings.get("shard_count")
        if ids and count is None:
            raise Refusal("bad_file", "config.shard_count_missing")
        if ids and max(ids) >= count:
            raise Refusal("bad_file", "config.shard_past_count", shard=max(ids), count=count)
    return settings | {"throttle": Throttle(**settings.get("throttle", {}))}


def _token(value: object) -> str:
    """Without what is often pasted along with it."""
    if not isinstance(value, str):
        raise Refusal("bad_file", "config.needs_text")
    return narrow(value).strip("\"'").removeprefix("Bot ").strip()


def _path(value: object) -> Path:
    if not isinstance(value, str) or not value.strip():
        raise Refusal("bad_file", "config.needs_text")
    if any(char < " " for char in value):
        raise Refusal("bad_file", "config.backslash")
    return Path(os.path.expanduser(value.strip()))  # noqa: PTH111 - Path's raises on `~nobody`.


def _prefix(value: object) -> str:
    prefix = narrow(value) if isinstance(value, str) else ""
    if len(prefix.split()) != 1 or len(prefix) > limits.PREFIX_LENGTH:
        raise Refusal("bad_file", "config.prefix", limit=limits.PREFIX_LENGTH)
    return prefix


def _ids(value: object) -> tuple[int, ...]:
    """Numbers, and ranges such as `0-3`."""
    ids: set[int] = set()
    for item in items_of(value):
        ends = narrow(item).replace("~", "-").split("-", 1) if isinstance(item, str) else [item]
        first = whole(ends[0], 0, _SHARDS)
        ids.update(range(first, whole(ends[-1], first, _SHARDS) + 1))
    if not ids:
        raise Refusal("bad_file", "config.no_shards")
    return tuple(sorted(ids))
