import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.effects import read_effect
from bot.language.names import split_unit
from bot.language.places import read_cell as cell
from bot.language.reader import read, read_answer
from bot.language.reading import MAX_OPTIONS, Ambiguity, Chatter, Inquiry, Unreadable
from bot.language.vocabulary import entries, load, split
from bot.words import LANGS, words_for
from engine import actions as act
from engine.board.cell import Cell
from engine.planning import plan
from engine.refusal import Refusal
from tests.support.speech import heard, short, stage

FRIENDS, FOES = {"アン": "E5", "Bob": "C5"}, {"オークA": "E2", "オークB": "H5"}
BATTLE = stage(FRIENDS, FOES)


def reading(text, battle=BATTLE, commanded=False):
    return read(text, battle, battle.units[0], commanded=commanded)


def options(text, battle=BATTLE):
    found = reading(text, battle).options
    return [", ".join(short(action, battle) for action in option) for option in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E4に移動してオークを撃つ", ["walk E4, shoot オークA", "walk E4, shoot オークB"]),
        ("東を向いて右に2マス", ["face E, walk G5", "face E, walk E7"]),
        ("北へ移動", ["walk E4", "walk E3", "walk E2"]),
        ("Bobに雷の槍", ["heal Bob", "support Bob", "cast Bob"]),
        ("I punch Bob", ["attack Bob"]),
        (
            "go to e3 and defenestrate orc a",
            ["walk E3, attack オークA", "walk E3", "walk E3, shoot オークA"],
        ),
        ("オークAを挑発してターン終了", ["end", "attack オークA, end", "shoot オークA, end"]),
        ("Bobを励ましてターン終了", ["heal Bob, end", "end", "heal Bob"]),
        ("北", ["face N", "walk E4", "walk E3"]),
    ],
)
def test_each_option_is_a_whole_declaration(text, expected):
    assert options(text) == expected


def test_counting_follows_the_grid():
    flat, pointy = (stage(FRIENDS, FOES, grid=grid) for grid in ("hex_flat", "hex_pointy"))
    assert heard("北東に2マス", flat) == "walk G4"
    assert options("東に1マス", flat) == ["walk F4", "walk F5"]
    assert options("face north", pointy) == ["face NE", "face NW"]
    assert heard("turn around", flat, commanded=True) == "face S"


def test_counting_off_the_board_is_left_to_the_rules():
    assert reading("9 west").actions == (act.Move("walk", Cell(-5, 4)),)


def test_no_path_is_sought_from_off_the_board():
    assert options("Z99に移動してオークAに近づく")[0] == "walk Z99"
    assert heard("Z99に移動して北へ走る", BATTLE) == "?"


def test_a_run_at_a_unit_is_a_walk_only_where_that_gets_nearer():
    assert heard("run at orc a", BATTLE) == "run E3"
    assert heard("run at orc b", BATTLE) == "walk G5"


@pytest.mark.parametrize("to", ["F3", "G4", "D3", "C4", "G6"])
def test_forward_after_a_walk_is_the_way_that_the_rules_leave_it_facing(to):
    battle = stage({"アン": "E5"}, {"オーク": "L12"})
    walk, run = reading(f"walk to {to} then run 1 forward", battle).actions
    facing = plan(battle, 1, [walk]).after.by_id[1].facing
    assert run.to == battle.board.grid.step(cell(to), facing)


def test_going_behind_a_unit():
    battle = stage({"アン": "E5"}, {"オーク": "F4"}, facing="S", move=6)
    battle = battle.with_units(battle.by_id[2].changed(facing="E"))
    (walk,) = reading("オークの背後に回る", battle).actions
    assert walk.to in (cell("E3"), cell("E4"))


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("E3に届く？", (act.Move("walk", cell("E3")),)),
        ("can i reach e3 from here", (act.Move("walk", cell("E3")),)),
        ("オークB撃てる？", (act.Attack("shoot", (4,)),)),
        (
            "E3に移動したらオークAに届きますか",
            (act.Move("walk", cell("E3")), act.Attack("attack", (3,))),
        ),
    ],
)
def test_a_question_is_an_inquiry(text, actions):
    assert reading(text) == Inquiry(actions)


