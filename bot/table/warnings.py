"""Telling channels of battles that are about to be deleted."""

import secrets
from collections.abc import Callable
from itertools import islice

from bot.model.call import CLOCK
from bot.model.messages import Message, Post, Reply
from bot.present.controls import button
from bot.storage import expiry
from bot.table.clerk import Clerk

_AT_A_TIME = 100
"""Channels, so that a pile of old battles does not hold up the replies to players."""
_NAMED = 50


async def issue(
    clerk: Clerk, retention_days: int, live: Callable[[str, str], bool]
) -> list[tuple[Message, Reply]]:
    """Saves each in the outbox. A channel that is not `live` waits, and so do its battles."""
    now, issued = clerk.clock(), []
    before = expiry.idle_before(now, retention_days)
    found = await clerk.database.read(expiry.unwarned, before)
    for idle in islice((one for one in found if live(one.server, one.channel)), _AT_A_TIME):
        name = expiry.WARNING + secrets.token_hex(9)
        message = Message(id=name, user=CLOCK, server=idle.server, channel=idle.channel, text="")
        reply = await _warning(clerk, message, idle.numbers)
        if await clerk.database.write(expiry.warn, message, reply, before, now):
            issued.append((message, reply))
    return issued


async def _warning(clerk: Clerk, message: Message, battles: list[int]) -> Reply:
    """Its button has no stamp, so it works whatever has become of the channel's battle."""
    channel, server = await clerk.memory.recall(message)
    call = clerk.call(message, channel, channel, server)
    words = channel.newest.words if channel.newest else call.words
    numbers = [f"#{number}" for number in battles[:_NAMED]] + ["…"] * (len(battles) > _NAMED)
    text = words("history.warning", numbers=numbers, days=expiry.NOTICE_DAYS, prefix=call.prefix)
    keep = button(words("history.keep"), "battles keep", primary=True)
    return Reply(posts=(Post(text=text, controls=(keep,)),))
