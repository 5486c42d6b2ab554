from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.words import LANGS, words_for
from engine.dice.notation import is_bare_roll, parse_roll
from engine.dice.rolling import Dice
from engine.dice.sums import parse_sum
from engine.refusal import Refusal

RESULTS = [
    ("d12", [9], "(1D12) ＞ 9"),
    ("3d+2", [1, 2, 6], "(3D6+2) ＞ 9[1,2,6]+2 ＞ 11"),
    ("１ｄ１００＜＝７０　目星", [71], "(1D100<=70) ＞ 71 ＞ 失敗"),
    ("1d20≧5*2", [10], "(1D20>=10) ＞ 10 ＞ 成功"),
    ("1d20=>10", [9], "(1D20>=10) ＞ 9 ＞ 失敗"),
    ("1d8!=2", [3], "(1D8<>2) ＞ 3 ＞ 成功"),
    ("1d8==2", [2], "(1D8=2) ＞ 2 ＞ 成功"),
    ("2d8>=?", [2, 7], "(2D8>=?) ＞ 9[2,7] ＞ 9"),
    ("1d8--2+-1", [4], "(1D8+2-1) ＞ 4[4]+2-1 ＞ 5"),
    ("(1+1)d(2*4)/4c", [1, 8], "(2D8/4U) ＞ 9[1,8]/4U ＞ 3"),
    ("1d8/2r", [5], "(1D8/2R) ＞ 5[5]/2R ＞ 3"),
    ("-1d8/2r", [5], "(-1D8/2R) ＞ -5[5]/2R ＞ -3"),
    ("-1d8/2f", [5], "(-1D8/2F) ＞ -5[5]/2F ＞ -3"),
    ("8/(1d4-1)", [3], "(8/(1D4-1)) ＞ 8/(3[3]-1) ＞ 4"),
    ("3d8kh2", [7, 1, 4], "(3D8KH2) ＞ 11[1,4,7] ＞ 11"),
    ("3d8dh", [7, 1, 4], "(3D8DH1) ＞ 5[1,4,7] ＞ 5"),
    ("3d8dl9", [7, 1, 4], "(3D8DL9) ＞ 0[1,4,7] ＞ 0"),
    ("2dmin", [5, 2], "(2D6KL1) ＞ 2[2,5] ＞ 2"),
    ("1d66+1", [4, 2], "(1D66+1) ＞ 42[42]+1 ＞ 43"),
    ("D66", [4, 2], "(D66) ＞ 42"),
    ("ｄ６６ａ", [4, 2], "(D66A) ＞ 24"),
    ("D66D", [2, 4], "(D66D) ＞ 42"),
    ("2b8", [8, 2], "(2B8) ＞ 8,2"),
    ("2b8+(1)b4>3", [8, 2, 4], "(2B8+1B4>3) ＞ 8,2,4 ＞ 成功数2"),
    ("2r8>=7", [7, 8, 1, 7, 2], "(2R8[7]>=7) ＞ 7,8 + 1,7 + 2 ＞ 成功数3"),
    ("1r8+1r4>2@=1", [1, 3, 5], "(1R8+1R4[=1]>2) ＞ 1 + 3 + 5 ＞ 成功数2"),
    ("1r8[8]", [8, 1], "(1R8[>=8]) ＞ 8 + 1 ＞ 成功数0"),
    ("2u8[8]-2+1", [8, 3, 5], "(2U8[8]-1) ＞ 11[8,3],5-1 ＞ 10/15(最大/合計)"),
    ("1u8+1u4+2>6@4", [3, 4, 1], "(1U8+1U4[4]+2>6) ＞ 3,5[4,1]+2 ＞ 成功数1"),
    ("C(7/2u--1)", [], "c(7/2C--1) ＞ 5"),
    ("c(1+2)*3", [], "c((1+2)*3) ＞ 9"),
    ("choice[ Inn , ,Ｃａｖｅ] a, b", [2], "(choice[Inn,Ｃａｖｅ]) ＞ Ｃａｖｅ"),
    ("ｃｈｏｉｃｅ（ソード，ボウ）", [1], "(choice(ソード,ボウ)) ＞ ソード"),
    ("choice[剣、弓]", [2], "(choice[剣,弓]) ＞ 弓"),
    ("choice(f(x),g(x))", [2], "(choice(f(x),g(x))) ＞ g(x)"),
    ("choice2 赤　青 緑", [2, 2], "(choice2 赤 青 緑) ＞ 青 緑"),
    ("choice2[8-10]", [3, 1], "(choice2[8,9,10]) ＞ 10, 8"),
    ("choice x-z", [2], "(choice x y z) ＞ y"),
    ("ｘ２　1d4", [3, 1], "#1\n(1D4) ＞ 3\n\n#2\n(1D4) ＞ 1"),
    ("rep1 choice a B", [2], "#1\n(choice a B) ＞ B"),
]


@pytest.mark.parametrize(("text", "faces", "result"), RESULTS)
def test_results_are_written_as_bcdice_writes_them(text, faces, result):
    dice = Dice(faces=faces)
    assert parse_roll(text).roll(dice) == result
    assert dice.rolled == len(faces)


@pytest.mark.parametrize(
    ("text", "secret", "comment"),
    [
        ("2d6", False, ""),
        ("Ｓ1d100　聞き耳 ＡＢ", True, "聞き耳 ＡＢ"),
        ("sd66 table", True, "table"),
        ("sx2 1d6 traps", True, "traps"),
        ("x2 schoice[a,b] who, then", True, "who, then"),
    ],
)
def test_secrecy_and_comments(text, secret, comment):
    roll = parse_roll(text)
    assert (roll.secret, roll.comment) == (secret, comment)


