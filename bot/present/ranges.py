"""Where a unit can go: on foot or by a jump, from where it stands or after waypoints."""

from bot.model import shows
from bot.present import controls
from bot.present.overlays import prospects_overlay, zone_overlay
from bot.present.page import Page, put
from bot.scene import Overlay
from engine.board.cell import Cell, in_order
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.onward import Onward, onward
from engine.prospects import Prospects


@put.register
def _range(part: shows.Range, page: Page) -> str:
    view, unit = page.view, page.view.by_id[part.unit]
    if part.via or part.jump:
        return _onward(part, onward(view, unit, part.via, jump=part.jump), page)
    prospects = Prospects(view, unit)
    walk, cells = prospects.reach("walk"), speed(view, prospects.unit)
    stops = walk.stops if walk else {}
    page.draw(prospects_overlay(prospects, zones=page.session.settings.zones))
    page.data["cells"] = _in_cells(stops)
    if view.exploring and stops:
        return page.words("explore.range", unit=unit)
    if cells is None:
        return page.words("look.no_limit", unit=unit)
    if stops and unit.mode == "walk" and not view.rules.flies_by_altitude:
        jump = controls.button(page.words("range.control.jump"), f"range {unit.name} jump")
        page.controls += controls.fitting([jump])
    return page.words("look.range", unit=unit, move=cells, count=len(stops))


def _onward(part: shows.Range, found: Onward, page: Page) -> str:
    view, unit, words = page.view, page.view.by_id[part.unit], page.words
    zones = zone_overlay(view, unit).zones if page.session.settings.zones else ()
    walk, path = tuple(in_order(found.stops)), found.route.path if found.route else ()
    page.draw(Overlay(focus=unit.id, walk=walk, provoking=found.provoking, path=path, zones=zones))
    page.data["cells"] = _in_cells(found.stops)
    way = words("range.way.jump" if part.jump else "range.way.walk")
    if found.route is None:
        return words("range.here", unit=unit, way=way, count=len(walk))
    cost = words.length(found.route.cost / STEP)
    return words("range.via", unit=unit, way=way, cells=part.via, cost=cost, count=len(walk))


def _in_cells(stops: dict[Cell, int]) -> dict[str, float]:
    return {str(c): cost / STEP if cost % STEP else cost // STEP for c, cost in stops.items()}
