import re

import pytest

from bot.words import LANGS, words_for
from engine.dice.games.power_table import damage
from engine.dice.games.registry import SYSTEMS, find_system
from engine.dice.notation import is_bare_roll, parse_roll, systems_for
from engine.dice.rolling import Dice
from engine.refusal import Refusal

COC, COC7, SW, DX, LH = SYSTEMS.values()
BONUS = "ボーナス・ペナルティダイス"
RESULTS = [
    (COC, "ｃｃｂ ≦ ４０ + 5　目星", [9], "(1D100<=45) > 9 > スペシャル"),
    (COC, "ccb<=15", [4], "(1D100<=15) > 4 > 決定的成功"),
    (COC, "CC<=120", [100], "(1D100<=120) > 100 > 致命的失敗"),
    (COC, "CC(90)<=95", [91], "(1D100<=95) 故障ナンバー[90] > 91 > 故障"),
    (COC, "RES (9-12)", [35], "(1d100<=35) > 35 > 成功"),
    (COC, "RESB(18-8)", [], "(1d100<=100) > 自動成功"),
    (COC, "CBRB(40, 20)", [33], "(1d100<=40,20) > 33[成功,失敗] > 部分的成功"),
    (COC, "x2 CC<=50", [50, 51], "#1\n(1D100<=50) > 50 > 成功\n\n#2\n(1D100<=50) > 51 > 失敗"),
    (COC7, "CC1<=60", [8, 3, 0], f"(1D100<=60) {BONUS}[1] > 80, 30 > 30 > ハード成功"),
    (COC7, "CC(-1)<=60", [10, 3, 10], f"(1D100<=60) {BONUS}[-1] > 100, 30 > 100 > ファンブル"),
    (COC7, "CC<=80h", [9, 7], f"(1D100<=40) {BONUS}[0] > 97 > 97 > ファンブル"),
    (COC7, "CC<=80e", [10, 3], f"(1D100<=16) {BONUS}[0] > 3 > 3 > 成功"),
    (COC7, "CBR(60,10)", [12], "(1d100<=60,10) > 12[イクストリーム成功,失敗] > 部分的成功"),
    (
        COC7,
        "FAR(9,55,95)",
        [10, 8, 9, 1, 6],
        f"{BONUS}[0]\n1回目: > 8 > イクストリーム成功\u3000（3発が命中、2発が貫通）\n"
        "2回目: > 96, 16 > 失敗\u3000ジャム\n> 3発が通常命中、2発が貫通、残弾4発",
    ),
    (SW, "k30 + 2 @9", [4, 5, 1, 2], "KeyNo.30c[9]+2 > 2D:[4,5 1,2]=9,3 > 9,2+2 > 1回転 > 13"),
    (SW, "k30+2#3", [1, 1], "KeyNo.30c[10]a[+3]+2 > 2D:[1,1]=2 > ** > 自動的失敗"),
    (SW, "k(25+5)h+1", [4, 5], "KeyNo.30 > 2D:[4,5]=9 > 9/2+1 > 6"),
    (SW, "k95r9$11gf", [1, 2], "KeyNo.95c[10]m[11]r[9]gf > 2D:[1,1 2,2]=11,4 > 26,12 > 1回転 > 38"),
    (SW, "2d+9>=5", [1, 1], "(2D6+9>=5) > 2[1,1]+9 > 11 > 自動的失敗"),
    (SW, "2d6>=20", [6, 6], "(2D6>=20) > 12[6,6] > 12 > 自動的成功"),
    (SW, "2d8>=20", [6, 6], "(2D8>=20) > 12[6,6] > 12 > 失敗"),
    (SW, "2d@9+30>=20", [4, 5, 1, 2], "(2D6@9+30>=20) > 12[4,5][1,2]+30 > 42 > 超成功"),
    (SW, "dru[1,2,3]+4", [3, 4], "(Dru[1,2,3]+4) > 2D[3,4]=7 > 2+4 > 6"),
    (SW, "bib[4]+9>=5", [2, 2], "(Bib[4]+9>=5) > 4[2,2]+9 > 13 > 特殊失敗"),
    (DX, "2dx+1@8>=15", [8, 2, 4], "(2DX8+1>=15) > 10[2,8]+4[4]+1 > 15 > 成功"),
    (DX, "2dx+9>=5", [1, 1], "(2DX10+9>=5) > 1[1,1]+9 > 0 (ファンブル) > 失敗"),
    (DX, "2d", [9, 8], "(2D10) > 17[9,8] > 17"),
    (LH, "2lh>=20", [6, 6], "(2LH>=20) > 12[6,6] > 12 > クリティカル！"),
    (LH, "2lh+1>=8", [3, 4], "(2LH+1>=8) > 7[3,4]+1 > 8 > 成功"),
    (LH, "trs2-1", [3, 4], "(2D6+2*5-1) > 7[3,4]+9 > 16"),
]


