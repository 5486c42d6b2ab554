"""Questions about the battle, which anyone may ask."""

from msgspec.structs import replace

from bot.access.audience import channel_view, named_unit, usual_unit, view_of
from bot.commands import completion
from bot.commands.completion import ANY_UNIT
from bot.commands.registry import Param, command
from bot.language.accounting import unused
from bot.language.keywords import take_keywords
from bot.language.places import read_cell
from bot.language.reader import read
from bot.language.reading import Ambiguity, Declaration, Inquiry, Unreadable
from bot.model.call import Call, Outcome
from bot.present import controls
from bot.present.actions import worded_all
from bot.present.announcing import awaited_line
from bot.present.explaining import preview
from bot.present.overlays import Prospects, targets_overlay, zone_overlay
from bot.present.posts import (
    lines_of,
    post_for,
    refused,
    said,
    scene_of,
    secret_post,
    shown,
    table_post,
    view_about,
)
from bot.present.units import order_lines, sheet_lines, turn_heading, unit_line
from bot.words import Words
from engine.guidance import Opening, openings_after_walk
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.refusal import Refusal
from engine.setup import off_board
from engine.views import actor_view

_BOARD_VIEWS = completion.worded("keyword.shown.all", "keyword.shown.gm", "keyword.shown.text")
_PLACES_LISTED = 8


@command("board", "anyone", Param("view", required=False, complete=_BOARD_VIEWS))
async def board(call: Call) -> Outcome:
    flags, rest = take_keywords(call.args, "all", "gm", "text")
    if rest and "all" in flags:
        raise unused(rest)
    session, view = call.session, channel_view(call.battle)
    around, private = read_cell(rest) if rest else None, "gm" in flags
    if rest and around is None:
        unit = named_unit(call, rest)
        around, private = unit.at, private or unit.hidden
    if around and around not in view.board:
        raise off_board(call.battle, around)
    crop = {"whole": "all" in flags, "around": around}
    if private:
        post = secret_post(session, call.user, call.words("look.private"), **crop)
    elif view.current and not view.defence:
        post = table_post(session, turn_heading(view, view.current, call.words), **crop)
    else:
        text = awaited_line(view, call.words) or view.title or call.words("look.board")
        post = table_post(session, text, **crop)
    return shown(replace(post, text_board=post.text_board or "text" in flags))


