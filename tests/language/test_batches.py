"""Model-labelled messages in many voices, each with what its speaker means."""

import pytest

from tests.support.speech import BATCHES, batch, heard

FILES = sorted(BATCHES.glob("*.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_nine_messages_in_ten_are_understood_or_asked_about(file):
    battle, lines = batch(file)
    missed = [say for say, means in lines if heard(say, battle) not in (means, "?")]
    assert len(missed) <= len(lines) // 10, missed


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_message_that_is_missed_changes_nothing(file):
    battle, lines = batch(file)
    readings = [(say, means, heard(say, battle)) for say, means in lines]
    assert [
        (say, got) for say, means, got in readings if got != means and got[0] not in "-?!"
    ] == []
