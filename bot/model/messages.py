"""What goes between a chat adapter and a table. All text is plain: adapters escape it."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

from bot.scene import Scene
from bot.words import Lang
from engine.refusal import Code
from engine.unit import Record

UserId = str
Progress = Callable[[str], Awaitable[None]]
"""Shows a line about slow work."""
Status = Literal["ok", "refused", "asked", "ignored"]


class File(Record, frozen=True, kw_only=True):
    name: str
    data: bytes


class Message(Record, frozen=True, kw_only=True):
    user: UserId
    channel: str
    text: str
    """A mentioned user stands in it as `@` and their id, and is in `mentions`."""
    server: str = ""
    """Owns settings and saved encounters. A DM is a server of its own."""
    id: str | None = None
    """A repeated id gets the first reply again, and is not carried out twice."""
    user_name: str = ""
    mentions: dict[UserId, str] = {}
    """Display names."""
    files: tuple[File, ...] = ()
    rolls: tuple[int, ...] = ()
    addressed: bool = False
    """A command without its prefix: a slash command, a control, or what follows a mention."""
    stamp: str | None = None
    """That of the post whose control was used."""
    moderator: bool = False
    lang: Lang | None = None
    """The client's language, where the platform tells it."""


class Button(Record, frozen=True, kw_only=True, tag="Button"):
    label: str
    command: str
    """Comes back as an addressed message's text. At most 70 characters."""
    style: Literal["primary", "plain", "danger"] = "plain"


class Menu(Record, frozen=True, kw_only=True, tag="Menu"):
    label: str
    options: tuple[Button, ...]
    """At most 25."""


class Field(Record, frozen=True, kw_only=True):
    key: str
    label: str
    value: str = ""
    required: bool = False
    long: bool = False


class Form(Record, frozen=True, kw_only=True, tag="Form"):
    """A button that opens up to 5 fields. They come back as `command`, then `key=value` lines."""

    label: str
    command: str
    fields: tuple[Field, ...]


Control = Button | Menu | Form


class Post(Record, frozen=True, kw_only=True):
    text: str = ""
    to: UserId | None = None
    """None is the channel. A private post is ephemeral or a DM, and never goes to the channel."""
    pings: tuple[UserId, ...] = ()
    scene: Scene | None = None
    text_board: bool = False
    """Show the scene as text, not as a picture."""
    controls: tuple[Control, ...] = ()
    stamp: str = ""
    """Names the battle and the moment that the controls belong to. At most 24 characters."""
    files: tuple[File, ...] = ()
    update: bool = False
    """Its board and controls follow a change, and may take the place of the last ones."""


class Reply(Record, frozen=True, kw_only=True):
    status: Status = "ok"
    code: Code | None = None
    posts: tuple[Post, ...] = ()
    """At most one is public."""
    data: dict[str, Any] = {}
    """For programs: the JSON mode's `actions`, `cells`, `attacks`, `dice` and `state`."""
    repeat: bool = False
    """Its message came before. The first answer was delivered, or waits in the outbox."""
    partly_done: bool = False
    """It is a refusal, but what came before the refused part stands."""


IGNORED = Reply(status="ignored")
