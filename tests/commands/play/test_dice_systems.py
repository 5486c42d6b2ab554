"""A channel's game system, with or without a battle."""

from bot.table.dispatch import concerns
from tests.support.scenarios import alice, begin, goblin
from tests.support.table import Chat


async def test_a_system_is_chosen_with_no_battle_and_lasts_in_that_channel(tmp_path):
    async with Chat(tmp_path / "a.db", concerns=concerns) as chat:
        assert (await chat.say("2D6", "ann")).status == "ok"
        assert (await chat.say("CCB<=50", "ann")).status == "ignored"
        await chat.say("!config dice クトゥルフ", "ann")
        await chat.restart()
        assert "critical success" in (await chat.say("CCB<=50", "ann", rolls=[1])).text
        assert (await chat.say("CCB<=50", "ann", channel="other")).status == "ignored"
        await begin(chat, alice(), goblin())
        assert (await chat.say("CCB<=50", "ann")).status == "ok"
        assert (await chat.say("!config dice SW2.5", "ann")).code == "not_allowed"
        assert "Pathfinder" in (await chat.say("!config dice Pathfinder")).text


async def test_off_leaves_bare_dice_to_another_bot(chat):
    await chat.say("!config dice off", "ann")
    for line in ("2D6", "!2D6"):
        assert (await chat.say(line, "ann")).status == "ignored"
    assert (await chat.say("!roll 2D6", "ann")).status == "ok"


async def test_a_moderator_turns_them_off_for_the_server(chat):
    assert (await chat.say("!config server_dice off", "ann")).code == "not_allowed"
    await chat.say("!config server_dice off", moderator=True)
    assert (await chat.say("2D6", "ann", channel="other")).status == "ignored"
    assert (await chat.say("!config dice common", "ann")).code == "not_allowed"


async def test_the_menu_chooses_and_a_cell_is_no_power_roll(chat):
    await chat.say("!config dice")
    await chat.press("Sword World 2.5")
    assert (await chat.say("K10")).status == "ok"
    await begin(chat, alice(), goblin())
    assert (await chat.say("K10", "bob")).status == "ignored"
    assert (await chat.say("K10+2", "bob")).status == "ok"
