import base64
import re
import subprocess
import sys

import discord
import pytest

from tests.support.duel import DUEL
from tests.support.program import gunbai, play_json

TOKEN = base64.b64encode(b"1234567890123456789").decode().rstrip("=") + ".abcdef." + "x" * 38


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.toml").write_text("database = 'data/a.db'", encoding="utf-8")


def check(tmp_path, text):
    (tmp_path / "file.toml").write_text(text, encoding="utf-8")
    return gunbai("check", "file.toml")


@pytest.mark.parametrize("text", [DUEL, "lang = 'en'", "name = 'mine'\nextends = 'd20'"])
def test_check_tells_the_kinds_of_file_apart(tmp_path, text):
    result = check(tmp_path, text)
    assert (result.exit_code, result.output) == (0, "file.toml: no problems found\n")


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (DUEL.replace("hp = 1000", "hp = 'lots'"), ["units[1]", "units[2]"]),
        ("lang = 'fr'\nprefx = '?'", ["lang", "prefx"]),
        ("name = 'mine'\nextends = 'd20'\n[options]\nzoc = 7", ["options.zoc"]),
        (f"\ntoken = {TOKEN}", ["Line 2"]),
    ],
)
def test_check_gives_the_place_of_each_error(tmp_path, text, places):
    result = check(tmp_path, text)
    assert result.exit_code == 1
    assert all(p in line for p, line in zip(places, result.output.splitlines(), strict=True))
    assert TOKEN[:10] not in result.output


def test_check_names_a_missing_file_in_the_computers_language():
    result = gunbai("check", "none.toml", LC_ALL="ja_JP.UTF-8")
    assert (result.exit_code, "見つかりません" in result.output) == (1, True)


def test_doctor_prints_the_invitation_and_makes_nothing(tmp_path):
    result = gunbai("doctor", DISCORD_TOKEN=TOKEN)
    assert result.exit_code == 0
    assert "client_id=1234567890123456789&" in result.output
    assert "Noto Sans" in result.output and "anyone can then invite" in result.output
    assert TOKEN not in result.output
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(("token", "said"), [(None, "DISCORD_TOKEN"), ("abc123", "Reset Token")])
def test_doctor_says_what_to_do_about_the_token(token, said):
    result = gunbai("doctor", DISCORD_TOKEN=token)
    assert (result.exit_code, said in result.output) == (1, True)


@pytest.mark.parametrize(
    "command", [["doctor"], ["play", "--lang", "en", "--db", "data/a.db"], ["backup", "b.db"]]
)
def test_a_file_that_is_no_database_gets_a_plain_message(tmp_path, command):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "a.db").write_text("shopping list\n" * 20, encoding="utf-8")
    result = gunbai(*command, DISCORD_TOKEN=TOKEN)
    assert (result.exit_code, "not a Gunbai database" in result.output) == (1, True)


def test_a_backup_plays_on():
    [before] = play_json(["!demo"], "--db", "data/a.db")
    assert gunbai("backup", "copy.db").exit_code == 0
    assert play_json(["!board"], "--db", "copy.db")[0]["state"] == before["state"]
    assert "battles: 1" in gunbai("doctor").output


def test_a_backup_to_a_folder_that_is_not_there_yet(tmp_path):
    play_json(["!demo"], "--db", "data/a.db")
    assert gunbai("backup", "backups/").exit_code == 0
    assert len(list(tmp_path.glob("backups/gunbai-*.db"))) == 1


def test_doctor_names_a_missing_font(monkeypatch):
    monkeypatch.setattr("noto_cjk_sans_jp_bold.FONT_PATH", "gone.otf")
    result = gunbai("doctor", DISCORD_TOKEN=TOKEN)
    assert result.exit_code == 1 and "[NG] Font" in result.output


def test_the_invitation_asks_for_what_the_bot_uses_and_no_more():
    asked = re.search(r"permissions=(\d+)", gunbai("doctor", DISCORD_TOKEN=TOKEN).output)[1]
    assert {name for name, on in discord.Permissions(int(asked)) if on} == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "attach_files",
        "embed_links",
        "read_message_history",
        "pin_messages",
    }


def test_version():
    assert gunbai("--version").output.startswith("gunbai 0.")


def test_it_runs_as_a_module():
    said = subprocess.check_output([sys.executable, "-m", "bot", "--version"], encoding="utf-8")
    assert said.startswith("gunbai 0.")


def test_json_mode_loads_neither_discord_nor_the_prompt():
    script = "import sys, bot.cli, bot.chat.json_lines; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert {"discord", "prompt_toolkit"}.isdisjoint(loaded)
