"""What a fifth edition table says, with the shipped classes and monsters."""

import pytest

from tests.support.speech import BATCHES, batch, heard, offered, stage

BATTLE, _ = batch(BATCHES / "35-fifth-english.toml")


@pytest.fixture
async def table(chat):
    await chat.say("!new 5e 12x12")
    await chat.say("!spawn ogre F5 init=-30")
    await chat.say("!join Mira wizard 5 E5", "mira")
    await chat.say("!start")
    return chat


async def test_a_spell_and_a_bonus_action_are_carried_out(table):
    said = await table.say("bonus action misty step to C4, then fire bolt the ogre", "mira")
    assert said.status == "ok" and said.unit("Mira")["at"] == "C4"
    assert said.unit("Mira")["counters"]["slot2"] == 2


@pytest.mark.parametrize(
    "text",
    ["I make a dex save", "!I roll a Dexterity saving throw", "敏捷力セーヴィング・スローします"],
)
async def test_a_save_is_rolled_on_anothers_turn(table, text):
    await table.say("!end", "mira")
    said = await table.say(text, "mira")
    assert said.status == "ok" and "Mira" in said.text and "1D20" in said.text


@pytest.mark.parametrize(
    ("user", "text"),
    [
        ("mira", "I make a quick check"),
        ("mira", "what a save"),
        ("mira", "I make a dex save every time"),
        ("onlooker", "I make a dex save"),
        ("gm", "I make a dex save"),
    ],
)
async def test_talk_of_a_save_rolls_nothing(table, user, text):
    assert (await table.say(text, user)).status == "ignored"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("bonus action misty step to G3 and attack the kobold", "cast G3 bonus, attack Kobold"),
        ("bonus action disengage and attack the ogre", "disengage bonus, attack Ogre"),
        ("grapple him", "grapple Ogre"),
    ],
)
def test_after_the_prefix_a_sentence_means_the_same(text, meant):
    assert heard(text, BATTLE, commanded=True) == meant


@pytest.mark.parametrize(
    "text",
    ["walk to C4 with advantage", "attack the ogre, no advantage", "I dodge twice"],
)
def test_a_mark_that_nothing_takes_is_not_acted_on(text):
    assert heard(text, BATTLE) == "?"


def test_what_is_readied_is_offered_and_not_done():
    assert offered("I ready an action to attack the ogre", BATTLE) == ["ready"]


def test_other_rulesets_have_no_standard_actions():
    battle = stage({"Mira": "E5"}, {"Ogre": "F5"})
    assert heard("I take the dodge action", battle) == "-"
    assert heard("attack the ogre with advantage", battle) == "?"


def test_a_board_with_no_door_has_none_to_go_to():
    battle = stage({"Mira": "E5"}, {"Ogre": "F5"})
    said = [heard("I go to the door", battle, commanded) for commanded in (False, True)]
    assert said == ["-", "!not_understood"]


async def test_a_potion_that_is_handed_over_is_one_potion(table):
    await table.say("!spawn Sol cleric 5 D5 ally")
    said = await table.say("I give Sol a potion", "mira")
    assert [said.unit(name)["counters"]["potions"] for name in ("Mira", "Sol")] == [1, 3]
    assert (await table.say("drink a potion", "mira")).unit("Mira")["counters"]["potions"] == 0


async def test_a_blessing_on_a_friend_is_not_asked_about(table):
    await table.say("!spawn Sol cleric 5 D5 ally")
    await table.say("!learn Mira bless")
    assert (await table.say("I cast bless on Sol", "mira")).unit("Sol")["effects"] == ["Bless"]


@pytest.mark.parametrize("text", ["!breath at G9", "!breathe fire at G9", "!breathe at G9"])
async def test_a_breath_is_no_walk(table, text):
    await table.say("!spawn young red dragon J9 init=-20")
    said = await table.say("!next")
    assert said.state["turn"] == "Young Red Dragon"
    said = await table.say(text)
    assert said.unit("Young Red Dragon")["at"] == "J9" and "G9" in said.data["area"]