@pytest.mark.parametrize(("system", "text", "faces", "result"), RESULTS)
def test_results(system, text, faces, result):
    dice = Dice(0, faces)
    assert parse_roll(text, system).roll(dice) == re.sub("(?<!\\S)> ", "＞ ", result)
    assert dice.rolled == len(faces)


def test_a_secret_check_keeps_its_comment():
    roll = parse_roll("sCCB<=40 (5%) 聞き耳", COC)
    assert (roll.secret, roll.comment) == (True, "(5%) 聞き耳")


@pytest.mark.parametrize(
    ("system", "text", "reason"),
    [
        (None, "x3 CC<=50", "dice_system_off"),
        (COC7, "CCB<=50", "dice_system_off"),
        (COC7, "BMR", "dice_table_left_out"),
        (LH, "PCT3+1", "dice_table_left_out"),
        (COC7, "CC(200)<=50", "dice_bonus_dice"),
        (COC7, "FAR(0,50,99)", "dice_full_auto_positive"),
        (COC, "CC<=5/0", "dice_division_by_zero"),
        (SW, "K101", "dice_power_range"),
        (SW, "K20sf6@7", "dice_critical_too_low"),
        (SW, "K20@9[8]", "dice_option_twice"),
        (SW, "K20$9$+1", "dice_option_twice"),
        (SW, "K20" + "+1" * 1900 + "?", "dice_unreadable"),
        (DX, "5DX1", "dice_critical_too_low"),
        (DX, "201DX", "dice_too_many"),
        (DX, "x9 200DX2", "dice_too_many_throws"),
        (LH, "0LH", "dice_below_one"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals(system, text, reason):
    with pytest.raises(Refusal) as refused:
        parse_roll(text, system)
    assert refused.value.reason == reason


def test_a_check_names_its_systems():
    assert systems_for("SCC<=50 目星") == ["Cthulhu", "Cthulhu7th"]
    assert systems_for("2D6>=7") == systems_for("") == []


def test_what_chat_means_as_dice():
    assert all(is_bare_roll(text, SW) for text in ("k20+3 剣", "SK20", "K20@1", "FT", "2d6"))
    assert not any(is_bare_roll(text, SW) for text in ("K20", "ft is feet", "CC<=50", "kk", ""))
    assert is_bare_roll("K20", SW, cells=False)
    assert not is_bare_roll("K20+3")
    assert is_bare_roll("CC 目星", COC)
    assert not is_bare_roll("cc me on that", COC)


def test_systems_go_by_the_names_that_players_use():
    def spellings(key):
        return "|".join(words_for(lang)(f"dice_system.{key}") for lang in LANGS).split("|")

    names = {key: spellings(key) for key in SYSTEMS}
    assert all(find_system(name, names).id == key for key in names for name in names[key])
    typed = ("coc", "新ｸﾄｩﾙﾌ", "ｓｗ２．５", "だぶるくろす", "ログホライズン")
    assert [find_system(name, names) for name in typed] == [COC, COC7, SW, DX, LH]
    with pytest.raises(Refusal):
        find_system("SW2.0", names)


def test_the_locales_hold_every_word_of_a_result():
    terms = [text for key, text in words_for("ja").entries.items() if key.startswith("verdict.")]
    known = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    volleys = ("FAR(200,60,-99,2,,9)", "FAR(50,20,99,0,h,9)", "FAR(5,60,99,,,1)")
    dice = Dice(1)
    for system, text in [*(case[:2] for case in RESULTS), *((COC7, text) for text in volleys)]:
        roll = parse_roll(text, system)
        for _ in range(60):
            assert re.sub(f"{known}|[＞\u3000]", "", roll.roll(dice)).isascii()


def test_damage_never_falls_as_the_power_or_the_roll_rises():
    rows = [[damage(power, roll) for roll in range(2, 13)] for power in range(101)]
    assert all(list(line) == sorted(line) for line in (*rows, *zip(*rows, strict=True)))
