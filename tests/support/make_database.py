"""Makes this version's database fixture: `uv run python -m tests.support.make_database`.

Run it when a release adds a migration or changes what is stored. A released fixture stays as it is.
"""

import asyncio
import io
import tempfile
from pathlib import Path

from PIL import Image

from bot.storage.schema import MIGRATIONS
from bot.storage.upkeep import back_up
from tests.support.duel import DUEL
from tests.support.table import Chat

FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"


async def play(chat):
    async def say(text, user="gm", **fields):
        heard = await chat.say(text, user, id=f"message {len(chat.history)}", **fields)
        assert heard.status in ("ok", "asked"), (text, heard)

    for ruleset in ("tactics", "d20", "wargame", "free"):
        for text in (f"!demo {ruleset}", "!start", "!next"):
            await say(text, channel=ruleset)
    await say("!finish", channel="free")

    portrait = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(portrait, "PNG")
    await say("!char Hero hp=25", "alice", files={"hero.png": portrait.getvalue()})
    await chat.load(DUEL)
    for text in ("!save duel", "!place ゴブリン B1", "!start", "!damage Alice 7", "!next"):
        await say(text)
    await say("!face W, attack Alice", rolls=[1])


async def make(path):
    with tempfile.TemporaryDirectory() as folder:
        async with Chat(Path(folder, "played.db")) as chat:
            await play(chat)
        path.unlink(missing_ok=True)
        back_up(chat.database, path)


if __name__ == "__main__":
    asyncio.run(make(FIXTURES / f"version_{len(MIGRATIONS)}.sqlite"))
