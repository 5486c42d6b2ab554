"""A figure is never taken for a remark, nor feet for cells."""

import pytest

from tests.support.scenarios import alice, begin, goblin


@pytest.mark.parametrize(
    "text", ["4d6 kh3", "2D6 1d4+1", "2d6 x2", "1d20 + 5 adv", "d20 with advantage", "1D20 有利"]
)
async def test_part_of_a_roll_is_no_comment(chat, text):
    heard = await chat.say(f"!roll {text}")
    assert heard.code == "not_understood" and text.split()[-1] in heard.text


@pytest.mark.parametrize(
    "comment", ["drop lowest", "reroll ones", "twice", "and 2d6+3", "3回", "出目1は振り直し"]
)
async def test_nor_is_another_way_to_roll(chat, comment):
    heard = await chat.say(f"!roll 4d6 {comment}")
    assert heard.code == "not_understood" and comment in heard.text


@pytest.mark.parametrize(
    "text", ["2D6 3回目", "2D6 振り直し", "2D6 3 goblins", "2D6 有利", "1d20 dig", "2d6 then 1d4"]
)
async def test_a_remark_is_a_comment(chat, text):
    assert (await chat.say(f"!roll {text}")).text.endswith(text.partition(" ")[2])


async def test_a_change_of_speed_in_feet_is_never_that_many_cells(chat):
    await begin(chat, alice(move="25ft"), goblin(), ruleset="d20")
    heard = await chat.say("!set Alice speed +10")
    assert "is now 7" in heard.text and heard.unit("Alice")["move"] == 7
    heard = await chat.say("!effect Alice haste speed+30")
    assert heard.code == "not_understood" and "speed+30" in heard.text
    assert (await chat.say("!effect Alice haste speed+2")).unit("Alice")["move"] == 9


@pytest.mark.parametrize("word", ["secret", "private", "シークレット"])
async def test_a_roll_that_was_meant_to_be_secret_is_not_made_openly(chat, word):
    assert (await chat.say(f"!roll 1D20 {word}")).code == "not_understood"
    assert (await chat.say(f"!roll S1D20 {word}")).private
    assert (await chat.say(f"!roll 1D20 {word} door")).status == "ok"