@pytest.mark.parametrize(
    "text",
    [
        "「E3に移動」",
        '"attack orc a"',
        "'move to e3'",
        "(move to e3)",
        "> E3に移動",
        "~~E3に移動~~",
        "`walk e3`",
        "<@123> move to e3",
        "「E3に移動",
        "E3に移動 " + "あ" * 4000,
    ],
)
def test_what_is_quoted_is_no_order(text):
    assert reading(text) == Chatter()


@pytest.mark.parametrize(
    ("text", "plain", "commanded"),
    [
        ("wait", "-", "wait"),
        ("ちょっと待って", "-", "!not_understood"),
        ("attack the dragon", "-", "!unknown_unit"),
        ("オークCを攻撃", "!unknown_unit", "!unknown_unit"),
        ("ハイオークAを攻撃", "!unknown_unit", "!unknown_unit"),
        ("hit the dragon and end turn", "!unknown_unit", "!unknown_unit"),
        ("move to e3, no attack", "walk E3", "walk E3"),
        ("move to e3, sorry", "walk E3", "walk E3"),
        ("ラジオを使う", "-", "use ラジオ"),
        ("ポーションを使う", "use ポーション", "use ポーション"),
        ("support Bob haste move+2", "support Bob", "support Bob"),
        ("use the force", "-", "use the force"),
    ],
)
def test_a_command_is_read_more_freely_than_chat(text, plain, commanded):
    assert (heard(text, BATTLE), heard(text, BATTLE, True)) == (plain, commanded)


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ("はい|ok|Yes please!|はい、お願いします|👍", "yes"),
        ("いいえ|やめる|やっぱやめます|no|nope.", "no"),
        ("防御します|回避|ぼうぎょ！|dodge|I'll dodge|「甘い！」回避します|yes, defend", "defend"),
        ("受けます|take it|防御しません|no, i take it", "take"),
        ("2|２番|二番で|#2|option 2", 2),
        (
            "防御？|ok so what now|はいはい強い|yes no|2 3|2D6|防御力|お願いします|「はい」|",
            None,
        ),
    ],
)
def test_answers(texts, answer):
    assert {text: read_answer(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), answer
    )


def _vocabulary():
    verbs = [w for verb in load("verbs")["verbs"].values() for w in verb.values()]
    commands = [command["words"] for command in load("commands")["commands"].values()]
    headings = [word for frame in load("directions") for word, _ in entries("directions", frame)]
    small = [split(words)[:4] for words in load("words")["words"].values()]
    nouns = [
        "アン",
        "Bob",
        "オークA",
        "オーク",
        "E3",
        "E2",
        "E5",
        "Z0",
        "2",
        "2マス",
        "短弓",
        "祈り",
        "90度",
    ]
    marks = [" ", ", ", "「", "」", "(", "'", "\n", "hit+5", "3T", "4m"]
    groups = [
        [split(v)[0] for v in verbs],
        split("|".join(commands)),
        headings,
        nouns,
        nouns,
        marks,
    ]
    words = [*groups, [word for group in small for word in group]]
    return st.one_of(*map(st.sampled_from, words), st.text(max_size=3))


MESSAGES = st.builds(str.join, st.sampled_from(["", " "]), st.lists(_vocabulary(), max_size=9))
BATTLES = [BATTLE, stage(FRIENDS, {}, weapons={}, grid="hex_pointy", rules="free", move=None)]


@settings(derandomize=True, deadline=None, max_examples=600)
@given(MESSAGES | st.text(), st.sampled_from(BATTLES), st.booleans())
def test_no_text_makes_it_raise_and_every_reply_has_its_words(text, battle, commanded):
    result = reading(text, battle, commanded)
    assert not (commanded and isinstance(result, Chatter))
    refusals = [result.refusal] if isinstance(result, Unreadable) else []
    read_answer(text)
    for parse in (read_effect, lambda text: split_unit(text, battle)):
        try:
            parse(text)
        except Refusal as refusal:
            refusals.append(refusal)
    for words in map(words_for, LANGS):
        assert all(map(words.refusal, refusals))
        if isinstance(result, Ambiguity):
            assert words(f"ambiguity.{result.about}")
            assert 0 < len(result.options) <= MAX_OPTIONS