REFUSED = {
    ("not_understood", "dice_missing"): ["", "x3"],
    ("not_understood", "dice_unreadable"): ["2d6攻撃", "2d6+", "(2d6", "2b6+1", "2r6[5]@4", "1d6!"],
    ("not_understood", "dice_none"): ["3+4"],
    ("not_understood", "dice_not_fixed"): ["(1d4)d6", "1d6>1d6", "C(1d6)"],
    ("not_understood", "dice_below_one"): ["0d6", "1d0", "(1-2)b6"],
    ("not_understood", "dice_keep_negative"): ["3d6kh(-1)"],
    ("not_understood", "dice_d66_needs_count"): ["d66+1"],
    ("not_understood", "dice_division_by_zero"): ["1d6/(2-2)", "c(3/0)", "1d6>1/0"],
    ("not_understood", "dice_no_threshold"): ["3r8", "3u8>4"],
    ("not_understood", "dice_endless"): ["3r8>0", "1r1=1", "3r8<>9", "3u8[1]"],
    ("not_understood", "dice_repeat_count"): ["x0 1d6"],
    ("not_understood", "dice_repeat_nested"): ["x2 X2 1d6"],
    ("not_understood", "dice_choice_unclosed"): ["choice[a,b"],
    ("not_understood", "dice_choice_too_few"): ["choice", "choice[a]", "choice[z-a]"],
    ("not_understood", "dice_choice_picks"): ["choice0 a b", "choice4 a b c"],
    ("too_big", "dice_too_many"): ["201b6", "100d6+101d6", "100u6+101u6[6]"],
    ("too_big", "dice_too_many_sides"): ["1b10001"],
    ("too_big", "dice_too_many_throws"): ["x51 200d6", "200u10000[2]"],
    ("too_big", "dice_repeat_count"): ["x101 1d6"],
    ("too_big", "dice_choice_too_many"): ["choice[0-100]", "choice " + "a " * 101],
    ("too_big", "dice_too_deep"): ["(" * 1900 + "1d6" + ")" * 1900],
    ("too_big", "dice_number_too_long"): ["9" * 3000 + "d6", "1d6" + "*99" * 1000],
    ("too_big", "dice_too_long"): ["1d6" + "+1" * 2000],
}


@pytest.mark.parametrize(("why", "texts"), REFUSED.items(), ids=[why[1] for why in REFUSED])
def test_refusals_come_before_rolling_and_are_worded(why, texts):
    for text in texts:
        with pytest.raises(Refusal) as caught:
            parse_roll(text)
        assert (caught.value.code, caught.value.reason) == why, text
        for lang in LANGS:
            assert str(caught.value.facts.get("limit", "")) in words_for(lang).refusal(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "200d10000",
        "x100 100d6",
        "choice100[1-100]",
        "1d6" + "+1" * 1998,
        "c" + "-" * 3990 + "1",
        "-(1+2*" * 50 + "1d6" + ")" * 50,
    ],
    ids=range(6),
)
def test_rolls_at_the_limits_are_answered(text):
    assert " ＞ " in parse_roll(text).roll(Dice(1))


@pytest.mark.parametrize(
    ("text", "faces", "reason"),
    [
        ("8/(1d4-1)", [1], "dice_division_by_zero"),
        ("1u6[6]", [6] * 20_000, "dice_too_many_throws"),
        ("1r6[6]", [6] * 20_000, "dice_too_many_throws"),
    ],
)
def test_what_only_the_dice_can_show_is_refused_when_rolled(text, faces, reason):
    roll = parse_roll(text)
    with pytest.raises(Refusal) as caught:
        roll.roll(Dice(faces=faces))
    assert caught.value.reason == reason


BARE = [
    "2D6+1", "１ｄ１００＜＝７０ 目星", "choice[a,b]", "choice2 a b c", "x3 2d6", "S1D100", "D66",
    "C(1+2)", "d20+5", "2d+3", "3b6>=4", "500d6",
]  # fmt: skip
NOT_BARE = [
    "", "D5", "d20", "C4", "B6", "c1+2", "D5に移動", "D4 attack", "D4-D5", "(D5)", "- D5", "-D5",
    "X3 D5", "x3", "choice is yours", "3d printer", "2d games", "3D", "2d6を振ります", "12", "1+2",
    "9" * 50, "R2D2", "4u", "2b or not 2b", "c(^^)",
]  # fmt: skip


@pytest.mark.parametrize("text", BARE + NOT_BARE)
def test_only_plain_dice_are_bare_rolls(text):
    assert is_bare_roll(text) == (text in BARE)


PIECES = st.sampled_from(
    [*"0126dDbrucfs+-*/()[]@?<>=!, ２ｄ、²ßſ\n", "66", "200", "kh", "dl", "max", "x3 ", "choice"]
)


@st.composite
def mangled(draw):
    text = draw(st.sampled_from([text for text, _, _ in RESULTS]))
    at = draw(st.integers(0, len(text)))
    return (
        text[:at] + "".join(draw(st.lists(PIECES, max_size=3))) + text[at + draw(st.booleans()) :]
    )


@settings(derandomize=True, deadline=None, max_examples=600)
@given(mangled() | st.lists(PIECES).map("".join) | st.text())
def test_no_text_raises_anything_but_a_refusal(text):
    assert is_bare_roll(text) in (True, False)
    with suppress(Refusal):
        assert " ＞ " in parse_roll(text).roll(Dice(1))
    try:
        total = parse_sum(text)
    except Refusal:
        return
    assert isinstance(total.roll(Dice(1)).value, int)
