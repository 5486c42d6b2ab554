"""The board, and the answers to questions about it."""

from bot.model import shows
from bot.present import controls
from bot.present.announcing import awaited_line
from bot.present.goals import winners_line
from bot.present.overlays import targets_overlay, zone_overlay
from bot.present.page import Page, lines_of, put
from bot.present.posts import secret_post, table_post
from bot.present.units import order_lines, turn_heading
from bot.words import Words
from engine.guidance import Opening, openings_after_walk
from engine.prospects import Prospects
from engine.views import actor_view

_PLACES_LISTED = 8


@put.register
def _table(part: shows.Table, page: Page) -> str:
    crop = {"whole": part.whole, "around": part.around}
    session, reader = page.session, page.reader
    post = secret_post(session, reader, "", **crop) if reader else table_post(session, "", **crop)
    page.scene, page.stamp, page.as_text = post.scene, post.stamp, part.as_text
    page.controls += post.controls
    return ""


@put.register
def _picture(part: shows.Picture, page: Page) -> str:
    page.draw(part.overlay)
    return ""


@put.register
def _heading(part: shows.Heading, page: Page) -> str:
    view, words = page.view, page.words
    if view.current and not view.defence:
        return turn_heading(view, view.current, words)
    return awaited_line(view, words) or view.title or words("look.board")


@put.register
def _awaited(part: shows.Awaited, page: Page) -> str:
    return awaited_line(page.view, page.words)


@put.register
def _winners(part: shows.Winners, page: Page) -> str:
    return winners_line(page.session.battle, page.view, page.words)


@put.register
def _order(part: shows.Order, page: Page) -> str:
    return lines_of(*order_lines(page.view, page.session.names, page.words))


@put.register
def _zones(part: shows.Zones, page: Page) -> str:
    unit = page.view.by_id[part.unit]
    page.draw(overlay := zone_overlay(page.view, unit))
    return page.words("look.zones" if overlay.zones else "look.no_zones", unit=unit)


@put.register
def _targets(part: shows.Targets, page: Page) -> str:
    view, words = actor_view(page.session.battle, part.unit), page.words
    unit = view.by_id[part.unit.id]
    prospects = Prospects(view, unit)
    found = _all_openings(prospects)
    lines = [_target_line(openings, prospects, words) for openings in found]
    lines += [
        words("area.listed", label=controls.opening_label(opening, view, words))
        for opening in prospects.sweeps
    ]
    found.insert(0, prospects.sweeps)
    page.draw(targets_overlay(view, unit))
    current = view.current is not None and view.current.id == unit.id and not view.defence
    if current and not page.session.paused:
        page.controls += controls.attack_menu([o for each in found for o in each], view, words)
    return lines_of(words("look.targets" if lines else "look.no_targets", unit=unit), *lines)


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
