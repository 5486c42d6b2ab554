import pytest

from engine.dice.notation import is_bare_roll, parse_roll
from engine.dice.rolling import Dice


@pytest.mark.parametrize(
    ("spaced", "tight", "comment"),
    [
        ("2D6 + 1", "2D6+1", ""),
        ("2D6 -1 climb", "2D6-1", "climb"),
        ("2D6+ 1D4 >= 8 to hit", "2D6+1D4>=8", "to hit"),
        ("1d100 <= 50 spot", "1d100<=50", "spot"),
        ("１Ｄ１００　≦　５０　目星", "1d100<=50", "目星"),
        ("２Ｄ６　＋　１", "2D6+1", ""),
        ("( 1D8 + 2 ) * 3 crit", "(1D8+2)*3", "crit"),
        ("D20 + 5", "D20+5", ""),
        ("2D6 >= ?", "2D6>=?", ""),
        ("2D6 + -1", "2D6+-1", ""),
        ("x2 3B6 >= 4", "x2 3B6>=4", ""),
        ("C(1 + 2)", "C(1+2)", ""),
        ("2D6 3 goblins", "2D6", "3 goblins"),
        ("2D6 + 1 2 goblins", "2D6+1", "2 goblins"),
        ("2D6 - climbing", "2D6", "- climbing"),
        ("2D6 -> 3 goblins", "2D6", "-> 3 goblins"),
        ("2D6 (2 goblins)", "2D6", "(2 goblins)"),
        ("2D6 <@123>", "2D6", "<@123>"),
    ],
)
def test_spaces_round_an_operator_count_for_nothing(spaced, tight, comment):
    roll = parse_roll(spaced)
    assert roll.roll(Dice(seed=1)) == parse_roll(tight).roll(Dice(seed=1))
    assert roll.comment == comment
    assert is_bare_roll(spaced)


@pytest.mark.parametrize("text", ["2D6 + STR", "1D100 <= 目星", "2D6 +", "(1 2)D6"])
async def test_an_operator_without_its_figure_is_refused(chat, text):
    assert (await chat.say(f"!roll {text}")).code == "not_understood"


async def test_spaced_dice_are_read_wherever_dice_are(chat):
    await chat.load('[[units]]\nname = "Ann"\nweapons = ["axe/2D6 + 1"]')
    assert (await chat.session()).battle.units[0].weapons[0].damage == "2D6+1"
    assert (await chat.say("2D6 + 1", rolls=[3, 4])).data["dice"].endswith("＞ 8")
    assert (await chat.say("D4 + 1", rolls=[3])).data["dice"].endswith("＞ 4")
    assert (await chat.say("!damage Ann 2D6 + 1", rolls=[3, 4])).unit("Ann")["hp"] == 22
    assert (await chat.say("!set Ann weapons axe/2D6 3")).status == "refused"


@pytest.mark.parametrize(
    ("dice", "rolls", "english", "bcdice"),
    [
        ("1D100<=50", [42], "＞ success", "＞ 成功"),
        ("1D100<=50", [51], "＞ failure", "＞ 失敗"),
        ("2B6>=4", [4, 1], "＞ successes: 1", "＞ 成功数1"),
        ("1U6[6]", [2], "2/2 (highest/total)", "2/2(最大/合計)"),
        ("choice[成功,失敗]", [1], "＞ 成功", "＞ 成功"),
    ],
)
async def test_a_roll_is_worded_in_the_language_of_the_table(
    chat, chat_ja, dice, rolls, english, bcdice
):
    heard = await chat.say(f"!roll {dice}", rolls=rolls)
    assert english in heard.text
    assert heard.data["dice"].endswith(bcdice)
    assert bcdice in (await chat_ja.say(f"!roll {dice}", rolls=rolls)).text
