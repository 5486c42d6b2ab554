"""What a player of 5e would say is read as they mean it, or refused by name."""

import pytest

FIREBALL = {"name": "fireball", "kind": "magic", "damage": "8D6", "cost": {"slot3": 1}}


@pytest.mark.parametrize(
    ("bare", "meant"), [("sphere 10 H8", "sphere 10ft H8"), ("cone 15 east", "cone 15ft east")]
)
async def test_a_bare_area_is_in_feet_and_the_reply_says_so(fight, bare, meant):
    say = await fight(Ann={}, Imp={})
    guessed, exact = await say(f"area {bare}"), await say(f"area {meant}")
    assert guessed.data["area"] == exact.data["area"]
    assert "was read as" in guessed.text
    assert "was read as" not in exact.text


@pytest.mark.parametrize(
    ("ruleset", "size", "cells"),
    [("5e", "5", 5), ("5e", "10 cells", 10), ("5e", "10マス", 10), ("tactics", "10", 10)],
)
async def test_other_sizes_are_cells(fight, ruleset, size, cells):
    say = await fight(ruleset, {"size": "20x12"}, Ann={}, Imp={})
    assert len((await say(f"area line {size} east")).data["area"]) == cells


@pytest.mark.parametrize(
    ("level", "slot"), [("4th level", 4), ("4th", 4), ("level four", 4), ("sixth level", 6)]
)
async def test_a_slot_that_the_caster_lacks_is_refused_by_name(fight, chat, level, slot):
    await fight(Ann={"player": "ann", "weapons": [FIREBALL], "counters": {"slot3": 2}}, Orc={})
    heard = await chat.say(f"I cast fireball on Orc at {level}", "ann")
    assert heard.status == "refused"
    assert f"slot{slot}" in heard.text


@pytest.mark.parametrize(
    ("text", "deed"),
    [("!突き飛ばし Orc", "shove"), ("Orcを突き飛ばす", "shove"), ("!組みつき Orc", "grapple")],
)
async def test_a_ruleset_without_contests_takes_none_for_an_attack(fight, chat, text, deed):
    await fight("tactics", Ann={"player": "ann"}, Orc={})
    heard = await chat.say(text, "ann")
    assert heard.code == "cannot"
    assert f'has no "{deed}"' in heard.text.lower()
