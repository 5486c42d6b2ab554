"""The buttons and menus under a reply. They offer only what is legal."""

from collections.abc import Sequence

from bot.formats import shipped
from bot.model.messages import Button, Control, Menu
from bot.present.actions import typed, worded_all
from bot.words import Words
from engine.actions import Action
from engine.corrections import contested
from engine.guidance import Opening, may
from engine.prospects import GAITS, Prospects
from engine.systems.registry import system_of
from engine.verdict import decided
from engine.views import View

MENU_OPTIONS = 25
_COMMAND_LENGTH = 70
_LABEL_LENGTH = 80


def button(label: str, command: str, *, primary: bool = False) -> Button:
    short = label if len(label) <= _LABEL_LENGTH else label[: _LABEL_LENGTH - 1] + "…"
    return Button(label=short, command=command, style="primary" if primary else "plain")


def action_buttons(offers: Sequence[Sequence[Action]], view: View, words: Words) -> list[Button]:
    buttons = (button(worded_all(offer, view, words), typed(offer, view)) for offer in offers)
    return fitting(list(buttons))


def fitting(buttons: list[Button]) -> list[Button]:
    """Leaves out repeats, and the rare command that names make too long for a control to carry."""
    short = {b.command: b for b in buttons if len(b.command) <= _COMMAND_LENGTH}
    return list(short.values())


def menu(label: str, options: list[Button]) -> list[Control]:
    options = fitting(options)[:MENU_OPTIONS]
    return [Menu(label=label, options=tuple(options))] if options else []


def attack_menu(openings: Sequence[Opening], view: View, words: Words) -> list[Control]:
    options = [button(opening_label(o, view, words), typed(o.actions, view)) for o in openings]
    return menu(words("control.attack"), options)


def opening_label(opening: Opening, view: View, words: Words) -> str:
    label, strikes = worded_all(opening.actions, view, words), opening.plan.strikes
    if opening.plan.area:
        label = words("area.option", label=label, units=[view.by_id[s.target] for s in strikes])
    chance = strikes[0].chance
    return label if chance is None else words("control.chance", label=label, chance=chance)


def turn_controls(prospects: Prospects, words: Words) -> list[Control]:
    view, unit = prospects.view, prospects.unit
    controls = attack_menu([*prospects.sweeps, *prospects.openings], view, words)
    if system_of(view.rules).turns.by_team:
        controls.append(button(words("control.select"), "menu select"))
    for gait in GAITS:
        reach = prospects.reach(gait)
        unbounded = reach is None and unit.move is None and gait == "walk" and may(view, unit, gait)
        if unbounded or (reach and reach.stop_bits):
            controls.append(button(words(f"deed.{gait}"), f"menu {gait}"))
    if not unit.down and system_of(view.rules).maneuvers.offered:
        controls.append(button(words("control.standard"), "menu standard"))
    if not unit.down:
        controls.append(button(words("control.more"), "menu more"))
    if unit.player is None and not decided(view):
        controls.append(button(words("npc.play_turn"), "auto"))
    return [*controls, button(words("control.end"), "end", primary=True)]


def defence_controls(words: Words) -> list[Control]:
    return [
        button(words("control.defend"), "defend", primary=True),
        button(words("control.take"), "take"),
    ]


def confirm_controls(words: Words) -> list[Control]:
    return [button(words("control.yes"), "yes", primary=True), button(words("control.no"), "no")]


def lobby_controls(view: View, words: Words) -> list[Control]:
    """Everything needed to get a battle started without typing."""
    free = [button(unit.name, f"claim {unit.name}") for unit in view.units if not unit.player]
    unclaimed = len(free) == len(view.units)
    kinds = shipped.templates(shipped.base_of(view.rules).name, words.lang)
    return [
        *menu(words("control.claim"), free),
        *menu(words("control.join"), [button(name, f"join {name}") for name in kinds]),
        *menu(words("control.spawn"), [button(name, f"spawn {name}") for name in kinds]),
        *([button(words("control.start"), "start", primary=True)] if view.units else []),
        *([button(words("npc.play_alone"), "solo")] if unclaimed and contested(view) else []),
    ]


def finish_control(words: Words) -> Button:
    return Button(label=words("control.finish"), command="finish", style="danger")
