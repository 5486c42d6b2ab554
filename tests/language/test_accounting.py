"""Every word of a declaration is used, or is filler, or is named back."""

import random

import pytest

from bot.language.names import find_unit, split_unit
from bot.language.reader import read
from bot.language.reading import Declaration
from engine.refusal import Refusal
from tests.support.speech import heard, stage

BATTLE = stage({"Ann": "E5", "Bob": "C5"}, {"Orc A": "E2", "オークB": "H5"})

ORDERS = [
    "walk|E3",
    "walk|E3|via|F4|,|attack|Orc A|,|end",
    "shoot|Orc A|with|短弓",
    "cast|Orc A|オークB",
    "face|E",
    "heal|Bob",
    "delay|Bob",
    "end",
    "I|move|to|E3|and|hit|Orc A",
    "go|2|north|then|end turn",
    "turn|east|and|fire|an|arrow|at|オークB",
    "I'll|wait|this turn",
    "close in|on|Orc A|and|stab|it",
    "E3|に|移動して|Orc A|を|攻撃",
    "北|に|2マス|進みます",
    "東|を|向いて|オークB|に|雷の槍",
    "短弓|で|Orc A|を|撃って|、|ターン終了",
    "Bob|を|回復します|。|以上です",
    "F4|、|いや|F5|に|移動",
    "移動せずに|Orc A|を|射撃",
]
FOREIGN = [
    *("with advantage", "twice", "recklessly", "zorp", "(R+20)", "(twice)", "(zorp)", "+3", "-7"),
    *(
        "17",
        "x3",
        "2d6",
        "40%",
        "有利で",
        "2回",
        "三連続",
        "ゾルプ",
        "（不利）",
        "修正+10",
        "魔改造",
    ),
]


def reading(text, commanded, battle=BATTLE):
    return read(text, battle, battle.units[0], commanded=commanded)


@pytest.mark.parametrize("commanded", [False, True], ids=["chat", "command"])
@pytest.mark.parametrize("order", ORDERS)
def test_a_foreign_word_anywhere_is_never_passed_over(order, commanded):
    words, rng = order.split("|"), random.Random(order)
    gap = " " if (order[:1].isascii() and order[-1:].isascii()) or "短弓" in words[-1] else ""
    before = reading(gap.join(words), commanded)
    assert isinstance(before, Declaration)
    spoilt = [
        f"{gap.join(words[:at])} {word} {gap.join(words[at:])}"
        for at in range(len(words) + 1)
        for word in rng.sample(FOREIGN, 10)
    ]
    assert [text for text in spoilt if reading(text, commanded) == before] == []


@pytest.mark.parametrize(
    ("text", "code", "word"),
    [
        ("attack Orc A with advantage", "not_understood", "advantage"),
        ("attack Orc A twice", "not_understood", "twice"),
        ("walk E3 (R+20)", "not_understood", "(R+20)"),
        ("attack Orc A, and again", "not_understood", "again"),
        ("Orc Aを攻撃（有利）", "not_understood", "（有利）"),
        ("attack Orc A x2", "not_understood", "x2"),
        ("Orc Aを2回攻撃", "not_understood", "2回"),
        ("attack Orc A from behind", "not_understood", "behind"),
        ("walk E3 east", "not_understood", "east"),
        ("cast fireball at E3", "cannot", "fireball"),
        ("Orc Aにスリープの魔法", "cannot", "スリープ"),
        ("sneak attack Orc A", "not_understood", "sneak attack"),
        ("cast magic missile at Orc A", "cannot", "magic missile"),
        ("cast hold person on Orc A", "cannot", "hold person"),
        ("Orc Aにファイアボール", "cannot", "ファイアボール"),
        ("attack Orc A with my axe", "cannot", "axe"),
        ("斧でOrc Aを攻撃", "cannot", "斧"),
    ],
)
def test_a_command_names_the_word_that_it_cannot_use(text, code, word):
    refusal = reading(text, True).refusal
    assert (refusal.code, *refusal.facts.values()) == (code, word)


