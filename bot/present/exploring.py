"""The controls of a table that explores. Each user's own menu names the unit that it moves."""

from collections.abc import Iterator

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
    command = "party" if part.together else f"menu {unit.name}"
    page.controls.append(Form(label=words("explore.menu.type"), command=command, fields=(field,)))
    return words("explore.party_where") if part.together else words("control.pick", unit=unit)


def _doors(view: View, unit: Unit, nearest: list[Cell], words: Words) -> list[Button]:
    """Each closed door that it can walk to, and each open one beside it."""
    found: dict[frozenset[Cell | None], Button] = {}
    for at in (unit.at, *nearest[:_DOORS_SOUGHT]):
        walk: list[Action] = [] if at == unit.at else [Move("walk", at)]
        for opening in (True,) if walk else (True, False):
            for door, inside in doors_near(view, unit.changed(at=at), opening=opening).items():
                label = words("explore.open" if opening else "explore.close", cell=door)
                command = f"act {unit.name} {typed([*walk, Door(opening, door)], view)}"
                found.setdefault(frozenset((door, inside)), button(label, command))
    return list(found.values())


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
