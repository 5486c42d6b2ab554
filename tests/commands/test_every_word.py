"""Each word of each command is used, is filler, or is named back with nothing changed."""

import itertools
import random
import re

import pytest

import bot.table.dispatch  # noqa: F401  (registers the commands)
from bot.commands.registry import COMMANDS
from bot.words import LANGS, words_for
from tests.support.scenarios import alice, bob, goblin, scenario

STRAYS = ("zyzzyx", "47", "鼹鼠", "+47")
"""A word, a figure, a Japanese word and a modifier, which no command has a meaning for."""
TRIES = 6

NAMING = {"join", "spawn", "char", "ally", "gm", "claim"}
FREE_TEXT = {
    "counter",
    "param",
    "palette",
    "ability",
    *NAMING,
    "new",
    "title",
    "label",
    "say",
    "save",
    "roll",
    "effect",
    "set",
    "paint",
    "damage",
    "check",
    "savingthrow",
}
"""Commands that may take a stray word for a name, a title, a comment or a term of a sum,
 and must then show it."""

TABLE = scenario(
    alice(nicknames=["アリス"]),
    bob(nicknames=["ボブ"]),
    goblin(name="Goblin A", at="E4", nicknames=["ゴブリンA"]),
    goblin(name="Goblin B", at="D4", nicknames=["ゴブリンB"]),
)
STARTED = ["start"]
BEFORE = {
    **{name: [] for name in ("start", "new", "demo", "load")},
    **{name: ["finish", "new 5e", "spawn Ann", "start"] for name in ("check", "savingthrow")},
    "solo": ["finish", "demo"],
    "admit": ["start", ("eve", "join Zed")],
    "reveal": ["start", "hide Goblin B"],
    "party": ["explore"],
    "resume": ["start", "pause"],
    "redo": ["start", "next", "undo"],
    "auto": ["start", "next", "next"],
    "suggest": ["start", "next", "next"],
    "yes": ["start", "walk E8"],
    "no": ["start", "walk E8"],
    "choose": ["start", "attack Goblin"],
    "defend": ["start", "next", "next", "attack Alice"],
    "take": ["start", "next", "next", "attack Alice"],
    "select": ["finish", "demo wargame", "start"],
    "endphase": ["finish", "demo wargame", "start"],
    "encounters": ["save mill"],
    "learn": ["finish", "new 5e", "spawn Mira wizard 5"],
    "export": ["save mill"],
}
"""What makes each command's samples work, if it takes more than starting the battle."""
SAMPLES = {
    "admit": ["admit Zed"],
    "roll": ["roll 2D6+1 spot"],
    "learn": ["learn Mira shatter"],
    "undo": ["undo 1"],
    "redo": ["redo 1"],
    "simulate": ["simulate 1"],
    "select": ["select Cavalry"],
    "log": ["log export"],
    "load": ["load demo"],
}
"""In place of the examples in the help."""
MORE_SAMPLES = {
    "board": ["board text C3", "board Alice"],
    "paint": ["paint wall B2|C2", "paint door B2 east", "paint base red B2", "paint height 2 B2"],
    "config": ["config timer 5m", "config"],
    "char": ["char list"],
    "encounters": ["encounters delete mill"],
    "export": ["export mill"],
    "menu": ["menu more", "menu walk 0"],
    "spawn": ["spawn Chief orc x2 L2 hp=50 hidden"],
    "measure": ["measure Alice Bob"],
    "demo": ["demo d20"],
}
ACCOUNTED_HERE = [name for name, each in COMMANDS.items() if not each.declares] + ["menu"]
"""Declarations have their own test, beside their grammar."""


def samples(name):
    """Every command has an example in its help, so none can be left out."""
    examples = [words_for(lang)(f"command.{name}.example", prefix="") for lang in LANGS]
    return SAMPLES.get(name, examples) + MORE_SAMPLES.get(name, [])


def with_strays(line, seed):
    """Lines with a stray word after the command's name, and the words that may answer for it.

    A stray word can be read in another's place, and then it is the other that is left over.
    """
    words, last = re.findall(r"Goblin [AB]|\S+", line), STRAYS[0]
    inserted = [
        (" ".join([*words[:at], stray, *words[at:]]), stray.lstrip("+"), words[at : at + 1])
        for at in range(1, len(words) + 1)
        for stray in STRAYS
    ]
    chosen = random.Random(seed).sample(inserted, min(TRIES, len(inserted)))
    # What follows the first line of `load` is a pasted file.
    ends = " " if words[0] == "load" else " \n"
    return [*chosen, *((f"{line}{gap}{last}", last, []) for gap in ends)]


