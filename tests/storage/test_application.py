"""Another application's token deletes nothing."""

import asyncio

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.storage import application
from bot.storage.faults import Fault
from bot.storage.retention import ABSENCE
from tests.support.tally import Tally


async def servers_after_a_week_in(tally, *servers):
    for _ in range(2):
        await tally.tables.call_roll(lambda server: server in servers)
        tally.clock.now += ABSENCE
    return [server for (server,) in tally.sql("SELECT server FROM battles ORDER BY 1")]


async def test_another_application_is_refused(tally):
    await tally.tables.claim(1)
    await tally.restart()
    with pytest.raises(Fault, match="other_application"):
        await tally.tables.claim(2)
    await tally.tables.claim(1)


async def test_with_none_recorded_it_belongs_to_whoever_registered_its_commands(tally):
    await tally.say("new")
    await tally.tables.set_note("discord.commands.1", "digest")
    with pytest.raises(Fault, match="other_application"):
        await tally.tables.claim(2)
    await tally.tables.claim(1)
    assert await servers_after_a_week_in(tally) == []


@pytest.mark.parametrize("moved", [False, True])
async def test_a_new_owner_deletes_only_servers_that_it_has_been_in(tally, moved):
    for server in ("a", "b"):
        await tally.say("new", server=server)
    if moved:
        await tally.tables.claim(1)
        await tally.tables._database.write(application.release)
    await tally.tables.claim(2)
    assert await servers_after_a_week_in(tally, "a") == ["a", "b"]
    assert await servers_after_a_week_in(tally) == ["b"]


def test_adopt_moves_a_database_on_purpose(tmp_path):
    async def run_as(app):
        async with Tally(tmp_path / "a.db") as tally:
            await tally.tables.claim(app)
            if app == 1:
                await tally.say("new")
            return await servers_after_a_week_in(tally, *["server"] * (app == 1))

    config = tmp_path / "config.toml"
    config.write_text("database = 'a.db'", encoding="utf-8")
    adopt = ["adopt", "--config", str(config)]
    asyncio.run(run_as(1))
    assert CliRunner().invoke(main, adopt).exit_code == 0
    assert asyncio.run(run_as(2)) == ["server"]
    assert CliRunner().invoke(main, [*adopt, "--delete-absent"]).exit_code == 0
    assert asyncio.run(run_as(2)) == []
