"""A battle's record: its recent events, the whole of it as text, and an animation."""

import asyncio
from datetime import UTC, datetime
from itertools import pairwise

from bot.archive import Entry
from bot.commands import completion
from bot.commands.audience import channel_view, display_names, gm_only
from bot.commands.call import CLOCK, Call, Outcome
from bot.commands.keywords import take_keywords, whole_number
from bot.commands.posts import lines_of, said, scene_of, shown
from bot.commands.registry import Param, command
from bot.commands.rulebook import options_in_force
from bot.messages import File, Post, Progress, Reply
from bot.scene import Overlay, Scene
from bot.session import Session
from bot.wording.words import Words
from engine.battle import Battle
from engine.board.cell import Cell
from engine.events import Moved
from engine.planning import check_started
from engine.refusal import Refusal

_RECENT, _MOST_RECENT = 5, 50
_MOMENTS = 600
"""A longer battle's replay shows its last part."""
_UPLOAD_BYTES = 8 * 2**20
_LOG_KINDS = completion.worded("keyword.shown.export", "keyword.shown.gm")

Paths = dict[tuple[Cell, Cell], tuple[Cell, ...]]


async def _newest(call: Call) -> Session:
    """The record can still be had after `finish`."""
    session = await call.archive.latest(call.message.channel)
    if session is None:
        raise Refusal("no_battle", "no_battle", prefix=call.prefix)
    return session


@command("log", "anyone", Param("log_kind", required=False, complete=_LOG_KINDS))
async def log(call: Call) -> Outcome:
    session = await _newest(call)
    flags, count = take_keywords(call.args, "export", "all", "gm")
    if "gm" in flags and call.user not in session.gms:
        raise gm_only(session)
    if not flags:
        last = whole_number(count, 1, _MOST_RECENT) if count else _RECENT
        return said("\n\n".join(entry.text for entry in await call.archive.log(session.id, last)))
    entries, secrets = await call.archive.log(session.id), "gm" in flags
    text = await asyncio.to_thread(_transcript, session, entries, secrets)
    # The BOM lets a phone or Notepad tell that it is UTF-8.
    file = File(name="gunbai-log.txt", data=text.encode("utf-8-sig", errors="replace"))
    return shown(
        Post(text=call.words("record.log"), to=call.user if secrets else None, files=(file,))
    )


def _transcript(session: Session, entries: list[Entry], secrets: bool) -> str:
    words, battle = session.words, session.battle
    heading = lines_of(
        battle.title or words("open.untitled"), *options_in_force(battle.rules, words)
    )
    parts = (_entry(session, entry, secrets, words) for entry in entries)
    return "\n\n".join(filter(None, (heading, *parts))) + "\n"


def _entry(session: Session, entry: Entry, secrets: bool, words: Words) -> str:
    secret = words("record.secret", text=entry.secret) if secrets and entry.secret else ""
    if not (entry.said or entry.text or secret):
        return ""
    time = datetime.fromtimestamp(entry.time, UTC).strftime("%Y-%m-%d %H:%M UTC")
    who = "" if entry.user == CLOCK else display_names(session, [entry.user])[0]
    speech = (f"> {line}" for line in entry.said.splitlines())
    return lines_of(f"[{time}] {who}".strip(), *speech, entry.text, secret)


@command("replay", "anyone")
async def replay(call: Call) -> Outcome:
    session = await _newest(call)
    check_started(session.battle)

    async def animated(progress: Progress) -> Reply:
        from bot.render.replay import animate  # The renderer is loaded on first use.

        scenes = await _scenes(call, session)
        digests = set().union(*(scene.battle.pictures for scene in scenes))
        images = await call.archive.images(call.message.server, digests)
        picture = await asyncio.to_thread(animate, scenes, images, _UPLOAD_BYTES)
        file = File(name=picture.name, data=picture.data)
        return Reply(posts=(Post(text=picture.alt, files=(file,)),))

    return Outcome(Reply(), later=animated)


async def _scenes(call: Call, session: Session) -> list[Scene]:
    """The public views along the undo chain, which leaves out whatever was undone."""
    views, past = [_moment(session)], session
    while past.undo is not None and len(views) < _MOMENTS:
        past = await call.archive.revision(session.id, past.undo)
        if not past.battle.started or past.battle.board.grid is not session.battle.board.grid:
            break
        if (view := _moment(past)) != views[-1]:
            views.append(view)
    views.reverse()
    events = (event for entry in await call.archive.log(session.id) for event in entry.events)
    moves = (event.path for event in events if isinstance(event, Moved) and not event.secret)
    paths = {(path[0], path[-1]): path for path in moves}
    overlays = [Overlay(), *(_change(before, after, paths) for before, after in pairwise(views))]
    return [scene_of(session, view, overlay) for view, overlay in zip(views, overlays, strict=True)]


def _moment(session: Session) -> Battle:
    return channel_view(session.battle).changed(next_id=0)


def _change(before: Battle, after: Battle, paths: Paths) -> Overlay:
    pairs = [(before.by_id[unit.id], unit) for unit in after.units if unit.id in before.by_id]
    moved = (paths.get((old.at, new.at)) for old, new in pairs if old.at != new.at)
    hurt = ((new.id, old.hp - new.hp) for old, new in pairs if not (old.veiled or new.veiled))
    return Overlay(path=next(filter(None, moved), ()), damage=tuple(h for h in hurt if h[1]))
