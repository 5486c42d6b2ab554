import pytest

from bot.table.tables import Tables
from tests.support.discord_env import Guild, guild  # noqa: F401 - a fixture.
from tests.support.script import Script
from tests.support.wire import Wire


@pytest.fixture
def script():
    return Script()


@pytest.fixture
async def staged(script, tmp_path):
    """A server whose tables answer from `script`."""
    async with Guild(tmp_path / "gunbai.db", dispatch=script) as opened:
        yield opened


@pytest.fixture
async def wire():
    async with Wire() as opened:
        yield opened


@pytest.fixture
async def tables(script):
    async with Tables.open(None, lang="en", dispatch=script) as opened:
        yield opened


@pytest.fixture
async def bot(wire, tables):
    async with wire.bot(tables) as client:
        yield client