def all_text(heard):
    return "\n".join(post.text for post in heard.reply.posts)


@pytest.mark.parametrize("name", ACCOUNTED_HERE)
async def test_a_stray_word_is_named_back_or_shown_in_use(chat, name):
    tables = itertools.count()

    async def set_up():
        place = {"server": f"s{next(tables)}", "channel": f"c{next(tables)}"}
        await chat.load(TABLE, **place)
        for step in BEFORE.get(name, STARTED):
            user, line = ("gm", step) if isinstance(step, str) else step
            assert (await chat.say(f"!{line}", user, rolls=[1], **place)).status != "refused", line
        return place

    faults = []
    for sample in samples(name):
        place = await set_up()
        for line, stray, displaced in with_strays(sample, seed=sample):
            before = await chat.session(**place)
            heard = await chat.say(f"!{line}", **place)
            after = await chat.session(**place)
            text = all_text(heard)
            shown = re.search(rf"(?<!\d){stray}(?!\d)", text)
            left_over = any(re.search(f'["“]{re.escape(word)}["”]', text) for word in displaced)
            same = after and after.changed(why="", revision=0) == before.changed(why="", revision=0)
            refused = heard.status in ("refused", "asked") and same
            if not ((shown or left_over) if refused else (shown and name in FREE_TEXT)):
                faults.append((line, heard))
            if not refused:
                place = await set_up()
        assert (await chat.say(f"!{sample}", **place)).status != "refused", chat.history[-1]
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(
    "line", ["start now please", "start the battle!", "開始します", "開始 お願いします！"]
)
async def test_filler_is_no_reason_to_refuse(chat, line):
    await chat.load(TABLE)
    assert (await chat.say(f"!{line}")).state["round"] == 1


async def test_a_polite_finish_is_not_the_end_of_a_turn(chat):
    await chat.load(TABLE)
    await chat.say("!start")
    assert (await chat.say("!戦闘終了します")).state is None


@pytest.mark.parametrize(("asker", "line"), [("gm", "save mill"), ("eve", "join Zed")])
async def test_a_yes_with_conditions_is_no_yes(chat, asker, line):
    await chat.load(TABLE)
    await chat.say("!start")
    await chat.say("!save mill")
    assert (await chat.say(f"!{line}", asker)).status == "asked"
    heard = await chat.say("!yes but later")
    assert heard.status == "refused" and "but later" in heard.text
    await chat.say(f"!{line}", asker)
    assert (await chat.say("!yes please")).status == "ok"


@pytest.mark.parametrize(
    ("line", "files", "named"),
    [
        ("start round 3", {}, "round 3"),
        ("swap Alice Bob Goblin A", {}, "Goblin A"),
        ("damage Alice 3\n!damage Bob 4 twice", {}, "twice"),
        ("damage Alice -3 armour", {}, "armour"),
        ("board all C3", {}, "C3"),
        ("gm Bob handover remove", {}, "handover, remove"),
        ("ally blue green neutral", {}, "neutral"),
        ("paint line rect wall B2 D4", {}, "line rect"),
        ("paint line wall B2:D4", {}, "line"),
        ("paint wall B2|C2 east", {}, "east"),
        ("paint base B2|C2", {}, "B2|C2"),
        ("resize 20x15x3", {}, "20x15x3"),
        ("config move_fields " + "x" * 40, {}, "x" * 40),
        ("spawn orc", {"orcs.csv": "name\nOrc"}, "orcs.csv"),
        ("load", {"a.csv": "name\nOrc", "b.csv": "name\nElf"}, "b.csv"),
        ("load hidden", {"a.csv": "name\nOrc"}, "hidden"),
        ("load 20x15", {"a.csv": "name\nOrc"}, "20x15"),
        ("load 20x15", {"a.toml": TABLE}, "20x15"),
        ("load hex", {"a.toml": TABLE}, "hex"),
        ("char Mira", {"a.csv": "name\nOrc"}, "Mira"),
    ],
)
async def test_a_word_or_file_with_no_place_stops_the_command(chat, line, files, named):
    await chat.load(TABLE)
    before = await chat.session()
    heard = await chat.say(f"!{line}", files=files, moderator=True)
    assert heard.status == "refused" and named in all_text(heard)
    assert await chat.session() == before


async def test_a_grid_beside_a_text_map_is_used(chat):
    await chat.say("!load hex", files={"map.txt": "....\n.##.\n...."})
    assert (await chat.session()).battle.board.grid.kind == "hex_flat"
