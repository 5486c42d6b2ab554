import pytest

from tests.support.table import Chat
from tests.support.tally import Tally


@pytest.fixture
async def chat():
    """An English table in memory."""
    async with Chat() as opened:
        yield opened


@pytest.fixture
async def chat_ja():
    async with Chat(lang="ja") as opened:
        yield opened


@pytest.fixture
async def saved_chat(tmp_path):
    """An English table on disk, which can `restart()`."""
    async with Chat(tmp_path / "gunbai.db") as opened:
        yield opened


@pytest.fixture
async def tally(tmp_path):
    async with Tally(tmp_path / "gunbai.db") as opened:
        yield opened
