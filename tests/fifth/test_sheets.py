"""A 5e sheet as its player reads it and rolls from it."""

import re

import pytest

ANN = {"player": "ann", "level": 5, "abilities": {"dex": 16, "str": 8}}


@pytest.mark.parametrize("sheet", ["ウィザード 5", "パラディン 5", "ウォーロック", "ローグ 5"])
async def test_a_japanese_sheet_has_no_english(chat, sheet):
    await chat.say(f"!new 5e\nconfig lang ja\nspawn ミラ {sheet}")
    text = (await chat.say("!status ミラ")).text
    assert "ヒット・ダイス" in text and "人型生物" in text
    assert re.findall("[a-z]{2,}", text) == []


async def test_counters_answer_to_the_names_that_are_shown(chat):
    await chat.say("!new 5e\nconfig lang ja")
    await chat.say("!join ミラ ウィザード 5", "ann")
    heard = await chat.say(":1Lvスロット-1 :ヒット・ダイス-2 :slot2-1", "ann")
    left = heard.unit("ミラ")["counters"]
    assert (left["slot1"], left["hit dice"], left["slot2"]) == (3, 3, 2)
    assert "1Lvスロット 4 → 3" in heard.text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DEX", 3),
        ("dexterityMod", 3),
        ("敏捷", 3),
        ("筋力修正", -1),
        ("WIS", 0),
        ("dex_score", 16),
        ("敏捷力値", 16),
        ("prof", 3),
    ],
)
async def test_abilities_are_params(fight, name, value):
    say = await fight(Ann=ANN, Orc={})
    heard = await say(f"roll 1D20+{{{name}}}", 10, user="ann")
    assert heard.text.endswith(f"＞ {10 + value}")


async def test_a_sheets_own_param_comes_first_and_a_weapon_may_name_an_ability(fight):
    blade = {"name": "blade", "damage": "1D6+{敏捷}"}
    say = await fight(Ann=ANN | {"params": {"STR": 7}, "weapons": [blade]}, Orc={})
    assert (await say("roll 1D20+{STR}", 10, user="ann")).text.endswith("＞ 17")
    assert (await say("attack Orc", 15, 2)).unit("Orc")["hp"] == 25


@pytest.mark.parametrize(
    "text", ["dex save", "敏捷セーヴ", "!敏捷セーヴ 15", "Dex save DC 12", "隠密判定"]
)
async def test_a_bare_save_is_rolled_on_anyones_turn(fight, chat, text):
    await fight(Orc={}, Ann=ANN)
    assert "1D20[9] + 3 = 12" in (await chat.say(text, "ann", rolls=[9])).text


@pytest.mark.parametrize(
    "text", ["nice save", "dex save?", "Orc dex save", "your dex save", "判定"]
)
async def test_talk_of_saves_rolls_nothing(fight, chat, text):
    await fight(Orc={}, Ann=ANN)
    assert (await chat.say(text, "ann")).status == "ignored"


@pytest.mark.parametrize("line", ["height 30", "height 30ft", "altitude 30ft", "altitude 6"])
async def test_a_height_is_set_in_feet(fight, line):
    say = await fight(Ann={"can_fly": True}, Orc={})
    heard = await say(f"set Ann {line}")
    assert heard.unit("Ann")["height"] == 30 and "30 ft" in heard.text


async def test_fly_takes_a_yes_or_a_no_as_well_as_a_speed(fight):
    say = await fight(Ann={"fly": "30ft"}, Imp={})
    await say("set Ann fly no")
    await say("fly 10ft", code="cannot")
    await say("set Ann fly yes")
    assert (await say("fly 10ft")).unit("Ann")["height"] == 10


@pytest.mark.parametrize(
    ("line", "extra", "dice"),
    [("temp hp 5", 5, 4), ("temp hp=5", 5, 4), ("hit dice -1", 0, 3), ("hit dice to 2", 0, 2)],
)
async def test_set_takes_a_name_of_several_words(fight, line, extra, dice):
    say = await fight(Ann={"counters": {"hit dice": 4}}, Orc={})
    ann = (await say(f"set Ann {line}")).unit("Ann")
    assert (ann["extra_hp"], ann["counters"]["hit dice"], ann["hit"]) == (extra, dice, 5)


async def test_a_save_with_a_dc_is_never_an_encounter_to_keep(fight):
    say = await fight(Ann={}, Orc={})
    await say("save trolls dex 12", code="unknown_unit")
    assert "trolls" not in (await say("encounters")).text