def test_a_spell_answers_to_its_name_in_either_language():
    battle = stage({"Ann": "E5"}, {"Orc": "E2"}, {"炎の矢": "magic", "Fireball": "magic"})
    spells = [reading(f"cast {name} at Orc", True, battle) for name in ("firebolt", "火球")]
    assert [spell.actions[0].weapon for spell in spells] == ["炎の矢", "Fireball"]


def test_flying_somewhere_takes_off_first():
    assert heard("飛行してD4に移動", BATTLE) == heard("fly to D4", BATTLE) == "fly 1, walk D4"
    assert heard("fly to D4", stage({"Ann": "E5"}, {}, altitude=1)) == "walk D4"


def test_getting_up_comes_first():
    assert heard("起き上がってOrc Aを攻撃", BATTLE) == "stand, attack Orc A"


@pytest.mark.parametrize("commanded", [False, True], ids=["chat", "command"])
@pytest.mark.parametrize(
    ("left", "text"),
    [
        ("Goblin B", "attack Goblin A"),
        ("Goblin B", "I shoot goblin a please"),
        ("Goblin B", "go to E3 and hit gob a"),
        ("Goblin", "attack Goblin A"),
        ("Goblin 1", "attack Goblin 2"),
        ("Goblin", "attack Goblin 2"),
        ("ゴブリンB", "ゴブリン Aを攻撃"),
        ("ゴブリンB", "ごぶりんえーにこうげき"),
        ("ゴブリン", "ゴブリンAを攻撃"),
        ("ゴブリン1", "ゴブリン 2番を攻撃"),
    ],
)
def test_a_unit_that_is_gone_is_not_its_namesake(left, text, commanded):
    battle = stage({"Ann": "E5"}, {left: "E4", "Wolf A": "H5", "Wolf 2": "H6"})
    assert heard(text, battle, commanded) == "!unknown_unit"


def split(text, *names):
    try:
        unit, rest = split_unit(text, stage(dict.fromkeys(names, "A1"), {}))
    except Refusal as refusal:
        return refusal.reason.removeprefix("language.")
    return unit.name, rest


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("Orc 1", ("Orc", "Orc1"), ("Orc", "1")),
        ("Orc 1+2", ("Orc", "Orc1"), ("Orc", "1+2")),
        ("Orc 1d6", ("Orc", "Orc 1"), ("Orc", "1d6")),
        ("Orc1 2", ("Orc", "Orc1"), ("Orc1", "2")),
        ("Orc 1 2", ("Orc", "Orc 1"), ("Orc 1", "2")),
        ("Orc 1+2", ("Orc", "Orc 1"), ("Orc", "1+2")),
        ("Orc1+2", ("Orc", "Orc1"), "which_unit"),
        ("Orc 1", ("Orc", "Orc 1"), "which_unit"),
        ("Orc 5", ("Orc B",), ("Orc B", "5")),
        ("Orc A 5", ("Orc B",), "near_unit"),
        ("Orc A poison", ("Orc",), "near_unit"),
        ("Orc2 5", ("Orc",), "near_unit"),
        ("Orc 2 E3", ("Orc 1",), "near_unit"),
        ("“Old Tom” 9", ("Old", "Old Tom"), ("Old Tom", "9")),
        ("“Orc” 1 + 2", ("Orc", "Orc 1"), ("Orc", "1 + 2")),
        ("「オーク」5", ("オーク",), ("オーク", "5")),
    ],
)
def test_the_words_as_typed_part_a_name_from_what_follows(text, names, expected):
    assert split(text, *names) == expected


def test_a_name_may_stand_in_quotes():
    assert find_unit("‘Orc A’", BATTLE).name == "Orc A"
    assert heard("attack “Orc A”", BATTLE, True) == heard("I hit “Orc A”", BATTLE) == "attack Orc A"
