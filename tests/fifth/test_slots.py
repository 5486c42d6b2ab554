"""Casting from a higher slot."""

import pytest

SPELLS = ["magic missile", "burning hands", "cure wounds", "hold person", "sleep", "fire bolt"]
MAGE = {"player": "ann", "spells": SPELLS, "counters": {"slot1": 1, "slot2": 2, "slot3": 2}}
FAR = {"at": "E2"}


@pytest.mark.parametrize(
    "text",
    [
        "!cast Magic Missile at Orc level 3",
        "!cast Magic Missile Orc -l 3",
        "!cast Orc slot3 with Magic Missile",
        "I cast magic missile at the orc using a 3rd-level slot",
        "I cast a third level magic missile at the orc",
        "I upcast magic missile to level 3 on the orc",
        "3レベルでOrcにマジック・ミサイルを撃つ",
        "3Lvスロットを使ってOrcにマジック・ミサイル",
    ],
)
async def test_each_higher_level_adds_a_dart_and_spends_that_slot(fight, chat, text):
    await fight(Ann=MAGE, Orc=FAR)
    heard = await chat.say(text, "ann", rolls=[1] * 5)
    assert heard.unit("Orc")["hp"] == 30 - 5 * 2
    assert heard.unit("Ann")["counters"] == {"slot1": 1, "slot2": 2, "slot3": 1}


async def test_it_adds_dice_to_damage_healing_and_a_pool(fight):
    say = await fight(Ann=MAGE | {"current_hp": 1}, Orc=FAR)
    assert (await say("cast Burning Hands north level 3", *[2] * 5, 1)).unit("Orc")["hp"] == 20
    await say("undo")
    assert (await say("heal Ann with Cure Wounds level 2", 3, 4)).unit("Ann")["hp"] == 8
    await say("undo")
    await say("place Orc K10")
    assert "7D8" in (await say("cast Sleep at K10 level 2")).text


async def test_it_adds_targets(fight):
    say = await fight(Ann=MAGE, Orc=FAR, Imp={"at": "D2"})
    await say("cast Hold Person Orc Imp", code="too_many_targets")
    heard = await say("cast Hold Person Orc Imp level 3", 1, 1)
    assert heard.unit("Orc")["effects"] == heard.unit("Imp")["effects"] == ["Hold Person"]


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("cast Hold Person Orc level 1", "cannot", "level 2 or higher"),
        ("cast Magic Missile Orc level 4", "cannot", "slot4"),
        ("cast Fire Bolt Orc level 2", "not_understood", "“level 2”"),
        ("cast Magic Missile at Orc upcast", "not_understood", "“upcast”"),
        ("cast Magic Missile Orc level 2 level 3", "not_understood", "“level 3”"),
    ],
)
async def test_a_level_that_cannot_apply_is_refused_by_name(fight, text, code, named):
    say = await fight(Ann=MAGE, Orc=FAR)
    heard = await say(text, code=code)
    assert named in heard.text
    assert heard.unit("Ann")["counters"] == MAGE["counters"]


async def test_with_its_own_slots_gone_a_higher_one_is_named_but_not_spent(fight):
    say = await fight(Ann=MAGE | {"counters": {"slot1": "0/2", "slot3": 1}}, Orc=FAR)
    heard = await say("cast Magic Missile Orc", code="cannot")
    assert "add “level 3”" in heard.text and heard.unit("Ann")["counters"]["slot3"] == 1


async def test_a_sheets_own_spell_says_what_it_gains(fight):
    zap = {"name": "Zap", "kind": "magic", "damage": "1D8+2", "auto_hit": True, "upcast": "1D4"}
    say = await fight(Ann=MAGE | {"weapons": [zap | {"cost": {"slot1": 1}}]}, Orc=FAR)
    assert (await say("cast Zap Orc level 3", 8, 1, 2)).unit("Orc")["hp"] == 30 - 13


@pytest.mark.parametrize("text", ["I'm level 3 now", "もうレベル3だね"])
async def test_talk_of_levels_is_talk(fight, chat, text):
    await fight(Ann=MAGE, Orc=FAR)
    assert (await chat.say(text, "ann")).status == "ignored"
