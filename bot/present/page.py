"""A post in the making, and how a part of an outcome is put on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, singledispatch
from typing import Any

from bot.access import secrecy
from bot.access.secrecy import Audience
from bot.model.call import Call
from bot.model.messages import Control, File, UserId
from bot.model.outcome import Note, Part, Telling
from bot.model.session import Session
from bot.model.shows import Show
from bot.scene import Overlay, Scene
from bot.words import Words
from engine.refusal import Refusal
from engine.views import View


def lines_of(*lines: str) -> str:
    return "\n".join(filter(None, lines))


@dataclass
class Page:
    call: Call
    open_session: Session | None
    reader: UserId | None
    find_audience: Callable[[], Audience]
    """Most lines need no view, and one takes time to make."""
    scene: Scene | None = None
    as_text: bool = False
    controls: list[Control] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    stamp: str | None = None
    """In place of the one that its audience would give."""
    data: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def audience(self) -> Audience:
        return self.find_audience()

    @property
    def view(self) -> View:
        return self.audience.view

    @property
    def session(self) -> Session:
        return self.open_session or self.call.session

    @property
    def words(self) -> Words:
        return self.open_session.words if self.open_session else self.call.words

    def draw(self, overlay: Overlay) -> None:
        self.scene = self.session.scene(self.view, overlay)

    def text(self, parts: Iterable[Part]) -> str:
        return lines_of(*(put(part, self) for part in parts))


@singledispatch
def put(part: object, page: Page) -> str:
    """Gives the part's text, and adds its board, controls or files to the page."""
    raise NotImplementedError(type(part))


@put.register
def _text(part: str, page: Page) -> str:
    return part


@put.register
def _note(part: Note, page: Page) -> str:
    return page.words(part.key, **{name: _fact(fact, page) for name, fact in part.facts.items()})


@put.register
def _refusal(part: Refusal, page: Page) -> str:
    shown = {name: put(fact, page) for name, fact in part.facts.items() if isinstance(fact, Show)}
    worded = Refusal(part.code, part.reason, **part.facts | shown) if shown else part
    return page.words.refusal(worded)


@put.register
def _file(part: File, page: Page) -> str:
    page.files.append(part)
    return ""


def _fact(fact: object, page: Page) -> object:
    if isinstance(fact, Note | Show):
        return put(fact, page)
    return [_fact(each, page) for each in fact] if isinstance(fact, list) else fact


def page_for(call: Call, session: Session | None, reader: UserId | None, telling: Telling) -> Page:
    return Page(
        call, session, reader, lambda: secrecy.audience_of(session or call.session, reader, telling)
    )


def working(call: Call, session: Session, why: Telling) -> str:
    """Anyone can ask for it, so it is empty unless the channel may hear it."""
    public = secrecy.readers(session, call.user, why) == [None]
    return page_for(call, session, None, why).text(why.parts) if public else ""
