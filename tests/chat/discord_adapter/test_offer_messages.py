"""An offer's message stays only as long as the offer does."""

import pytest

from tests.support.discord_env import Guild
from tests.support.scenarios import alice, goblin, scenario


@pytest.fixture
async def table():
    async with Guild() as guild:
        units = alice(player=str(guild.alice.id)), goblin()
        await guild.say("!load", files={"battle.toml": scenario(*units)})
        await guild.say("!start")
        yield guild


def stands(guild, seen):
    return seen.public[0].id in guild.env.backend.messages[guild.channel.id]


@pytest.mark.parametrize(
    ("text", "user", "stays"),
    [
        ("brb", "alice", False),
        ("yes", "alice", False),
        ("skedaddle to F6", "alice", False),
        ("!next", "gm", False),
        ("!order", "bob", True),
    ],
)
async def test_it_is_removed_when_it_lapses(table, text, user, stays):
    offered = await table.say("skedaddle to E6", table.alice)
    assert stands(table, offered) and not offered.pings and not offered.pictures
    await table.say(text, getattr(table, user))
    assert stands(table, offered) == stays


async def test_a_tap_carries_out_the_offer_of_a_slash_command_and_removes_it(table):
    offered = await table.slash("act", table.alice, declaration="skedaddle to E6")
    done = await table.press(next(iter(offered.controls)), table.alice, on=offered)
    assert "E6" in done.text and not stands(table, offered)
