"""Private posts that no DM would take, behind one button in the channel.

A button that came with each would announce every secret. So it names nobody, comes unasked only
once, and from then on is among the channel's controls whether or not anything waits.
"""

import logging

from cachetools import LRUCache, TTLCache
from msgspec.structs import replace

from bot.model.messages import Button, Message, Post
from bot.storage import held
from bot.storage.expiry import DAY
from bot.storage.faults import Fault
from bot.table.tables import Tables
from bot.words import Words

log = logging.getLogger(__name__)

COMMAND = "discord:inbox"
_AT_A_PRESS = 5
_REMEMBERED = 10_000
_RECHECK_SECONDS = 3600


class Inbox:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._in_use: TTLCache[str, bool] = TTLCache(_REMEMBERED, _RECHECK_SECONDS)
        self._untold: LRUCache[tuple[str, str], bool] = LRUCache(_REMEMBERED)

    async def in_use(self, channel: str) -> bool:
        if (used := self._in_use.get(channel)) is None:
            try:
                used = self._in_use.setdefault(channel, await self._tables.has_held(channel))
            except Fault:
                return False
        return used

    async def keep(self, message: Message, post: Post, key: str) -> None:
        assert post.to is not None
        try:
            await self._tables.hold(replace(message, id=key, user=post.to), post)
        except Fault:
            log.exception("A private post could not be kept", extra={"channel": message.channel})
        else:
            self._in_use[message.channel] = self._untold[message.channel, post.to] = True

    async def with_button(self, message: Message, post: Post, words: Words) -> Post:
        if post.to is None and post.controls and await self.in_use(message.channel):
            return replace(post, controls=(*post.controls, _button(words)))
        return post

    def reminder(self, asker: Message, words: Words) -> tuple[Post, ...]:
        """For the owner's next interaction, where nobody else sees it."""
        if not self._untold.pop((asker.channel, asker.user), False):
            return ()
        return (offer(words("discord.inbox.waiting"), words, asker.user),)

    async def contents(self, asker: Message, words: Words) -> list[tuple[str | None, Post]]:
        """What a press shows. A post with a name is to be released once it is shown."""
        self._untold.pop((asker.channel, asker.user), None)
        posts, more = await self._tables.held_for(asker, _AT_A_PRESS)
        shown: list[tuple[str | None, Post]] = list(posts.items())
        if more:
            shown.append((None, offer(words("discord.inbox.more", count=more), words, asker.user)))
        empty = Post(text=words("discord.inbox.empty", days=held.KEPT // DAY), to=asker.user)
        return shown or [(None, empty)]


def offer(text: str, words: Words, to: str | None = None) -> Post:
    return Post(text=text, to=to, controls=(_button(words),))


def _button(words: Words) -> Button:
    return Button(label=words("discord.inbox.button"), command=COMMAND)
