"""What the tables remember, within bounds, so that chatter costs no read.

It may be out of date: a command always checks it against the database first.
"""

from contextlib import suppress

from cachetools import LRUCache

from bot.model.messages import Message, Reply
from bot.model.session import Server
from bot.storage import exchange
from bot.storage.database import Database
from bot.storage.exchange import Channel
from bot.table.queues import Queues
from engine.battle import Battle

_CHANNEL_BYTES = 48 * 2**20
_REPLY_BYTES = 8 * 2**20
_SERVERS = 10_000

Place = tuple[str, str]


def place_of(message: Message) -> Place:
    return message.server, message.channel


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loading = Queues()
        self.channels: LRUCache[Place, Channel] = LRUCache(_CHANNEL_BYTES, _channel_size)
        self.servers: LRUCache[str, Server] = LRUCache(_SERVERS)
        self._replies: LRUCache[tuple[Place, str], Reply] = LRUCache(_REPLY_BYTES, _reply_size)

    async def recall(self, message: Message) -> tuple[Channel, Server]:
        """Messages of one channel leave here in the order that they came."""
        place = place_of(message)
        channel, server = self.channels.get(place), self.servers.get(message.server)
        if channel and server and not self._loading.length(place):
            return channel, server
        async with self._loading.turn(place):
            server = await self.server(message.server)
            if place not in self.channels:
                channel = await self._database.read(exchange.read_channel, *place, None)
                self.channels.setdefault(place, channel)
            return self.channels[place], server

    async def server(self, server: str) -> Server:
        if server not in self.servers:
            self.servers.setdefault(server, await self._database.read(exchange.read_server, server))
        return self.servers[server]

    def reply_to(self, message: Message) -> Reply | None:
        return None if message.id is None else self._replies.get((place_of(message), message.id))

    def note_reply(self, message: Message, reply: Reply) -> None:
        """For a reply that is not worth saving: its message can still come twice."""
        if message.id is not None:
            with suppress(ValueError):  # Larger than the whole cache.
                self._replies[place_of(message), message.id] = reply

    def clear(self) -> None:
        self.channels.clear()
        self.servers.clear()
        self._replies.clear()


def _battle_size(battle: Battle) -> int:
    """Rough bytes, as are the other sizes."""
    return 4000 + 1000 * len(battle.units) + 8 * battle.board.width * battle.board.height


def _channel_size(channel: Channel) -> int:
    return 500 + (_battle_size(channel.newest.battle) if channel.newest else 0)


def _reply_size(reply: Reply) -> int:
    return 8000 + sum(
        4 * len(post.text)
        + sum(len(file.data) for file in post.files)
        + (_battle_size(post.scene.battle) if post.scene else 0)
        for post in reply.posts
    )
