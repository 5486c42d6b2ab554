"""Draws for another process, which starts it by `python -m`: scenes in, pictures out."""

import gc
import struct
import sys
import traceback
from contextlib import suppress
from typing import BinaryIO

import msgspec

from bot.host.signals import leave_stopping_to_parent
from bot.render.picture import Picture, draw
from bot.scene import Scene
from engine.board.map import Board, Layout

LENGTH = struct.Struct(">I")

_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda board: board.layout)
_REQUEST = msgspec.msgpack.Decoder(
    tuple[Scene, dict[str, bytes]],
    dec_hook=lambda _, layout: Board(msgspec.convert(layout, Layout)),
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
    gc.freeze()
    with suppress(OSError):
        serve(sys.stdin.buffer, sys.stdout.buffer)
