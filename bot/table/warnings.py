"""The post that tells a channel of battles about to be deleted."""

import secrets

from bot.commands.call import CLOCK, Call
from bot.commands.controls import button
from bot.messages import Message, Post, Reply
from bot.session import Session
from bot.storage.expiry import NOTICE_DAYS, WARNING, Idle

_NAMED = 50


def message_for(idle: Idle) -> Message:
    id = WARNING + secrets.token_hex(9)
    return Message(id=id, user=CLOCK, server=idle.server, channel=idle.channel, text="")


def warning(call: Call, newest: Session | None, idle: Idle) -> Reply:
    """Its button has no stamp, so it works whatever has become of the channel's battle."""
    words = newest.words if newest else call.words
    numbers = [f"#{number}" for number in idle.numbers[:_NAMED]]
    numbers += ["…"] * (len(idle.numbers) > _NAMED)
    text = words("history.warning", numbers=numbers, days=NOTICE_DAYS, prefix=call.prefix)
    keep = button(words("history.keep"), "battles keep", primary=True)
    return Reply(posts=(Post(text=text, controls=(keep,)),))
