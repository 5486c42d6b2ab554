"""Units' figures: in a battle, asking to join one, and saved."""

from bot.access.authority import display_names
from bot.formats.exporting import sheet_of
from bot.formats.problems import quoted
from bot.formats.topics import worded_value
from bot.formats.vocabulary import name_of
from bot.model import shows
from bot.model.messages import Control, Field, Form
from bot.model.session import Request, Session
from bot.present import controls
from bot.present.controls import button
from bot.present.page import Page, lines_of, put
from bot.present.units import (
    conditions_of,
    counters_of,
    hp_of,
    level_of,
    sheet_lines,
    stat_lines,
    team_name,
    unit_line,
)
from bot.words import Words
from engine.systems.registry import system_of
from engine.views import public_view

_SHOWN = frozenset({
    "name", "at", "facing", "team", "player", "portrait", "hp", "current_hp", "extra_hp",
    "statuses", "effects", "resist", "move", "hit", "defence", "armour", "level", "weapons",
    "skills", "attack", "air_attack", "min_range", "max_range", "counters", "params", "palette",
})  # fmt: skip
"""The fields that a request words in their own way. Any other is listed by its name."""
_OPTIONS = 100


@put.register
def _team(part: shows.Team, page: Page) -> str:
    return team_name(part.team, page.words)


@put.register
def _hp(part: shows.Hp, page: Page) -> str:
    return hp_of(page.view.by_id[part.unit], page.view, page.words)


@put.register
def _conditions(part: shows.Conditions, page: Page) -> str:
    return page.words.show(conditions_of(part.unit, page.view, page.words) or ["-"])


@put.register
def _sheet(part: shows.Sheet, page: Page) -> str:
    return lines_of(*sheet_lines(page.view.by_id[part.unit], page.view, page.words))


@put.register
def _level(part: shows.Level, page: Page) -> str:
    return level_of(part.counter)


@put.register
def _counters(part: shows.Counters, page: Page) -> str:
    return page.words("list.gap").join(counters_of(part.unit, page.words)) or "-"


@put.register
def _options(part: shows.Options, page: Page) -> str:
    buttons = [button(label, command) for label, command in part.options]
    for first in range(0, min(len(buttons), _OPTIONS), controls.MENU_OPTIONS):
        page.controls += controls.menu(page.words(part.title), buttons[first:])
    if page.open_session is None:
        page.stamp = ""
    return ""


@put.register
def _palette_form(part: shows.PaletteForm, page: Page) -> str:
    lines = Field(key="lines", label=page.words("sheet.form_lines"), required=True, long=True)
    page.controls.append(
        Form(label=page.words("sheet.form"), command=part.command, fields=(lines,))
    )
    return ""


@put.register
def _everyone(part: shows.Everyone, page: Page) -> str:
    view, words = page.view, page.words
    lines = (words("turn.goes_on", unit=u, state=unit_line(u, view, words)) for u in view.units)
    return lines_of(*lines) or words("look.nobody")


@put.register
def _applicant(part: shows.Applicant, page: Page) -> str:
    request, words = part.request, page.words
    (user,) = display_names(page.session, [request.user])
    facts = {"number": request.number, "user": user, "unit": request.unit}
    line = f"admit {request.number}"
    page.controls.append(button(words("request.admit", **facts), line, primary=True))
    page.controls.append(button(words("request.decline", **facts), f"{line} no"))
    return lines_of(*_figures(page.session, request)) if part.figures else ""


def _figures(session: Session, request: Request) -> list[str]:
    """A newcomer's, with all that its sheet adds. Those of a unit to be claimed may be secret."""
    if not request.joins:
        return []
    unit, words = request.unit, session.words
    alone = public_view(session.battle).changed(units=(unit,))
    state = words("list.gap").join(
        [hp_of(unit, alone, words), *counters_of(unit, words), *conditions_of(unit, alone, words)]
    )
    rest = [
        f"{name_of(key, words.lang)}={worded_value(value, words)}"
        for key, value in sheet_of(alone, unit).items()
        if key not in _SHOWN
    ]
    rest += [f"{words(f'element.{e}')} {share}%" for e, share in unit.resist.items()]
    return [state, *stat_lines(unit, alone, words), words.show(rest)]


@put.register
def _character(part: shows.Character, page: Page) -> str:
    alone, words = part.alone, page.words
    (unit,), rules = alone.units, alone.rules
    notes = [*unit.nicknames, *([words("char.has_portrait")] if unit.portrait else [])]
    pools = [hp_of(unit, alone, words), *counters_of(unit, words)]
    if system_of(rules).turns.counts_ap:
        pools.append(f"{words('stat.ap')} {unit.ap}")
    title = words("list.gap").join(filter(None, [unit.name, *pools, words.show(notes)]))
    return lines_of(title, *stat_lines(unit, alone, words))


@put.register
def _roster(part: shows.Roster, page: Page) -> str:
    joins = [button(name, f"join {quoted(name)}") for name in part.names if page.open_session]
    page.controls += [*controls.menu(page.words("char.join"), joins), _form(page.words)]
    page.stamp = ""  # They are good for any battle.
    return ""


def _form(words: Words) -> Control:
    fields = (
        Field(key="name", label=words("char.form.name"), required=True),
        Field(key="template", label=words("char.form.template")),
        Field(key="weapons", label=words("char.form.weapons")),
        Field(key="nicknames", label=words("char.form.nicknames")),
        Field(key="more", label=words("char.form.more")),
    )
    return Form(label=words("char.form.title"), command="char form", fields=fields)
