"""Abilities, counters, palettes and areas by slash command, menu and form."""

import pytest

from bot.chat.discord.slash import option_name
from bot.commands.registry import COMMANDS


def options(command, *values):
    given = zip(COMMANDS[command].params, values, strict=False)
    return {option_name(param): value for param, value in given if value}


async def use(guild, command, *values):
    return await guild.slash(command, guild.alice, **options(command, *values))


async def ann(guild):
    return (await guild.session()).battle.units[0]


@pytest.fixture
async def table(guild):
    await guild.say("!new 10x10\nspawn Ann E6 blue counters=MP9 initiative=99\nspawn orc E3")
    await guild.say("!claim Ann", guild.alice)
    return guild


async def test_an_ability_is_written_in_the_form_and_offered_to_cast(table):
    await use(table, "ability")
    opened = await table.press("Add an ability", table.alice)
    fields = {"damage": "2D6 fire", "cost": "3 MP", "range": "6, circle 1", "effect": "burn 2T"}
    seen = await table.fill(opened, table.alice, name="Fire Storm", **fields)
    assert "Fire Storm: 2D6, range 6, circle 1, costs 3 MP" in seen.text
    await use(table, "ability", "Ann", "Zap 1D6 MP1")
    assert [weapon.name for weapon in (await ann(table)).weapons] == ["Fire Storm", "Zap"]
    await table.say("!start")
    assert "only the GM" in (await use(table, "ability", "", "Zap 99D6")).private_text


async def test_a_counter_is_made_completed_and_stepped_from_its_menu(table):
    await use(table, "counter", "", "SAN", "45/60")
    await use(table, "counter", "Ann", "MP", "-3")
    assert await table.complete("counter", "name", "", table.alice) == ["MP", "SAN"]
    await use(table, "counter")
    await table.press("SAN-1", table.alice)
    assert {name: one.now for name, one in (await ann(table)).counters.items()} == {
        "MP": 6,
        "SAN": 44,
    }


@pytest.mark.parametrize("in_battle", [True, False])
async def test_a_palette_is_pasted_in_the_form_and_rolled_from_its_menu(guild, in_battle):
    await guild.say("!char Ann hp=20", guild.alice)
    if in_battle:
        await guild.say("!new")
        await guild.say("!join Ann", guild.alice)
    label = list((await use(guild, "palette")).controls)[-1]
    opened = await guild.press(label, guild.alice)
    await guild.fill(opened, guild.alice, lines="//DEX=3\n1D1+{DEX} Climb\n1D1 @everyone")
    await use(guild, "palette")
    assert "＞ 4 Climb" in (await guild.press("1. 1D1+{DEX} Climb", guild.alice)).text
    assert "＞ 4 Climb" in (await use(guild, "palette", "", "Climb")).text


async def test_an_area_is_drawn(table):
    shapes = await table.complete("area", "shape", "", table.alice)
    assert shapes == ["circle", "square", "line", "cone"]
    seen = await use(table, "area", "cone", "3", "north")
    assert "In it: Orc" in seen.text and (seen.pictures or seen.redrawn)
