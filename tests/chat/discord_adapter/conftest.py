import pytest

from bot.chat.discord import interactions, responder
from bot.table.tables import Tables
from tests.support.discord_env import Guild, guild  # noqa: F401 - a fixture.
from tests.support.script import Script
from tests.support.wire import Wire


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """Or a slow machine would defer a response that a test expects at once. `undo` ends it."""
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 600)
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", 600)
    return monkeypatch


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
