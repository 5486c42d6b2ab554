import asyncio
from functools import partial
from types import SimpleNamespace

from bot.commands.uploads import in_line


async def test_a_pile_of_uploads_delays_another_users_by_one():
    read = []
    senders = ["flooder"] * 5 + ["alice"]
    await asyncio.gather(
        *(in_line(SimpleNamespace(user=user), partial(read.append, user)) for user in senders)
    )
    assert read == ["flooder", "alice", *["flooder"] * 4]
