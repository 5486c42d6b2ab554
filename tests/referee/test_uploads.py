import asyncio
from functools import partial
from types import SimpleNamespace

from bot.budget import in_thread
from bot.model.messages import File
from bot.referee.uploads import in_line
from bot.table.pacing import Pacer


def upload(user, size, read):
    message = SimpleNamespace(files=[File(name="file", data=bytes(size))])
    return Pacer().run(in_line(SimpleNamespace(user=user, message=message), read))


async def test_a_pile_of_large_uploads_delays_another_by_one_and_a_small_one_not_at_all():
    read = []
    senders = ["flooder"] * 5 + ["alice"]
    await asyncio.gather(
        *(upload(user, 2**20, partial(in_thread(read.append), user)) for user in senders),
        upload("bob", 100, partial(read.append, "bob")),
    )
    assert read.index("bob") <= 1
    assert [user for user in read if user != "bob"] == ["flooder", "alice", *["flooder"] * 4]
