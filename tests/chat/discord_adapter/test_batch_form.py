"""A battle prepared in the form of a slash command."""


async def test_the_form_prepares_a_battle_and_shows_the_channel_no_secret(guild):
    [label] = (await guild.slash("batch")).controls
    opened = await guild.press(label)
    seen = await guild.fill(opened, lines="new Mill\nspawn Chief orc D4\nspawn Shade wolf hidden")
    assert [unit.name for unit in (await guild.session()).battle.units] == ["Chief", "Shade"]
    assert "Chief" in seen.text and "Shade" not in seen.text and "Shade" in seen.private_text
