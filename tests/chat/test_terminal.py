import re
import tempfile
from pathlib import Path

import pytest

from tests.support.duel import duel_file
from tests.support.program import gunbai, play_json


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Gives what was printed, and the state that was left."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(*arguments, typed=""):
        database = ("--db", tmp_path / "a.db")
        result = gunbai("play", "--lang", "en", "--seed", 1, *database, *arguments, input=typed)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout, play_json([""], *database)[0]["state"]

    return run


def test_with_no_scenario_the_demo_is_under_way(play):
    printed, state = play()
    assert state["round"] == 1
    assert "] !end" in printed
    assert Path(re.findall("Picture: (.*)", printed)[-1]).read_bytes().startswith(b"\x89PNG")


def test_the_gm_needs_no_prefix_and_others_speak_as_in_chat(play, tmp_path):
    others = "bob> !walk A2\nalice> good evening\nalice＞！walk B1\n"
    typed = f"start\n\n{others}!damage Alice 1\nquit\nnext\n"
    _, state = play(duel_file(tmp_path), typed=typed)
    alice = state["units"]["Alice"]
    assert (state["turn"], alice["at"], alice["hp"]) == ("Alice", "B1", 999)


def test_a_stored_battle_is_resumed(play, tmp_path):
    _, before = play(duel_file(tmp_path), typed="start\nwalk B1\n")
    printed, after = play()
    assert after == before
    assert "Picture" in printed


def test_a_file_is_attached_after_a_less_than_sign(play, tmp_path):
    _, state = play(typed=f"finish\nload < {duel_file(tmp_path)}\n")
    assert set(state["units"]) == {"Alice", "ゴブリン"}


def test_a_comparison_is_neither_a_speaker_nor_a_file(play):
    printed, _ = play(typed="1D1>0\nroll 1D1<5 note.txt\n")
    assert "(1D1>0)" in printed
    assert "(1D1<5)" in printed


def test_a_private_post_says_whose_it_is(play):
    assert "(only to bob)" in play(typed="bob> !roll S1D6\n")[0]


@pytest.mark.parametrize("scenario", ["missing.toml", "nowhere"])
def test_a_scenario_that_is_not_found_is_named(play, scenario):
    result = gunbai("play", scenario, input="")
    assert (result.exit_code, scenario in result.output) == (1, True)
