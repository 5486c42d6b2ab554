"""A saved character's counters, params and palette, where no battle is open."""

import pytest


@pytest.fixture
async def mio(chat):
    await chat.say("!char Mio counters=MP9,SAN50 params=DEX3,Gold=1,200", "mio")
    return chat


async def test_dice_read_the_only_saved_character(mio):
    assert (await mio.say("1D6+{DEX}+{Gold}", "mio", rolls=[1])).text.endswith("1204")
    assert "LUCK" in (await mio.say("1D6+{LUCK}", "mio")).text
    assert (await mio.say("1D6+{DEX}", "stranger")).status == "refused"


async def test_of_several_the_speaker_chooses(mio):
    await mio.say("!char Yan params=DEX7", "mio")
    assert (await mio.say("1D6+{DEX}", "mio")).status == "asked"
    assert (await mio.press("Yan", "mio", rolls=[1])).text.endswith("8")


async def test_one_counter_or_param_is_dropped(mio):
    await mio.say("!counter remove SAN", "mio")
    await mio.say("!param Mio remove DEX", "mio")
    sheet = (await mio.say("!char Mio", "mio")).text
    assert "MP 9/9" in sheet and "Gold=1200" in sheet
    assert "SAN" not in sheet and "DEX" not in sheet


async def test_a_param_that_an_ability_needs_stays(mio):
    await mio.say("!ability Zap 1D6+{DEX}", "mio")
    assert (await mio.say("!param remove DEX", "mio")).status == "refused"


async def test_a_palette_is_written_rolled_and_brought_to_a_battle(mio):
    await mio.say("!palette Mio add 1D6+{INT} Lore\n//INT=4\n:MP-3", "mio")
    assert "＞ 5 Lore" in (await mio.say("!palette Lore", "mio", rolls=[1])).text
    assert (await mio.say("!palette :MP-3", "mio")).code == "no_battle"
    await mio.say("!new")
    await mio.say("!join Mio", "mio")
    assert (await mio.say("!palette :MP-3", "mio")).unit("Mio")["counters"]["MP"] == 6
