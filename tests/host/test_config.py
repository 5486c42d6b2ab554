from pathlib import Path

import pytest

from bot.host import config
from bot.host.config import Config, load_config
from bot.words import words_for
from engine.refusal import Refusal

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)

    def read(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.toml")

    return read


def test_the_example_shows_every_key_with_its_default(load):
    text = EXAMPLE.read_text(encoding="utf-8")
    assert load(text) == Config()
    assert [key for key in Config.__struct_fields__ if key not in text] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-16-be"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, tmp_path, encoding):
    loaded = load("# 設定\r\nDatabase = '戦闘.db'\r\nlang ＝ \"EN\"\r\nprefix = '？'\r\n", encoding)
    assert loaded == Config(database=tmp_path / "戦闘.db", lang="en", prefix="?")


def test_the_environments_token_wins_and_is_never_shown(load, monkeypatch):
    assert load('token = " Bot from-file "').token == "from-file"
    monkeypatch.setenv("DISCORD_TOKEN", '"from-environment"\n')
    loaded = load('token = "from-file"')
    assert loaded.token == "from-environment"
    assert "from-" not in f"{loaded} {loaded!r}"


@pytest.mark.parametrize("written", ['"0-2, 5"', "[5, 0, 1, 2]", '["0〜2", 5]'])
def test_shards_are_numbers_or_ranges(load, written):
    assert load(f"shard_count = 8\nshard_ids = {written}").shard_ids == (0, 1, 2, 5)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("retention_day = 3", "retention_days"),
        ("[throttle]\nbrust = 3", "burst"),
        ("retention_days = -1", "retention_days"),
        ("prefix = 'a b'", "no spaces"),
        ("shard_ids = [0]", "shard_count too"),
        ("shard_count = 2\nshard_ids = '1-2'", "no shard 2"),
        ('database = "C:\\temp\\new.db"', "single quotes"),
        ('\ndatabase = "C:\\Users\\a.db"', "Line 2"),
        ("token = secret.secret.secret", "Line 1"),
        ("token = ['secret']", "text in quotes"),
    ],
)
def test_an_error_names_its_cause_and_never_the_token(load, text, said):
    with pytest.raises(Refusal) as caught:
        load(text)
    message = words_for("en").refusal(caught.value)
    assert said in message
    assert "secret" not in message


def test_with_no_path_the_usual_places_are_tried(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(config, "user_config_path", lambda *_, **__: tmp_path / "none")
    assert load_config() == Config()
    load("lang = 'en'")
    assert load_config().lang == "en"
    with pytest.raises(Refusal, match="no_such_file"):
        load_config(tmp_path / "missing.toml")
