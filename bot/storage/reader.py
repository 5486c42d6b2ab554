"""Storage as the commands of one message may read it."""

from dataclasses import dataclass

from bot.model.messages import File, Message, UserId
from bot.model.session import Session
from bot.model.store import Entry, Listed, Shelf
from bot.storage import battles, parts, questions, shelves
from bot.storage.database import Database


@dataclass(frozen=True)
class Reader:
    """An `Archive` in which other servers' data does not exist."""

    database: Database
    message: Message
    newest: Session | None
    """That of the message's own channel, which is read already."""

    async def battles(self) -> list[Listed]:
        message = self.message
        return await self.database.read(battles.in_channel, message.server, message.channel)

    async def asked_files(self) -> tuple[File, ...]:
        return await self.database.read(questions.files, self.message)

    async def keeper(self, shelf: Shelf, name: str) -> UserId | None:
        return await self.database.read(shelves.keeper, shelf, self.message.server, name)

    async def latest(self, channel: str) -> Session | None:
        if channel == self.message.channel:
            return self.newest
        return await self.database.read(battles.latest, self.message.server, channel)

    async def revision(self, session: int, revision: int) -> Session:
        return await self.database.read(battles.load, self.message.server, session, revision)

    async def log(self, session: int, last: int | None = None) -> list[Entry]:
        return await self.database.read(battles.log, self.message.server, session, last)

    async def get(self, shelf: Shelf, owner: str, name: str) -> bytes | None:
        if not self._open_to(shelf, owner):
            return None
        return await self.database.read(shelves.get, shelf, owner, name)

    async def names(self, shelf: Shelf, owner: str) -> list[str]:
        if not self._open_to(shelf, owner):
            return []
        return await self.database.read(shelves.names, shelf, owner)

    async def images(self, server: str, digests: set[str]) -> dict[str, bytes]:
        if server != self.message.server or not digests:
            return {}
        return await self.database.read(parts.images, digests, server, [self.message.user])

    def _open_to(self, shelf: Shelf, owner: str) -> bool:
        return shelf == "character" or owner == self.message.server
