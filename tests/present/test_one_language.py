"""A Japanese table that types Japanese is refused in Japanese."""

import re

import pytest

from bot.commands.registry import COMMANDS
from bot.formats import fields
from bot.words import words_for
from engine.refusal import Refusal

ENGLISH = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][a-z_]{2,}")
"""Not cells, dice, `30ft`, or initials such as HP."""
NAMES = {"Bot", "BCDice", "Discord", "MiB", "Tiled", "Universal"}
UNTRIED = ("finish", "forget", "simulate", "replay")
"""They end the battle, or take seconds."""
BATTLE = '[[units]]\nname = "リナ"\nteam = "青"\n[[units]]\nname = "狼"\nteam = "赤"'


async def english_in(chat, lines):
    """In the refusals of these lines."""
    found, refusals = {}, 0
    for line, files in lines:
        heard = await chat.say(line, files=files)
        if heard.status == "refused":
            refusals += 1
            text = " ".join(post.text for post in heard.reply.posts)
            own = ENGLISH.findall(str(files or ""))  # A file's keys are quoted as it spells them.
            if words := set(ENGLISH.findall(text)).difference(NAMES, own):
                found[line, str(files)] = (words, text)
    assert refusals >= len(lines) // 3
    return found


@pytest.mark.parametrize("ruleset", ["tactics", "wargame"])
async def test_bad_arguments_to_every_command(chat_ja, ruleset):
    await chat_ja.load(f'ruleset = "{ruleset}"\n{BATTLE}')
    await chat_ja.say("!開始")
    names = [c.names("ja")[0] for c in COMMANDS.values() if c.name not in UNTRIED]
    lines = [f"!{name} {rest}" for rest in ("ほげ", "リナ ほげ", "") for name in names]
    lines += [
        "!騎乗",
        "!待機",
        "!潜る",
        "!飛行 1",
        "!詠唱 狼",
        "!設定 言語 ほげ",
        "!新規 ほげ ほげ",
    ]
    assert await english_in(chat_ja, [(line, None) for line in lines]) == {}


async def test_bad_values_of_every_field_option_and_setting(chat_ja):
    await chat_ja.load(BATTLE)
    say = {name: COMMANDS[name].names("ja")[0] for name in ("set", "rule", "config", "spawn")}
    lines = []
    for value in ("ほげ", "99999999"):
        for field in fields.field_names("ja"):
            lines += [
                f"!{say['set']} リナ {field} {value}",
                f"!{say['spawn']} 猫 {field}={value} {field}={value}",
            ]
        lines += [f"!{say['rule']} {option} {value}" for option in fields.option_names("ja")]
        settings = await chat_ja.complete("config", COMMANDS["config"].params[0].name)
        lines += [f"!{say['config']} {setting} {value}" for setting in settings]
    assert await english_in(chat_ja, [(line, None) for line in lines]) == {}


@pytest.mark.parametrize("line", ["!読込 ほげ", "!デモ ほげ"])
async def test_the_scenarios_that_are_offered_can_be_typed_back(chat_ja, line):
    assert await english_in(chat_ja, [(line, None), ("!新規 20x", None)]) == {}
    listed = (await chat_ja.say(line)).text.rpartition("：")[2].rstrip("。")
    for name in listed.split("、"):
        assert (await chat_ja.say(f"!読込 {name}", channel=name)).status == "ok"


async def test_bad_files(chat_ja):
    files = [
        {"あ.toml": '"題名" = "あ'},
        {"あ.toml": '[[units]]\n"位置" = "A1"'},
        {"あ.toml": '[[units]]\n"名前" = "あ"\n"サイズ" = "ほげ"'},
        {"あ.json": '{"あ": '},
        {"あ.xml": "<あ><い></あ>"},
        {"あ.csv": "名前,名前\nあ,い"},
    ]
    assert await english_in(chat_ja, [("!読込", each) for each in files]) == {}


def test_a_library_s_message_is_shown_in_english_only():
    refusal = Refusal("bad_file", "file.incomplete", detail="Object missing required field `bands`")
    assert "missing required" in words_for("en").refusal(refusal)
    assert not ENGLISH.search(words_for("ja").refusal(refusal))
