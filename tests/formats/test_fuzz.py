"""Whatever is done to a file or a typed line, the answer is a result or a refusal with words."""

import random
import re

import pytest

from bot.formats import fields
from bot.formats.catalog import shipped_scenario
from bot.formats.exporting import export_scenario
from bot.formats.pictures import GridSpec
from bot.formats.rulesets import OPTIONS
from bot.formats.scenario import load_scenario
from bot.formats.typed import FIELDS
from bot.formats.units import add_sheets
from bot.words import LANGS, words_for
from engine.refusal import Refusal
from tests.support import files

ROUNDS = 100
DEMO = shipped_scenario("demo", "en")
ODD = (
    *("", "0", "-1", "+1", "1.5", "1e999", "nan", "inf", "9" * 5000, "0x" + "f" * 5000, "true"),
    *("null", "[]", "{}", "[[]]", "[1]", "[1, 2]", '""', '"A1"', '"A0"', '"-"', '"none"', '"²"'),
    *("1979-05-27", "=", ":", "/", ",", "\n", '"', "'", "<", "\0", "\\ud800", "²", "㍉", "A1", "+"),
    *("{a = 1}", '{"x": 1}', "[" * 2000, "Bob", "fire 50", "x/y", "a/1-2/strengthen", "é" * 40),
)
ROOM = files.room(
    files.terrain(50, 0, 2, 1, 'rotate="30"'),
    files.character("Al", '<data name="HP" currentValue="3">9</data>', 'location.x="5" rotate="9"'),
    'width="5" height="4" gridSize="50" gridType="1"',
)
EXTRAS = """[map]
size = [4, 3]
walls = ["A1:A2 E", "B1|B2"]
elevation = { "A1:B2" = 2 }
legend = { s = { base = "~", cost = 1 } }
[[bases]]
at = "B2"
[[units]]
name = "Al"
riding = "Bo"
effects = [{ name = "e", turns = 1, changes = { hit = 1 } }]
weapons = [{ name = "w", bands = [[1, 2], "3-4"] }]
[[units]]
name = "Bo"
seats = 1
move = "9m"
assist = 1
"""
TEXTS = {
    "scenario": files.SCENARIO,
    "extras": EXTRAS,
    "ruleset": files.RULESET + "[unit]\nhp = 3\n[weapons.bow]\nbands = [2, 4]\n[deeds.run]\nap = 1",
    "roster": files.ROSTER,
    "map": files.TEXT_MAP,
    "ccfolia": files.CCFOLIA,
    "room": ROOM,
    "vtt": files.vtt([files.points((1, 0), (2, 3))], [{"bounds": files.points((1, 1), (1, 2))}]),
}
BINARIES = {
    "zip": files.zipped({"data.xml": ROOM, "face.png": files.picture()}),
    **{kind: files.picture(kind=kind) for kind in ("PNG", "JPEG", "GIF", "WEBP", "BMP")},
}


def attempt(work, *arguments, **options):
    try:
        return work(*arguments, **options)
    except Refusal as refusal:
        for lang in LANGS:
            assert words_for(lang).refusal(refusal).encode()
        return None


@pytest.mark.parametrize("kind", TEXTS)
def test_text_files(kind):
    chance = random.Random(kind)
    tokens = re.findall(r'"[^"\n]*"|[\w.]+|\[[^\[\]\n]*\]|.|\n', TEXTS[kind])
    spots = [at for at, token in enumerate(tokens) if token != " "]
    for _ in range(ROUNDS):
        changed = list(tokens)
        for at in chance.sample(spots, chance.choice((1, 1, 2))):
            changed[at] = chance.choice(chance.choice((ODD, ODD, tokens)))
        result = attempt(files.imported, "".join(changed))
        if result and result.battle:
            assert load_scenario(export_scenario(result.battle).encode()) == result.battle


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", BINARIES)
def test_binary_files(kind):
    chance = random.Random(kind)
    outcomes = set()
    for _ in range(ROUNDS // 2):
        data = bytearray(BINARIES[kind])
        data[chance.randrange(len(data))] = chance.randrange(256)
        cut = chance.choice((None, None, chance.randrange(len(data))))
        outcomes.add(attempt(files.imported, bytes(data[:cut]), grid=GridSpec(2, 2)) is None)
    assert outcomes == {True, False}


def test_typed_values():
    chance = random.Random(1)
    for _ in range(ROUNDS * 5):
        key, text = chance.choice(FIELDS), "".join(chance.choices(ODD, k=chance.choice((1, 1, 2))))
        attempt(fields.set_option, DEMO.rules, chance.choice(list(OPTIONS)), text)
        if sheet := attempt(fields.parse_fields, key + chance.choice(("=", " ", "")) + text):
            attempt(add_sheets, DEMO, [{"name": "New"} | sheet], "en")
        if unit := attempt(fields.set_field, DEMO.units[0], key, text, DEMO):
            battle = DEMO.with_units(unit)
            assert load_scenario(export_scenario(battle).encode()).units[0].at == unit.at
