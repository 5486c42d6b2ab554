"""The pinned summary, and the greeting."""

import discord
import pytest

from bot.cli.doctor import PERMISSIONS
from tests.chat.discord_adapter.test_boards import begin, boards, usable
from tests.chat.discord_adapter.test_client import join
from tests.support.discord_env import Guild


def summaries(guild):
    return [message for message in guild.shown.public if message.content.startswith("📌")]


def requests(guild, method, message):
    made = guild.env.http_requests
    return sum(one.method == method and one.path.endswith(str(message.id)) for one in made)


@pytest.fixture
def pinning(guild):
    # simcord still asks for the permission that pinning was once a part of.
    guild.allow("pin_messages", "manage_messages")
    return guild


def test_the_invitation_asks_to_pin_and_not_to_manage_messages():
    asked = discord.Permissions(PERMISSIONS)
    assert asked.pin_messages and not asked.manage_messages


async def test_it_is_pinned_and_follows_the_battle_through_a_restart(pinning):
    guild = pinning
    board = await begin(guild)
    await guild.wait(5)
    [summary] = summaries(guild)
    assert summary.pinned and summary.id < board.id
    assert summary.content.splitlines() == [
        "📌 Battle: round 1",
        "▶ Ann · HP 200/200",
        "Orc · HP 200/200",
        f"Latest board: https://discord.com/channels/{guild.server.id}/{guild.channel.id}/{board.id}",
    ]
    await guild.restart()
    for line in ("!damage Orc 7", "!next", "!next", "!next"):
        await guild.say(line)
    await guild.wait(5)
    assert summaries(guild) == [summary] and requests(guild, "PUT", summary) == 1
    assert "round 2" in summary.content and "▶ Orc · HP 193/200" in summary.content
    assert summary.content.endswith(str(boards(guild)[-1].id))


async def test_many_changes_cost_one_edit_and_a_secret_none(guild):
    await begin(guild)
    await guild.slash("hide", unit="Orc")
    for _ in range(5):
        await guild.say("!damage Ann 1")
    await guild.wait(5)
    [summary] = summaries(guild)
    assert "195/200" in summary.content and "Orc" not in summary.content
    await guild.say("!damage Orc 5")
    await guild.say("!roll 1D6")
    await guild.wait(5)
    assert requests(guild, "PATCH", summary) == 1


async def test_it_stays_a_plain_post_until_the_bot_may_pin(guild):
    guild.deny("pin_messages")
    await begin(guild)
    await guild.wait(5)
    [summary] = summaries(guild)
    assert not summary.pinned and requests(guild, "PUT", summary) == 0
    guild.allow("pin_messages", "manage_messages")
    await guild.say("!next")
    await guild.wait(5)
    assert summary.pinned


async def test_a_refused_pin_is_not_asked_for_again(guild):
    guild.env.inject_error("PUT", "*/pins/*", status=403, code=50013, times=9)
    guild.allow("pin_messages")
    await begin(guild)
    await guild.say("!next")
    await guild.wait(5)
    [summary] = summaries(guild)
    assert "▶ Orc" in summary.content and requests(guild, "PUT", summary) == 1


async def test_a_deleted_one_is_posted_and_pinned_again(pinning):
    await begin(pinning)
    pinning.env.backend.delete_message(pinning.channel.id, summaries(pinning)[0].id)
    await pinning.say("!next")
    await pinning.wait(5)
    [summary] = summaries(pinning)
    assert summary.pinned and "▶ Orc" in summary.content


async def test_a_finished_battle_gives_up_its_pin_and_a_deleted_channel_its_note(pinning):
    guild, channel = pinning, str(pinning.channel.id)
    await begin(guild)
    await guild.say("!finish")
    await guild.wait(5)
    assert not summaries(guild)[0].pinned and "finished" in summaries(guild)[0].content
    await begin(guild)
    assert [one.pinned for one in summaries(guild)] == [False, True]
    assert await guild.tables.channel_note(channel)
    await guild.tables.channel_deleted(channel)
    assert await guild.tables.channel_note(channel) is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("buttons", [("demo solo",), ("demo", "start")])
async def test_a_newcomers_first_attack_is_four_taps_from_the_greeting(buttons, seed):
    async with Guild(seed=seed, config={"lang": ("en", "ja")[seed % 2]}) as guild:
        assert len((await guild.watch(join(guild))).public) == 1
        for button in buttons:
            await guild.press(button, guild.alice)
        attack = usable(boards(guild)[-1])[0]
        assert "attack" in attack or "shoot" in attack
        seen = await guild.press(attack, guild.alice)
        assert "1D100" in seen.text and len(buttons) + 2 <= 4, "a menu takes two taps"


async def test_the_greeting_sets_the_servers_language(guild):
    await guild.watch(join(guild))
    admin = guild.server.create_role("admin", permissions=discord.Permissions(administrator=True))
    await guild.press("日本語", guild.member("carol", roles=[admin]))
    assert "アリス" in (await guild.press("Demo with friends")).text
