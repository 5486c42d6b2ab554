"""The menus behind a turn's buttons."""

from collections.abc import Iterator, Sequence
from typing import get_args

from bot.model import shows
from bot.model.call import Call
from bot.model.messages import Control, Field, Form
from bot.present import controls
from bot.present.controls import MENU_OPTIONS, button, menu
from bot.present.page import Page, put
from bot.present.standard import standard_menus
from bot.words import Words
from engine import actions as kinds
from engine.actions import Action, Gait
from engine.acts.interacting import doors_near
from engine.acts.riding import landing_places
from engine.board.cell import Cell, in_order
from engine.combat.weapons import for_use
from engine.guidance import legal, may
from engine.movement.style import STEP
from engine.prospects import GAITS, Prospects
from engine.space import gap
from engine.terms import Mode
from engine.turns.order import upcoming
from engine.unit import Effect, Unit
from engine.views import View, actor_view

_MENUS_A_PAGE = 4


_PAGE = _MENUS_A_PAGE * MENU_OPTIONS


@put.register
def _turn_menu(part: shows.TurnMenu, page: Page) -> str:
    prospects, words = (
        Prospects(actor_view(page.session.battle, part.actor), part.actor),
        page.words,
    )
    if part.kind in GAITS:
        offers = _cell_menus(prospects, part.kind, part.page, words)
    elif part.kind == "more":
        offers = _other_menus(prospects, words)
    elif part.kind == "standard":
        offers = standard_menus(prospects, words)
    elif part.kind == "select":
        offers = _phase_menus(page.call, words)
    else:
        offers = controls.turn_controls(prospects, words)
    page.controls += offers
    return words("control.pick" if offers else "control.nothing", unit=prospects.unit)


def _cell_menus(prospects: Prospects, gait: Gait, page: int, words: Words) -> list[Control]:
    labels = _cell_labels(prospects, gait, words)
    cells = in_order(labels)[page * _PAGE :]
    offers: list[Control] = []
    for first in range(0, min(len(cells), _PAGE), MENU_OPTIONS):
        some = cells[first : first + MENU_OPTIONS]
        title = words("control.cells", deed=words(f"deed.{gait}"), first=some[0], last=some[-1])
        offers += menu(title, [button(labels[cell], f"{gait} {cell}") for cell in some])
    if page:
        offers.append(button(words("control.previous"), f"menu {gait} {page - 1}"))
    if len(cells) > _PAGE:
        offers.append(button(words("control.further"), f"menu {gait} {page + 1}"))
    if not labels and prospects.unit.move is None:
        field = Field(key="to", label=words("param.cell.help"), required=True)
        offers.append(Form(label=words(f"deed.{gait}"), command="menu form", fields=(field,)))
    return offers


def _cell_labels(prospects: Prospects, gait: Gait, words: Words) -> dict[Cell, str]:
    reach = prospects.reach(gait)
    if reach is None:
        return {}
    provoking = set(reach.provoking)
    return {
        cell: words(
            "control.risky_cell" if cell in provoking else "control.cell",
            cell=cell,
            cost=cost / STEP,
        )
        for cell, cost in reach.stops.items()
    }


def _other_menus(prospects: Prospects, words: Words) -> list[Control]:
    view, unit = prospects.view, prospects.unit
    groups = {"face": _turns, "aid": _aids, "other": _errands}
    offers: list[Control] = []
    for name, candidates in groups.items():
        allowed = [(action,) for action in candidates(view, unit) if legal(view, unit, (action,))]
        offers += menu(words(f"control.{name}"), controls.action_buttons(allowed, view, words))
    field = Field(key="text", label=words("param.declaration.help"), required=True)
    write = Form(label=words("control.write"), command="menu form", fields=(field,))
    return [
        *offers,
        write,
        *controls.fitting([button(words("ability.button"), f"ability {unit.name}")]),
    ]


def _turns(view: View, unit: Unit) -> Sequence[Action]:
    ways = view.board.grid.directions if view.options.facing else ()
    return [kinds.Face(way) for way in ways if way != unit.facing]


def _aids(view: View, unit: Unit) -> Iterator[Action]:
    near = sorted(view.units, key=lambda other: gap(view, unit, other))[:MENU_OPTIONS]
    friends = [other for other in near if view.relation(unit, other) == "ally"]
    spells = for_use(view, unit, "heal")
    for name in [spell.name for spell in spells] if len(spells) > 1 else [None]:
        yield from (kinds.Heal(other.id, name) for other in friends)
    yield from (kinds.UseSkill(skill.name, other.id) for skill in unit.skills for other in near)
    yield kinds.Ward(Effect(name=""))
    if may(view, unit, "support"):
        yield from (kinds.Support((other.id,), Effect(name="")) for other in near if not other.down)


def _errands(view: View, unit: Unit) -> Iterator[Action]:
    yield kinds.Wait()
    yield from (kinds.Delay(other.id) for other in upcoming(view)[:5])
    yield from (kinds.Seek(), kinds.Sense())
    if unit.can_fly or unit.fly or unit.flying or unit.riding:
        yield from (kinds.Fly(level) for level in range(len(view.rules.altitudes)))
    yield from (kinds.Dive(), kinds.Dive(0))
    if not view.rules.flies_by_altitude:
        yield from (kinds.SetMode(mode) for mode in get_args(Mode) if mode != unit.mode)
    low = {"prone", "fallen", "crouching"}.intersection(unit.statuses)
    yield from [kinds.Minor("stand")] if low else [kinds.Minor("lie"), kinds.Minor("crouch")]
    for opening in (True, False):
        yield from (kinds.Door(opening, at) for at in doors_near(view, unit, opening=opening))
    yield from (kinds.Mount(other.id) for other in view.standing if other.seats)
    yield from (kinds.Dismount(cell) for cell in landing_places(view, unit))
    for place, weapon in enumerate(unit.weapons):
        if weapon.stowed or place:
            yield kinds.Minor("equip", weapon.name)


def _phase_menus(call: Call, words: Words) -> list[Control]:
    units = [call.battle.by_id[turn.unit] for turn in call.battle.turns]
    mine = [unit for unit in units if call.is_gm or unit.player == call.user]
    options = [button(f"{unit.name} {unit.at}", f"select {unit.name}") for unit in mine]
    return [*menu(words("control.select"), options), button(words("control.endphase"), "endphase")]
