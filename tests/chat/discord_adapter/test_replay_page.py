"""The replay page through Discord."""

import pytest

from tests.support.discord_env import Guild


def pages(seen):
    names = (file["filename"] for message in seen.public for file in message.attachments)
    return [name for name in names if name.endswith(".html")]


@pytest.mark.parametrize("options", [{"format": "html"}, {"format": "html", "battle": "1"}])
async def test_the_slash_command_and_the_button_post_it(options):
    async with Guild() as guild:
        for command in ("demo", "start", "finish"):
            await guild.slash(command)
        assert pages(await guild.press("Replay page", guild.alice)) == ["replay.html"]
        assert pages(await guild.slash("replay", guild.bob, **options)) == ["replay.html"]
