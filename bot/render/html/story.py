"""A battle's log as a story: who spoke, what happened, and where a board belongs.

It reads only what the channel was told, and the channel's view.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from bot import budget
from bot.access.secrecy import channel_view
from bot.model.session import Session
from bot.model.store import Entry
from bot.present.announcing import awaited_line, turn_mark
from bot.present.overlays import with_aftermath
from bot.present.units import turn_heading
from bot.scene import Overlay, Scene
from engine.events import Event
from engine.unit import Unit, UnitId
from engine.views import View, public_events

Part = Literal["prologue", "exploring", "round", "ending"]

_TIME_SHARE = 0.45
_MOST_CHARACTERS = 800_000
"""Of text. Escaped, and with its markup, this still leaves room for boards."""
_LINE_CHARACTERS = 15
_BARE_ORDER_BYTES = 16
_HINTS = ("explore.begun", "npc.auto_on")
_DIE = "🎲"
_STYLES = {"▶": "deed", _DIE: "roll", "💥": "harm", "☠": "harm", "🏁": "ending", "🏆": "ending"}
"""By the sign with which the locale files begin such a line."""
_QUOTED = re.compile(r'「[^」]+」|『[^』]+』|“[^”]+”|"[^"]+"')
_MENTION = re.compile(r"@([0-9]{15,20})")
_COMMAND_SIGNS = tuple("!！/／:：")


class Line(NamedTuple):
    text: str
    style: str = ""


class Block(NamedTuple):
    kind: Literal["speech", "narration", "play"]
    lines: list[Line]
    speaker: str = ""
    unit: Unit | None = None
    """The speaker's."""


@dataclass
class Passage:
    """One message and its answer."""

    blocks: list[Block]
    scene: Scene | None = None


@dataclass
class Chapter:
    kind: Part
    round: int = 0
    passages: list[Passage] = field(default_factory=list)


class Story(NamedTuple):
    chapters: list[Chapter]
    cast: dict[UnitId, Unit]
    """Everyone who was seen in play, as they were last seen."""
    whole: bool

    @property
    def scenes(self) -> list[Scene]:
        return [p.scene for chapter in self.chapters for p in chapter.passages if p.scene]


class _Told(NamedTuple):
    entry: Entry
    session: Session
    view: View


def story_of(steps: Sequence[tuple[Entry, Session]], prefix: str) -> Story:
    told = _latest(steps)
    chapters: list[Chapter] = []
    cast: dict[UnitId, Unit] = {}
    camera = _Camera()
    for before, now, after in zip([None, *told], told, [*told[1:], None], strict=False):
        if now.view.in_play:
            cast |= now.view.by_id
        passage = Passage(list(_blocks(before, now, prefix)), camera.shot(before, now, after))
        if passage.blocks or passage.scene:
            chapter = _chapter(before, now)
            if not chapters or (chapters[-1].kind, chapters[-1].round) != chapter:
                chapters.append(Chapter(*chapter))
            chapters[-1].passages.append(passage)
    return Story(chapters, cast, len(told) == len(steps))


def _latest(steps: Sequence[tuple[Entry, Session]]) -> list[_Told]:
    """As many as there is room and time for."""
    told, length, time = [], 0, budget.current()
    for entry, session in reversed(steps):
        told.append(_Told(entry, session, channel_view(session.battle)))
        length += len(entry.said) + len(entry.text)
        length += _LINE_CHARACTERS * (entry.said.count("\n") + entry.text.count("\n") + 2)
        if length > _MOST_CHARACTERS or time.spent > time.limit * _TIME_SHARE:
            break
    return told[::-1]


def _chapter(before: _Told | None, now: _Told) -> tuple[Part, int]:
    """The deed that ends a round belongs to that round."""
    if now.session.finished:
        return "ending", 0
    if now.view.started:
        return "round", (before if before and before.view.started else now).view.round
    return "exploring" if now.view.exploring else "prologue", 0


class _Camera:
    """A board at the end of each turn, and after each move while exploring, if it looks new."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._shown: object = None

    def shot(self, before: _Told | None, now: _Told, after: _Told | None) -> Scene | None:
        view = now.view
        if not view.in_play:
            return None
        self._events += public_events(now.entry.events)
        goes_on = before and after and turn_mark(before.view) == turn_mark(view)
        if goes_on and after and view.started and after.view.started and not after.session.finished:
            return None
        if view.defence and after:
            return None
        places = [(u.id, u.at, u.altitude, u.hp, u.statuses) for u in view.units]
        looks, events = (places, view.board, view.fog), self._events
        self._events = []
        if looks == self._shown:
            return None
        self._shown = looks
        return now.session.scene(view, with_aftermath(Overlay(), view, events))


def _blocks(before: _Told | None, now: _Told, prefix: str) -> Iterator[Block]:
    entry, session = now.entry, now.session
    if speech := _speech(now, prefix):
        name = session.names.get(entry.user, "")
        yield Block("speech", [Line(speech)], name, _speakers_unit(before or now, entry.user))
    for narrated, lines in groupby(
        _lines(before, now, prefix), lambda line: line.style == "narration"
    ):
        yield Block("narration" if narrated else "play", list(lines))


def _lines(before: _Told | None, now: _Told, prefix: str) -> Iterator[Line]:
    """Setting up, and the table's settings, are no part of the story."""
    entry = now.entry
    changed = before is None or before.view != now.view or public_events(entry.events)
    eventful = (now.view.in_play and changed) or now.session.finished
    narrated, prompts = entry.narration.splitlines(), _prompts(now, prefix)
    for text in entry.text.splitlines():
        if narrated and text == narrated[0]:
            yield Line(narrated.pop(0), "narration")
        elif text.startswith(_DIE) or (eventful and text and text not in prompts):
            yield Line(text, _STYLES.get(text[0], ""))


def _prompts(now: _Told, prefix: str) -> list[str]:
    """The lines that said who was awaited, and what to type next."""
    view, words = now.view, now.session.words
    heading = turn_heading(view, view.current, words) if view.current else ""
    hints = (words(key, prefix=sign) for key in _HINTS for sign in (prefix, "/"))
    return "\n".join((heading, awaited_line(view, words), *hints)).splitlines()


def _speech(now: _Told, prefix: str) -> str:
    """A GM's orders may name what players cannot see, so only their quoted speech is kept."""
    said, session = now.entry.said.strip(), now.session
    said = _MENTION.sub(lambda user: "@" + session.names.get(user[1], "…"), said)
    is_gm, is_command = now.entry.user in session.gms, said.startswith((prefix, *_COMMAND_SIGNS))
    if not (is_gm or is_command):
        # The answer repeats an order, so one of a word or two would only be clutter.
        ordered = public_events(now.entry.events) and not _QUOTED.search(said)
        return "" if ordered and len(said.encode()) <= _BARE_ORDER_BYTES else said
    if is_command and (is_gm or not public_events(now.entry.events)):
        return ""
    names = {unit.name for unit in now.view.units}
    return " ".join(quote for quote in _QUOTED.findall(said) if quote[1:-1] not in names)


def _speakers_unit(told: _Told, user: str) -> Unit | None:
    view = told.view
    own = [unit for unit in view.units if unit.player == user]
    if len(own) == 1:
        return own[0]
    current = view.current
    runs_it = current and (current.player == user or (not current.player and not own))
    return current if runs_it and not view.defence else None
