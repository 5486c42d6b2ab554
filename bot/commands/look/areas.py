"""Drawing an area, and naming who is in it."""

import re
from functools import cache

from bot.access.authority import named_unit, own_units, usual_unit
from bot.access.secrecy import audience_about, channel_view
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.abilities import SHAPES, area
from bot.formats.fields import as_typed, measured_in_feet
from bot.formats.text import narrow
from bot.formats.typed import speed_in_feet
from bot.formats.vocabulary import name_of
from bot.language.accounting import is_filler, misused
from bot.language.keywords import without_particles
from bot.language.places import read_cell, read_direction
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.words import LANGS, words_for
from engine.board.cell import Cell, Direction
from engine.combat.abilities import template_of
from engine.combat.arcs import astride
from engine.refusal import Refusal
from engine.space import cells_of
from engine.systems.registry import system_of
from engine.unit import Unit

_SIZE = (
    r"[0-9]{1,7}(?:\.[0-9]{1,6})?(?:[ -]?(?:ft|feet|m|cells?|squares)(?![a-z0-9])|マス|フィート)?"
)
_RADIUS = re.compile(r"(?i)(円|circle)(?: of| ?の)? ?(?:半径|radius) ?|半径(?=[0-9][^ ]{0,6}の円)")
_LEAD = re.compile(r"^(?:towards?|from me|centred on|centered on) |(?:を中心に?|向き|方向)$")


@command(
    "area",
    "anyone",
    Param(
        "shape",
        complete=completion.offering(lambda call: (name_of(s, call.words.lang) for s in SHAPES)),
    ),
    Param("area_size"),
    Param("aim", complete=completion.aims),
)
async def show_area(call: Call) -> Outcome:
    written, rest, notes = _template_and_aim(call)
    template, aim = template_of(written, call.battle.options), _aim(call, rest)
    source = usual_unit(call) if template.pointed else None
    about = tuple(each for each in (source, aim) if isinstance(each, Unit))
    view = audience_about(call.session, call.user, *about).view
    body = cells_of(view, astride(view, view.by_id[source.id])) if source else ()
    spot = aim.at if isinstance(aim, Unit) else aim
    cells = system_of(view.rules).attacks.area(view, template, spot, body)
    shape = name_of(template.shape, call.words.lang)
    size = call.words.length(template.size)
    heading = Note("area.heading", shape=shape, size=size, aim=aim, count=len(cells))
    shown = shows.Area(cells, source.id if source else None)
    return said(heading, *notes, shown, about=about, to="each")


@cache
def _template() -> re.Pattern[str]:
    named = (words_for(lang).entries.get(f"names.{s}", s) for lang in LANGS for s in SHAPES)
    shape = "|".join(sorted({*SHAPES, *"|".join(named).split("|")}, key=len, reverse=True))
    either = rf"(?<![a-z])(?:{shape}) ?{_SIZE}|(?<![a-z0-9]){_SIZE}[ の]?(?:{shape})(?![a-z])"
    return re.compile(either, re.IGNORECASE)


def names_an_area(text: str) -> bool:
    match = _template().search(narrow(text))
    return match is not None and match[0] != narrow(text)


def _template_and_aim(call: Call) -> tuple[str, str, list[Note]]:
    """The aim may come first, as in E3に円1. An ability of one's own stands for its area."""
    text = _RADIUS.sub(r"\1 ", narrow(call.args)).strip()
    current = channel_view(call.battle).current
    for unit in [current] if call.is_gm and current else own_units(call):
        for weapon in sorted(unit.weapons, key=lambda weapon: -len(weapon.name)):
            name = narrow(weapon.name).lower()
            if weapon.area and text.lower().startswith(name) and text[len(name) :]:
                return weapon.area, text[len(name) :].strip(), []
    match = _template().search(text)
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip() if match else ""
    if not (match and rest):
        raise misused(call.args, Refusal("not_understood", "area_how", prefix=call.prefix))
    written, notes = _as_measured(call, match[0])
    with as_typed():
        return area(written), rest, notes


def _as_measured(call: Call, written: str) -> tuple[str, list[Note]]:
    """On a table in feet a bare size is read as a speed is, since spells are given in feet."""
    size = re.search(_SIZE, written, re.IGNORECASE)
    if not (size and measured_in_feet(call.battle.options)):
        return written, []
    if (length := speed_in_feet(size[0])) == size[0]:
        return written, []
    return written.replace(size[0], length), [Note("area.read_as_feet", size=size[0])]


def _aim(call: Call, text: str) -> Cell | Direction | Unit:
    first, _, others = text.partition(" ")
    if read_cell(first) and is_filler(others):
        text = first
    bare = without_particles(_LEAD.sub("", without_particles(text)))
    try:
        return read_cell(bare) or read_direction(bare) or named_unit(call, bare or text)
    except Refusal as refusal:
        raise misused(call.args, refusal) if " " in bare else refusal from None
