"""A battle prepared in the form of a slash command."""


async def test_the_form_prepares_a_battle_and_shows_the_channel_no_secret(guild):
    opened = await guild.slash("batch")
    seen = await guild.fill(opened, lines="new Mill\nspawn Chief orc D4\nspawn Shade wolf hidden")
    assert [unit.name for unit in (await guild.session()).battle.units] == ["Chief", "Shade"]
    assert "Chief" in seen.text and "Shade" not in seen.text and "Shade" in seen.private_text


async def test_a_refused_form_comes_back_to_its_writer_alone(guild):
    lines = "new Mill\nspawn Shade wolf hidden\npaint wall Z99"
    seen = await guild.fill(await guild.slash("batch"), lines=lines)
    assert not seen.public and "line 3" in seen.private_text
    again = await guild.press("Correct and send again")
    assert again.result.modal["components"][0]["component"]["value"] == lines
    await guild.fill(again, lines=lines.replace("Z99", "A1"))
    assert (await guild.session()).battle.title == "Mill"
