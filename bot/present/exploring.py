"""The controls of a table that explores. Each user's own menu names the unit that it moves."""

from collections.abc import Iterator
from math import dist

from bot.model import shows
from bot.model.messages import Button, Control, Field, Form
from bot.present.actions import typed
from bot.present.controls import MENU_OPTIONS, button, menu
from bot.present.page import Page, put
from bot.words import Words
from engine import fog
from engine.actions import Action, Door, Move
from engine.acts.interacting import doors_near
from engine.board.cell import Cell, in_order
from engine.marching import marchers
from engine.movement.reach import Reach
from engine.systems.registry import system_of
from engine.turns.exploring import free_reach
from engine.unit import Unit
from engine.views import View, actor_view, public_view

_NEAREST = 2 * MENU_OPTIONS
_SLACK = 1e-6
_DOORS_SOUGHT = 400
"""Doors are looked for beside this many of the nearest cells."""


def exploring_controls(view: View, words: Words) -> list[Control]:
    side = fog.party(view)
    free = [button(unit.name, f"claim {unit.name}") for unit in side if not unit.player]
    offers = menu(words("control.claim"), free)
    if view.units:
        offers.append(button(words("explore.control.move"), "menu", primary=True))
    if len(marchers(view)) > 1:
        offers.append(button(words("explore.control.party"), "menu party"))
    if system_of(view.rules).profile.fights:
        return [*offers, button(words("control.start"), "start")]
    return [*offers, button(words("explore.control.join"), "join")]


@put.register
def _movers(part: shows.Movers, page: Page) -> str:
    options = [button(unit.name, f"menu {unit.name}") for unit in part.units]
    for first in range(0, min(len(options), _NEAREST), MENU_OPTIONS):
        page.controls += menu(page.words("control.select"), options[first:])
    return page.words("explore.which")


@put.register
def _ways(part: shows.Ways, page: Page) -> str:
    battle, words = page.session.battle, page.words
    view = public_view(battle) if part.together else actor_view(battle, part.actor)
    unit = view.by_id[part.actor.id]
    reach, lead = free_reach(view, unit), "party" if part.together else f"act {unit.name} walk"
    nearest = sorted(reach.stops, key=lambda cell: (reach.stops[cell], cell))
    if not part.together:
        page.controls += menu(words("explore.menu.doors"), _doors(view, unit, nearest, words))
    places = (button(text, f"{lead} {cell}") for cell, text in _places(reach, nearest, words))
    page.controls += menu(words("explore.menu.places"), list(places))
    cells = in_order(nearest[:_NEAREST])
    for first in range(0, len(cells), MENU_OPTIONS):
        some = cells[first : first + MENU_OPTIONS]
        title = words("control.cells", deed=words("deed.walk"), first=some[0], last=some[-1])
        page.controls += menu(title, [button(str(cell), f"{lead} {cell}") for cell in some])
    field = Field(key="to", label=words("param.cell.help"), required=True)
    command = "menu party" if part.together else f"menu {unit.name}"
    page.controls.append(Form(label=words("explore.menu.type"), command=command, fields=(field,)))
    return words("explore.party_where") if part.together else words("control.pick", unit=unit)


def _doors(view: View, unit: Unit, nearest: list[Cell], words: Words) -> list[Button]:
    """Each open door beside it, and each closed one, from squarely in front if it has to walk."""
    centre, stands = view.board.grid.centre, dict[frozenset[Cell | None], tuple[Cell, Cell]]()
    for at in (unit.at, *nearest[:_DOORS_SOUGHT]):
        for door, inside in doors_near(view, unit.changed(at=at), opening=True).items():
            best, _ = stands.setdefault(key := frozenset((door, inside)), (at, door))
            squarer = dist(centre(at), centre(door)) < dist(centre(best), centre(door)) - _SLACK
            if best != unit.at and inside is None and squarer:
                stands[key] = at, door

    def offer(key: str, at: Cell, door: Door) -> Button:
        actions: list[Action] = [door] if at == unit.at else [Move("walk", at), door]
        return button(words(key, cell=door.at), f"act {unit.name} {typed(actions, view)}")

    opened = doors_near(view, unit, opening=False)
    closing = [offer("explore.close", unit.at, Door(False, door)) for door in opened]
    return [offer("explore.open", at, Door(True, door)) for at, door in stands.values()] + closing


def _places(reach: Reach, nearest: list[Cell], words: Words) -> Iterator[tuple[Cell, str]]:
    """The labelled cells, then those that border on what nobody has seen."""
    board = reach.battle.board
    for label in board.layout.labels:
        if label.cell in reach.stops and not label.hidden:
            yield label.cell, f"{label.text} ({label.cell})"
    for cell in nearest[:_DOORS_SOUGHT]:
        beside = (other for other in board.grid.neighbours(cell) if other in board)
        if any(board.unknown(other) and not board.barred(cell, other) for other in beside):
            yield cell, words("explore.frontier", cell=cell)
