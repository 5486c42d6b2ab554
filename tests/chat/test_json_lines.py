import json
import os
import subprocess

import pytest
from PIL import Image

from engine import limits
from tests.support.duel import duel_file
from tests.support.program import COMMAND, json_line, play_json

KEYS = {"status", "code", "text", "image", "pings", "buttons", "files", "private"} | {
    "actions",
    "cells",
    "area",
    "attacks",
    "dice",
    "offers",
    "state",
}
BROKEN = [
    b"",
    b"{",
    b"[]",
    b"null",
    b"\xff\xfe",
    b"[" * 100_000,
    b'{"x": ' + b"[" * 100_000,
    b"x" * 3_000_000,
    b'{"user": "a", "text": "\\ud800"}',
    {"user": None, "text": "!help"},
    {"text": 5},
    {"text": "!roll 1D6", "rolls": ["six"]},
    {"text": "!load", "files": "a.toml"},
]


@pytest.fixture
def opening(tmp_path):
    return [{"text": "!load", "files": [duel_file(tmp_path)]}, "!start"]


def test_every_broken_line_gets_one_whole_refusal():
    *refusals, last = play_json([*BROKEN, b'\xef\xbb\xbf{"user": 7, "text": "!roll 1D6"}\r'])
    assert len(refusals) == len(BROKEN)
    assert all(reply.keys() == KEYS and reply["status"] == "refused" for reply in refusals)
    assert (last.keys(), last["status"]) == (KEYS, "ok")


def test_a_turn_is_played_and_drawn(opening, tmp_path):
    walk = {"user": "alice", "text": "!walk B1"}
    _, started, walked = play_json([*opening, walk], "--boards", tmp_path / "boards")
    assert started["pings"] == ["alice"]
    assert (walked["actions"], walked["state"]["units"]["Alice"]["at"]) == (["walk B1"], "B1")
    assert started["image"] != walked["image"]
    with Image.open(walked["image"]) as picture:
        assert picture.format == "PNG"


def test_a_button_is_pressed_with_its_stamp_and_only_once(opening, tmp_path):
    database = ("--db", tmp_path / "a.db")
    started = play_json(opening, *database)[-1]
    end = next(button for button in started["buttons"] if button["command"] == "end")
    press = {"text": "end", "stamp": end["stamp"]}
    first, second = play_json([press, press], *database)
    assert (first["status"], second["status"]) == ("ok", "refused")
    assert second["state"]["turn"] == "ゴブリン"


def test_an_id_belongs_to_its_channel_and_outlives_the_process(opening, tmp_path):
    database, hit = ("--db", tmp_path / "a.db"), {"text": "!damage Alice 1", "id": 1}
    first = play_json([*opening, hit], *database)[-1]
    again, elsewhere, after = play_json([hit, hit | {"channel": "b"}, "!order"], *database)
    assert again == first
    assert elsewhere["code"] == "no_battle"
    assert after["state"] == first["state"]


def test_chatter_and_early_refusals_still_give_the_state(opening, tmp_path):
    large = tmp_path / "large.toml"
    large.write_bytes(bytes(limits.UPLOAD_BYTES + 1))
    loads = [
        {"text": "!load", "files": [path]} for path in (large, tmp_path, "no\0such", "x" * 999)
    ]
    _, started, *replies = play_json([*opening, "hello", "!" + "x" * 4000, *loads])
    assert [reply["code"] for reply in replies] == [None, "too_big", "too_big", *["bad_file"] * 3]
    assert all(reply["state"] == started["state"] for reply in replies)


def test_a_secret_roll_is_private():
    [reply] = play_json([{"text": "!roll S1D10000", "rolls": ["4321"]}])
    assert "4321" not in reply["text"]
    assert [(post["to"], "4321" in post["text"]) for post in reply["private"]] == [("gm", True)]


def test_a_server_key_parts_channels_of_one_name(opening):
    assert play_json([*opening, {"text": "!order", "server": "b"}])[-1]["code"] == "no_battle"


def test_the_streams_are_utf8_in_any_locale(opening):
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    lines = json_line(opening[0]) + '{"user": "gm", "text": "！damage ゴブリン 1"}'.encode()
    run = subprocess.run(
        [*COMMAND, "play", "--json"], input=lines, capture_output=True, env=os.environ | ascii_only
    )
    assert json.loads(run.stdout.splitlines()[1])["state"]["units"]["ゴブリン"]["hp"] == 999
