import pytest

from bot.chat.discord.slash import typed_arguments
from bot.commands.registry import COMMANDS
from tests.support.scenarios import alice, begin, goblin


async def figures(chat, line, ruleset="tactics"):
    await chat.say(f"!new {ruleset} 20x20")
    heard = await chat.say(f"!{line}")
    assert heard.status == "ok", heard
    return heard.state["units"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("spawn young red dragon", "young red dragon"),
        ("spawn young purple dragon", "Dragon"),
        ("spawn Young Red Dragon", "Young Red Dragon"),
        ("spawn red dragon", "red dragon"),
        ("spawn goblin, orc", "goblin, orc"),
        ("spawn 2 orcs x3", "x3"),
        ("spawn goblin shaman", "shaman"),
        ("join Mira juggler", '"juggler"'),
        ("join Mira archr", "Archer"),
        ("参加 ミラ 忍者", "忍者"),
        ('join "Old Tom" juggler', "juggler"),
        ("char Mira juggler", "juggler"),
        ("char Mira archer C3 init=12", "initiative"),
        ("join Mira archer C3 D4", "D4"),
        ("spawn orc x2 C3 D4 E5", "E5"),
        ("spawn orc red blue", "red, blue"),
        ("spawn orc C3 at=D4", "at is given twice"),
        ("spawn Bob orc name=Al", "name is given twice"),
        ("spawn orc hp=5 HP6", "hp is given twice"),
        ("spawn orc move=5 speed=30", "move is given twice"),
        ("spawn orc hp=5/9 max_hp=20", "hp is given twice"),
        ("spawn orc init=+9", "+9"),
        ("spawn orc init+9", "+9"),
        ("spawn orc init=-1", "-1"),
        ("spawn orc move=30ft/60ft", "60ft"),
    ],
)
async def test_what_a_line_cannot_use_is_refused_by_name(chat, line, named):
    await chat.say("!new")
    heard = await chat.say(f"!{line}")
    assert (heard.code, heard.state["units"]) == ("not_understood", {})
    assert named in heard.text


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ('"old tom" orc', "old tom"),
        ("“Old Tom” Orc", "Old Tom"),
        ("「山田 太郎」オーク", "山田 太郎"),
        ("‘red x2 hp=1’ orc", "red x2 hp=1"),
        ("Old Tom orc", "Old Tom"),
        ("orc Chief", "Chief"),
        ("Wolf orc", "Wolf"),
        ("Orc B", "Orc B"),
        ("guard 2 orc", "guard 2"),
        ("O'Neil orc", "O'Neil"),
        ("an orc please", "Orc"),
        ("Grum the orc", "Grum"),
        ("Grum as an orc", "Grum"),
        ("オークを お願いします", "オーク"),
    ],
)
async def test_a_name_is_told_from_its_template(chat, words, name):
    orc = (await figures(chat, "spawn orc"))["Orc"]
    assert await figures(chat, f"spawn {words}") == {name: orc}


async def test_a_name_may_be_its_own_template_s(chat):
    assert (await figures(chat, "spawn Wagon transport", "wargame"))["Wagon"]["move"] == 7


async def test_a_slash_command_s_name_needs_no_quotes(chat):
    given = {"name": 'red "Tom" hp', "template": "Archer"}
    words = typed_arguments(COMMANDS["join"].params, given)
    assert list(await figures(chat, f"join {words}")) == [given["name"]]


async def test_particles_and_courtesies_are_no_part_of_a_name(chat):
    assert (await figures(chat, "召喚 ゴブリンをC6に"))["ゴブリン"]["at"] == "C6"
    assert list(await figures(chat, "参加します！")) == ["gm"]
    assert (await figures(chat, "spawn Bat weapons=Bite/1D4 G9 hidden"))["Bat"]["at"] == "G9"


@pytest.mark.parametrize(("line", "said"), [("join Mira", "Fighter"), ("spawn Mira", "defaults")])
async def test_a_lone_name_says_what_it_made(chat, line, said):
    await figures(chat, line)
    assert said in chat.history[-1].text


@pytest.mark.parametrize(
    "words", ["x2 K5 K9", "K5 K9", "at K5 and K9", "K5,K9", "2 K5 K9", "hp=9 K5 K9", "K5とK9に"]
)
async def test_each_cell_places_one_unit(chat, words):
    units = await figures(chat, f"spawn Hound wolf {words}")
    assert {name: unit["at"] for name, unit in units.items()} == {"Hound A": "K5", "Hound B": "K9"}


@pytest.mark.parametrize(
    ("ruleset", "field", "cells"),
    [
        ("d20", "speed=30", 6),
        ("d20", "speed 30", 6),
        ("d20", "速度３０", 6),
        ("d20", "speed=6", 6),
        ("d20", "move=10", 10),
        ("tactics", "speed=10", 10),
    ],
)
async def test_a_speed_is_feet_on_a_table_of_feet(chat, ruleset, field, cells):
    assert (await figures(chat, f"spawn Rat {field}", ruleset))["Rat"]["move"] == cells
    assert ("30ft" in chat.history[-1].text) == field.endswith(("30", "３０"))


async def test_a_saved_character_keeps_its_name_and_its_feet(chat):
    assert "30ft" in (await chat.say("!char “old tom” archer speed=30")).text
    assert "juggler" in (await chat.say("!char old tom juggler")).text
    assert (await figures(chat, "join old tom", "d20"))["old tom"]["move"] == 6
    assert (await chat.say("!spawn Twin old tom")).unit("Twin")["move"] == 6


@pytest.mark.parametrize(
    ("words", "hit"),
    [
        ("hit =-3", -3),
        ("hit=-3", -3),
        ("hit = -3", -3),
        ("hit to -3", -3),
        ("命中を-3に", -3),
        ("命中＝－３", -3),
        ("hit=+3", 3),
        ("hit -3", 57),
        ("hit-=3", 57),
        ("hit += 3", 63),
    ],
)
async def test_an_equals_sign_sets_and_a_bare_sign_adds(chat, words, hit):
    await begin(chat, alice(hit=60), goblin())
    assert (await chat.say(f"!set Alice {words}")).unit("Alice")["hit"] == hit


async def test_set_reads_speed_and_initiative_as_a_sheet_does(chat):
    await figures(chat, "spawn Rat", "d20")
    assert (await chat.say("!set Rat speed 40")).unit("Rat")["move"] == 8
    assert (await chat.say("!set Rat speed -10")).unit("Rat")["move"] == 6
    for words in ("init +9", "init=+9", "hp=+9"):
        heard = await chat.say(f"!set Rat {words}")
        assert heard.code == "not_understood" and "+9" in heard.text


@pytest.mark.parametrize("word", ["sleeping", "wounded", "invisible", "another", "眠っている"])
async def test_what_describes_a_unit_is_not_its_name(chat, word):
    await chat.say("!new")
    heard = await chat.say(f"!spawn {word} goblin")
    assert heard.code == "not_understood" and word in heard.text
    assert list((await chat.say(f'!spawn "{word}" goblin')).state["units"]) == [word]


async def test_a_count_may_be_spelt_out(chat):
    await chat.say("!new")
    assert list((await chat.say("!spawn two goblins")).state["units"]) == ["Goblin A", "Goblin B"]


@pytest.mark.parametrize("words", ["secret goblin", "goblin secretly", "ゴブリン 秘密"])
async def test_a_secret_unit_is_a_hidden_one(chat, words):
    await chat.say("!new")
    heard = await chat.say(f"!spawn {words}")
    assert heard.status == "ok" and not heard.text
