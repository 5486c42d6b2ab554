"""Areas and abilities: who is caught, what an ability is, and the form that makes one."""

from bot.model import shows
from bot.model.messages import Field, Form
from bot.present.overlays import with_area
from bot.present.page import Page, lines_of, put
from bot.present.units import weapon_line
from bot.scene import Overlay

_FORM_FIELDS = ("name", "damage", "cost", "range", "effect")


@put.register
def _area(part: shows.Area, page: Page) -> str:
    view, words = page.view, page.words
    page.draw(overlay := with_area(Overlay(focus=part.source), view, part.cells))
    page.data["area"] = list(map(str, part.cells))
    units = [view.by_id[unit] for unit in overlay.caught]
    return words("area.caught", units=units) if units else words("area.nobody")


@put.register
def _abilities(part: shows.Abilities, page: Page) -> str:
    words = page.words
    fields = tuple(
        Field(key=key, label=words(f"ability.form.{key}"), required=key == "name")
        for key in _FORM_FIELDS
    )
    command = f"ability {part.unit.name} form"
    page.controls.append(Form(label=words("ability.form.title"), command=command, fields=fields))
    page.stamp = ""  # It is good at any moment.
    return lines_of(*(weapon_line(weapon, part.view, words) for weapon in part.unit.weapons))


@put.register
def _ability(part: shows.Ability, page: Page) -> str:
    return weapon_line(part.weapon, page.view, page.words)
