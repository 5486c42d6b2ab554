"""The one place where an outcome becomes a reply."""

from dataclasses import replace as changed
from typing import Any

from msgspec.structs import replace

from bot.access import secrecy
from bot.model.call import Call, Result
from bot.model.messages import Post, Progress, Reply, UserId
from bot.model.outcome import Outcome, Telling
from bot.model.session import Session

# Importing these registers how each part is put on a page.
from bot.present import (  # noqa: F401
    areas,
    asking,
    explaining,
    goal_menus,
    looking,
    menus,
    ranges,
    records,
    sheets,
)
from bot.present.changes import with_change
from bot.present.page import Page, lines_of, page_for, working
from bot.present.posts import joined, post_for
from engine.areas import caught
from engine.board.cell import parse_cell
from engine.events import Swept
from engine.views import public_events


def present(call: Call, outcome: Outcome) -> Result:
    result, session = _answered(call, outcome), outcome.session or call.open_session
    if outcome.change is not None:
        result = with_change(call, outcome, outcome.change, result)
    elif session and outcome.why and (why := working(call, session, outcome.why)):
        result = changed(result, session=session.changed(why=why))
    result = _remembering_area(result, outcome, result.session or session)
    if outcome.pings:
        posts = (p if p.to else replace(p, pings=outcome.pings) for p in result.reply.posts)
        result = result.replying(posts=tuple(posts))
    if (work := outcome.later) is None:
        return result

    async def later(progress: Progress) -> Reply:
        return _answered(call, await work(progress)).reply

    return changed(result, later=later)


def _remembering_area(result: Result, outcome: Outcome, session: Session | None) -> Result:
    """Who was in the last area shown or struck, hidden or not, for the GM's `damage area`."""
    events = public_events(outcome.change.events) if outcome.change else ()
    if swept := [event for event in events if isinstance(event, Swept)]:
        result = result.replying(data=result.reply.data | {"area": list(map(str, swept[-1].cells))})
    if session is None or (names := result.reply.data.get("area")) is None:
        return result
    inside = caught(session.battle, filter(None, map(parse_cell, names)))
    return changed(result, session=session.changed(caught=tuple(unit.id for unit in inside)))


def _answered(call: Call, outcome: Outcome) -> Result:
    """All but the change. Each reader gets one post, and the channel's comes first."""
    latest = outcome.session or call.open_session
    posts: dict[UserId | None, Post] = {}
    data: dict[str, Any] = {}
    log: list[str] = []
    secret_log: list[str] = []
    for telling in outcome.told:
        session = telling.as_of or latest
        readers = secrecy.readers(session, call.user, telling)
        heard = [(reader, telling) for reader in readers]
        if telling.cover and None not in readers:
            heard.insert(0, (None, Telling((telling.cover,))))
        for reader, told in heard:
            page = page_for(call, session, reader, told)
            text = page.text(told.parts)
            data |= page.data
            if telling.as_of:
                page.scene, page.controls = None, []
            if text or page.files or page.scene or page.controls:
                posts[reader] = joined(posts.get(reader), _post(page, text))
            if telling.logged and session and reader in (None, readers[0]):
                (secret_log if reader else log).append(text)
    ordered = tuple(sorted(posts.values(), key=lambda post: post.to is not None))
    return Result(
        Reply(status=outcome.status, code=outcome.code, posts=ordered, data=data),
        outcome.session,
        said=outcome.speech,
        narration=outcome.narration,
        log=lines_of(*log),
        secret_log=lines_of(*secret_log),
        writes=outcome.writes,
    )


def _post(page: Page, text: str) -> Post:
    files, session = tuple(page.files), page.open_session
    if session is None or not (page.scene or page.controls):
        post = Post(text=text, to=page.reader, controls=tuple(page.controls))
    else:
        scene, secret = page.scene, page.audience.secret
        post = post_for(
            session, text, to=page.reader, scene=scene, offers=page.controls, secret=secret
        )
    stamp = post.stamp if page.stamp is None else page.stamp
    return replace(post, files=files, stamp=stamp, text_board=post.text_board or page.as_text)
