"""Draws for another process, which starts it by `python -m`: scenes in, pictures out.

Its argument is how much to lower its priority.
"""

import gc
import os
import struct
import sys
import traceback
from contextlib import suppress
from typing import BinaryIO, NamedTuple

import msgspec

from bot.host.signals import leave_stopping_to_parent
from bot.render.cache import GROUNDS
from bot.render.picture import Picture, draw
from bot.scene import Scene
from engine.board.map import Board, Layout

LENGTH = struct.Struct(">I")

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""More than a picture makes, nearly all of which are freed without the collector."""
_LAYOUT = msgspec.msgpack.Decoder(Layout)
_BOARD_BYTES, _BYTES_A_BYTE = 2000, 8
"""About what a board holds: for a start, and for each byte of its layout as it is sent."""


class _Received(NamedTuple):
    board: Board
    nbytes: int


@GROUNDS.keep
def _received(layout: bytes) -> _Received:
    """A table sends the same map again and again."""
    return _Received(Board(_LAYOUT.decode(layout)), _BOARD_BYTES + _BYTES_A_BYTE * len(layout))


_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda board: msgspec.msgpack.encode(board.layout))
_REQUEST = msgspec.msgpack.Decoder(
    tuple[Scene, dict[str, bytes]], dec_hook=lambda _, layout: _received(layout).board
)
ANSWER: msgspec.msgpack.Decoder[Picture | str] = msgspec.msgpack.Decoder(Picture | str)
"""Text is a traceback."""


def framed(value: object) -> bytes:
    """Pickling a scene would take many times as long."""
    data = _ENCODER.encode(value)
    return LENGTH.pack(len(data)) + data


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    """Until the other end closes, or dies."""
    while head := requests.read(LENGTH.size):
        request = requests.read(*LENGTH.unpack(head))
        try:
            answer = framed(draw(*_REQUEST.decode(request)))
        except Exception:
            answer = framed(traceback.format_exc())
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    leave_stopping_to_parent()
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with suppress(OSError):
        serve(sys.stdin.buffer, sys.stdout.buffer)