@command("range", "anyone", ANY_UNIT)
async def move_range(call: Call) -> Outcome:
    unit, words = named_unit(call, call.args), call.words
    view, to = view_about(call, unit)
    prospects = Prospects(view, view.by_id[unit.id])
    walk, cells = prospects.reach("walk"), speed(view, prospects.unit)
    stops = walk.stops if walk else {}
    if cells is None:
        text = words("look.no_limit", unit=unit)
    else:
        text = words("look.range", unit=unit, move=cells, count=len(stops))
    scene = scene_of(call.session, view, prospects.overlay())
    costs = {str(c): cost / STEP if cost % STEP else cost // STEP for c, cost in stops.items()}
    return shown(post_for(call.session, text, to=to, scene=scene), cells=costs)


@command("zones", "anyone", ANY_UNIT)
async def zones(call: Call) -> Outcome:
    unit = named_unit(call, call.args)
    view, to = view_about(call, unit)
    overlay = zone_overlay(view, view.by_id[unit.id])
    text = call.words("look.zones" if overlay.zones else "look.no_zones", unit=unit)
    return shown(post_for(call.session, text, to=to, scene=scene_of(call.session, view, overlay)))


@command("targets", "anyone", ANY_UNIT)
async def targets(call: Call) -> Outcome:
    unit, words = named_unit(call, call.args), call.words
    seen, to = view_about(call, unit)
    view = actor_view(call.battle, unit)
    prospects = Prospects(view, view.by_id[unit.id])
    found = _all_openings(prospects)
    lines = [_target_line(openings, prospects, words) for openings in found]
    heading = words("look.targets" if lines else "look.no_targets", unit=unit)
    scene = scene_of(call.session, seen, targets_overlay(view, view.by_id[unit.id]))
    openings = [opening for each in found for opening in each]
    paused = call.session.paused
    current = view.current is not None and view.current.id == unit.id and not view.defence
    offers = controls.attack_menu(openings, view, words) if current and not paused else []
    text = lines_of(heading, *lines)
    return shown(
        post_for(call.session, text, to=to, scene=scene, offers=offers, secret=unit.hidden)
    )


def _all_openings(prospects: Prospects) -> list[list[Opening]]:
    """For each target, the attacks from here, then those after a walk."""
    view, unit, walk = prospects.view, prospects.unit, prospects.reach("walk")
    found = []
    for target in dict.fromkeys(opening.target.id for opening in prospects.openings):
        here = [o for o in prospects.openings if o.target.id == target and len(o.actions) == 1]
        walked = (
            openings_after_walk(view, unit, view.by_id[target], walk, _PLACES_LISTED)
            if walk
            else []
        )
        found.append([*here, *walked])
    return found


def _target_line(openings: list[Opening], prospects: Prospects, words: Words) -> str:
    ways = []
    for opening in openings:
        strike, route = opening.plan.strikes[0], opening.plan.steps[0].route
        weapon = strike.weapon.name or words(f"deed.{opening.plan.steps[-1].deed}")
        place = words("look.from", cell=route.path[-1]) if route else words("look.from_here")
        notes = [weapon, *([words("arc.rear")] if strike.arc == "rear" else [])]
        notes += [] if strike.chance is None else [f"{strike.chance}%"]
        notes += [words("look.provokes")] if opening.plan.provoked else []
        ways.append(words("look.way", place=place, notes=" ".join(notes)))
    return words("look.target", unit=openings[0].target, ways=ways)


@command("try", "anyone", Param("declaration"))
async def try_out(call: Call) -> Outcome:
    actor = call.battle.by_id[usual_unit(call).id]
    view = actor_view(call.battle, actor)
    reading = read(call.args, view, actor, commanded=True)
    if isinstance(reading, Declaration | Inquiry):
        return preview(call, actor, reading.actions)
    if isinstance(reading, Ambiguity):
        options = (worded_all(option, view, call.words) for option in reading.options)
        text = lines_of(call.words(f"ambiguity.{reading.about}"), *options)
        return said(text, to=call.user if actor.hidden else None)
    unread = Refusal("not_understood", "try_what", prefix=call.prefix)
    refusal = reading.refusal if isinstance(reading, Unreadable) else unread
    return refused(call, refusal, privately=actor.hidden)


@command("why", "anyone")
async def why(call: Call) -> Outcome:
    return said(call.session.why or call.words("why.nothing"))


@command("order", "anyone")
async def turn_order(call: Call) -> Outcome:
    session, words = call.session, call.words
    view, own = channel_view(call.battle), view_of(session, call.user)
    heading = words("order.heading", round=view.round) if view.started else words("order.unstarted")
    outcome = said(lines_of(heading, *order_lines(view, session.names, words)))
    if len(own.units) == len(view.units):
        return outcome
    secret = said(lines_of(heading, *order_lines(own, session.names, words)), to=call.user)
    return outcome.replying(posts=outcome.reply.posts + secret.reply.posts)


@command("status", "anyone", ANY_UNIT)
async def status(call: Call) -> Outcome:
    words, view = call.words, channel_view(call.battle)
    if not call.args and (call.is_gm or all(unit.player != call.user for unit in view.units)):
        lines = [words("turn.goes_on", unit=u, state=unit_line(u, view, words)) for u in view.units]
        return said(lines_of(*lines) or words("look.nobody"))
    unit = named_unit(call, call.args)
    if unit.hidden or (view.by_id[unit.id].veiled and not unit.veiled):
        own = view_of(call.session, call.user)
        return said(lines_of(*sheet_lines(unit, own, words)), to=call.user)
    return said(lines_of(*sheet_lines(view.by_id[unit.id], view, words)))
