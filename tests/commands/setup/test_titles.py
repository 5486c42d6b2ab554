import pytest


@pytest.mark.parametrize(
    ("words", "title", "ruleset", "width"),
    [
        ("学園の中庭 16x12", "学園の中庭", "tactics", 16),
        ("Old Mill d20 16 x 12", "Old Mill", "d20", 16),
        ("d20 9×9 Room 3", "Room 3", "d20", 9),
        ("“The Free Keep” 9x9", "The Free Keep", "tactics", 9),
        ("Bar Fight pointy hex 9x9", "Bar Fight", "tactics", 9),
    ],
)
async def test_words_that_name_nothing_are_the_title(chat, words, title, ruleset, width):
    assert (await chat.say(f"!new {words}")).state["title"] == title
    battle = (await chat.session()).battle
    assert (battle.rules.name, battle.board.width) == (ruleset, width)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("tactcis", "mean tactics"),
        ("Mill clasroom", "mean classroom"),
        ("hex_flta", "mean hex_flat"),
        ("天環官", "mean 天環宮"),
        ("d20 wargame", "d20, wargame"),
        ("classroom 9x9", "classroom, 9x9"),
        ("hex square", "hex, square"),
        ("Mill 9x9x9", "9x9x9"),
        ("20 15", "20 15"),
        ("地下室 引き続ぎ", "引き継ぎ"),
    ],
)
async def test_a_slip_or_a_second_choice_is_no_title(chat, words, named):
    heard = await chat.say(f"!new {words}")
    assert (heard.code, heard.state) == ("not_understood", None)
    assert named in heard.text


async def test_the_gm_changes_the_title(chat):
    await chat.say("!new Mill")
    assert (await chat.say("!title Mine", "eve")).code == "not_allowed"
    assert (await chat.say("!タイトル 「水車小屋 d20」")).state["title"] == "水車小屋 d20"
    assert (await chat.say("!title " + "x" * 101)).code == "too_big"
    assert (await chat.say("!undo")).state["title"] == "Mill"


@pytest.mark.parametrize("words", ["10x10; spawn orc", "Mill, start", "砦、召喚 オーク"])
async def test_a_chained_command_is_not_taken_for_a_title(chat, words):
    assert (await chat.say(f"!new {words}")).code == "not_understood"
    assert (await chat.say(f"!new 「{words}」")).state["title"] == words
