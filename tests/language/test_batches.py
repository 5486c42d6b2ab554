"""Model-labelled messages in many voices, each with what its speaker means."""

import tomllib

import pytest

from tests.support.speech import BATCHES, batch, shortfall

FILES = sorted(BATCHES.glob("*.toml"))
KNOWN = tomllib.loads((BATCHES.parent / "known.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_only_the_known_messages_fall_short(file):
    battle, lines = batch(file)
    found = {say: fault for say, means in lines if (fault := shortfall(say, means, battle))}
    known = KNOWN.get(file.stem, {})
    assert found == {say: fault for fault, says in known.items() for say in says}


def test_no_wrong_action_is_excused():
    assert {fault for known in KNOWN.values() for fault in known} <= {
        "offered",
        "missed",
        "prompted",
    }
