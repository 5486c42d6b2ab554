"""A battle's record: its recent events, the whole of it as text, an animation and a page."""

import re
from itertools import pairwise

from bot.access.authority import gm_only
from bot.commands import completion
from bot.commands.look.history import numbered_battle
from bot.commands.registry import Param, command
from bot.language.accounting import unused
from bot.language.keywords import keyword, take_keywords, whole_number
from bot.model import shows
from bot.model.call import Call
from bot.model.messages import File, Progress
from bot.model.outcome import Outcome, said
from bot.model.session import Session
from bot.referee import history
from bot.scene import Overlay, Scene
from engine.board.cell import Cell
from engine.events import Moved
from engine.planning import check_started
from engine.views import View, public_events

_RECENT, _MOST_RECENT = 5, 50
_MOMENTS = 600
"""A longer battle's replay shows its last part."""
_UPLOAD_BYTES = 8 * 2**20
_PAGE_BYTES = 10_000_000
"""Discord takes 10 MiB, with the rest of the message."""
_REPLAY_KINDS = completion.worded("keyword.shown.as_page", "keyword.shown.as_animation")
_LOG_KINDS = completion.worded("keyword.shown.export", "keyword.shown.gm")
_BATTLE = Param("battle", required=False)
_FIGURES = re.compile(r"\d+|[^\d\s]+")
_BEFORE_FIGURE = re.compile(r"(?<=[^\W\d])(?=\d)")

Paths = dict[tuple[Cell, Cell], tuple[Cell, ...]]


@command(
    "log",
    "anyone",
    _BATTLE,
    Param("log_kind", required=False, complete=_LOG_KINDS),
    Param("last", required=False, lead="last"),
)
async def log(call: Call) -> Outcome:
    """A battle named by its number comes with its file, unless a count of entries is asked for."""
    flags, rest = take_keywords(call.args, "export", "all", "gm")
    number, count = _number_and_count(rest)
    session = await numbered_battle(call, number)
    secrets = "gm" in flags
    if secrets and call.user not in session.gms:
        raise gm_only(session)
    if not flags:
        recent = await call.archive.log(session.id, count or _RECENT)
        text = "\n\n".join(entry.text for entry in recent)
        if count or not number:
            return said(text)
        parts = [session.words("history.heading", title=_title(session)), text]
    else:
        parts = [session.words("record.log")]
    entries = await call.archive.log(session.id)
    if count:
        entries = [e for e in entries if e.said or e.text or (secrets and e.secret)][-count:]
    file = shows.Transcript(session, entries, secrets)
    return said(*parts, file, to="sender" if secrets else "table")


def _title(session: Session) -> str:
    """A record, and the line that comes with it, are in its own battle's language."""
    return session.battle.title or session.words("open.untitled")


def _number_and_count(text: str) -> tuple[str, int | None]:
    """`2 last 10`, `直近10` and `10件` all give a count. The rest should number a battle."""
    words = _FIGURES.findall(text)
    for at, word in enumerate(words):
        if keyword(word, "last") and at + 1 < len(words):
            end = at + 2 + any(keyword(unit, "entries") for unit in words[at + 2 : at + 3])
            return " ".join(words[:at] + words[end:]), whole_number(words[at + 1], 1, _MOST_RECENT)
        if keyword(word, "entries") and at:
            rest = words[: at - 1] + words[at + 1 :]
            return " ".join(rest), whole_number(words[at - 1], 1, _MOST_RECENT)
    return text, None


@command("replay", "anyone", Param("replay_kind", required=False, complete=_REPLAY_KINDS), _BATTLE)
async def replay(call: Call) -> Outcome:
    kinds, number = take_keywords(_BEFORE_FIGURE.sub(" ", call.args), "as_page", "as_animation")
    if len(kinds) > 1:
        raise unused(call.args)
    session = await numbered_battle(call, number)
    check_started(session.battle)
    if "as_page" in kinds:
        return Outcome(later=lambda progress: _page(call, session))

    async def animated(progress: Progress) -> Outcome:
        from bot.render.replay import animate  # The renderer is loaded on first use.

        scenes = await _scenes(call, session)
        digests = set().union(*(scene.battle.pictures for scene in scenes))
        images = await call.archive.images(call.message.server, digests)
        picture = animate(scenes, images, _UPLOAD_BYTES)
        file = File(name=picture.name, data=picture.data)
        return said(picture.alt, file)

    return Outcome(later=animated)


async def _page(call: Call, session: Session) -> Outcome:
    from bot.render.html.page import page_of
    from bot.render.html.story import story_of

    past = await history.standing(call.archive, session)
    story = story_of(past.steps, call.typed_prefix)
    story = story._replace(whole=story.whole and past.whole)
    digests = set().union(*(scene.battle.pictures for scene in story.scenes))
    images = await call.archive.images(call.message.server, digests)
    page = page_of(story, session, past.began, images, _PAGE_BYTES)
    words = session.words
    return said(
        words("replay.ready", title=_title(session)),
        "" if story.whole else words("replay.cut"),
        words("replay.thinned") if page.thinned else "",
        File(name="replay.html", data=page.data),
    )


async def _scenes(call: Call, session: Session) -> list[Scene]:
    """The public views along the undo chain, which leaves out whatever was undone."""
    views, past = [history.moment(session)], session
    while past.undo is not None and len(views) < _MOMENTS:
        past = await call.archive.revision(session.id, past.undo)
        if not past.battle.in_play or past.battle.board.grid is not session.battle.board.grid:
            break
        if (view := history.moment(past)) != views[-1]:
            views.append(view)
    views.reverse()
    events = (event for entry in await call.archive.log(session.id) for event in entry.events)
    moves = (event.path for event in public_events(events) if isinstance(event, Moved))
    paths = {(path[0], path[-1]): path for path in moves}
    overlays = [Overlay(), *(_change(before, after, paths) for before, after in pairwise(views))]
    return [session.scene(view, overlay) for view, overlay in zip(views, overlays, strict=True)]


def _change(before: View, after: View, paths: Paths) -> Overlay:
    pairs = [(before.by_id[unit.id], unit) for unit in after.units if unit.id in before.by_id]
    moved = (paths.get((old.at, new.at)) for old, new in pairs if old.at != new.at)
    hurt = ((new.id, old.hp - new.hp) for old, new in pairs if not (old.veiled or new.veiled))
    return Overlay(path=next(filter(None, moved), ()), damage=tuple(h for h in hurt if h[1]))
