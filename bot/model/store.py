"""What commands may read from storage, and the writes that they may ask for."""

from typing import Any, Literal, NamedTuple, Protocol

from bot.model.messages import File, UserId
from bot.model.session import Session, Settings
from engine.events import Event
from engine.unit import Record, UnitId

Shelf = Literal["character", "encounter", "monster", "ruleset", "server"]
"""A user owns characters. A server owns the rest."""


class Put(Record, frozen=True, kw_only=True):
    shelf: Shelf
    owner: str
    name: str
    data: bytes | None
    """None deletes it."""
    images: tuple[str, ...] = ()
    """Hashes of the pictures that it needs kept."""


class PutImage(Record, frozen=True, kw_only=True):
    digest: str
    data: bytes


class Forget(Record, frozen=True, kw_only=True):
    """Deletes what a user owns and said, and takes their id and name out of every state."""

    user: UserId


class Asked(Record, frozen=True, kw_only=True):
    """A command that would replace something stored, and waits for its sender's yes."""

    line: str
    stamp: str
    time: float
    battle: int | None
    revision: int | None


class Ask(Record, frozen=True, kw_only=True):
    """Sets the sender's question in this channel, with the message's files. None withdraws it."""

    question: Asked | None


class Keep(Record, frozen=True, kw_only=True):
    """The channel's battles count as played just now."""


Write = Put | PutImage | Forget | Ask | Keep


class Encounter(Record, frozen=True, kw_only=True):
    """What the `encounter` shelf holds, as JSON. Users are kept apart, to be forgotten."""

    saver: UserId
    scenario: str = ""
    """A scenario file, in one that has no snapshot."""
    snapshot: dict[str, Any] | None = None
    settings: Settings | None = None
    """Those of its table, if it was saved midway."""
    dealt: dict[UnitId, int] = {}
    players: dict[str, UserId] = {}
    """By their units' names."""


class Entry(Record, frozen=True, kw_only=True):
    """One revision's line in the log."""

    revision: int
    time: float
    user: UserId
    said: str = ""
    """What the user typed, where the channel saw it."""
    text: str = ""
    """What the channel was told."""
    secret: str = ""
    """What only the GM was told."""
    narration: str = ""
    """What the GM narrated with `say`. It is in `text` too, word for word."""
    events: tuple[Event, ...] = ()


class Listed(NamedTuple):
    """One of a channel's battles."""

    number: int
    id: int
    revision: int
    began: float


class Archive(Protocol):
    async def battles(self) -> list[Listed]:
        """Those of the message's channel, oldest first."""

    async def asked_files(self) -> tuple[File, ...]:
        """Those that came with the command about which the sender was asked."""

    async def keeper(self, shelf: Shelf, name: str) -> UserId | None:
        """Who stored this thing of the server's, if that is known."""

    async def latest(self, channel: str) -> Session | None:
        """The channel's newest battle, even a finished one."""

    async def revision(self, session: int, revision: int) -> Session: ...

    async def log(self, session: int, last: int | None = None) -> list[Entry]:
        """Oldest first: all of it, or the `last` entries that have public text."""

    async def get(self, shelf: Shelf, owner: str, name: str) -> bytes | None: ...

    async def names(self, shelf: Shelf, owner: str) -> list[str]: ...

    async def images(self, server: str, digests: set[str]) -> dict[str, bytes]:
        """Those of the pictures that exist and that this server has stored or been brought."""
