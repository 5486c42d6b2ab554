"""The fixtures import the bot only when they are used, so that the engine's tests start quickly."""

import pytest


@pytest.fixture
async def chat():
    """An English table in memory."""
    async with _chat() as opened:
        yield opened


@pytest.fixture
async def chat_ja():
    async with _chat(lang="ja") as opened:
        yield opened


@pytest.fixture
async def saved_chat(tmp_path):
    """An English table on disk, which can `restart()`."""
    async with _chat(database=tmp_path / "gunbai.db") as opened:
        yield opened


@pytest.fixture
async def tally(tmp_path):
    from tests.support.tally import Tally

    async with Tally(tmp_path / "gunbai.db") as opened:
        yield opened


def _chat(**options):
    from tests.support.table import Chat

    return Chat(**options)
