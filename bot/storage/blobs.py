"""A stored value: one byte that gives its format's version, then deflated JSON."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from bot.storage.faults import Fault

VERSION = b"\x01"

T = TypeVar("T")


def pack(value: object) -> bytes:
    return VERSION + zlib.compress(msgspec.json.encode(value), 1)


def unpack(blob: bytes, kind: type[T]) -> T:
    return convert(document(blob), kind)


def document(blob: bytes) -> Any:
    """The value as plain dicts and lists. An older version would be brought up to date here."""
    with decoding():
        if blob[:1] != VERSION:
            raise ValueError(f"unknown version {blob[:1]!r}")
        return msgspec.json.decode(zlib.decompress(blob[1:]))


def rehearse(value: object) -> Any:
    """The `document` that it would be once packed."""
    with decoding():
        return msgspec.json.decode(msgspec.json.encode(value))


def convert(plain: object, kind: type[T]) -> T:
    with decoding():
        return msgspec.convert(plain, kind, str_keys=True)


@contextmanager
def decoding() -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.MsgspecError, ValueError, LookupError, TypeError) as error:
        raise Fault("corrupt") from error
