"""A renamed tag, key or word, or a changed default, would orphan what is already stored."""

import msgspec
import pytest

from engine.board.map import Board, Layout
from tests.support.stored_names import names_of, pinned, stored_types

PINS, TYPES = pinned(), stored_types()
BOARD = Board(Layout(rows=("..",)))


def test_every_stored_type_is_pinned():
    assert TYPES.keys() == PINS.keys(), "for a new type: python -m tests.support.stored_names"


@pytest.mark.parametrize("name", PINS)
def test_its_tag_keys_words_and_defaults_are_as_pinned(name):
    pin = {part: PINS[name][part] for part in ("tag", "keys")}
    assert names_of(TYPES[name]) == pin, "for a new name: python -m tests.support.stored_names"


@pytest.mark.parametrize("name", PINS)
def test_a_stored_sample_is_read_and_written_back_whole(name):
    sample = PINS[name]["sample"]
    read = msgspec.convert(sample, TYPES[name].cls, str_keys=True, dec_hook=lambda *_: BOARD)
    written = msgspec.json.decode(msgspec.json.encode(read, enc_hook=lambda board: "board"))
    assert holds(written, sample), written


def holds(written, sample):
    """A key whose default is made afresh, such as an empty table, may be written as well."""
    if isinstance(sample, dict):
        return all(key in written and holds(written[key], sample[key]) for key in sample)
    if isinstance(sample, list):
        return len(written) == len(sample) and all(map(holds, written, sample))
    return written == sample
