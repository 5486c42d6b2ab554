"""Giving an ability to a unit, or to a saved character, without a file."""

import re

import msgspec

from bot.access.authority import leading_unit, own_units, usual_unit
from bot.commands.completion import ANY_UNIT
from bot.commands.registry import Param, command
from bot.formats import catalog, gear, shipped
from bot.formats.fields import as_typed
from bot.formats.units import build_unit
from bot.formats.values import Fields
from bot.language.accounting import unused
from bot.language.keywords import keyword
from bot.language.quoting import unquoted
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.referee import shelves
from bot.referee.change import Stage
from bot.referee.saved import keep, leading_character
from bot.referee.sheets import rules_here
from engine import limits
from engine.combat.abilities import check_sheet
from engine.refusal import Refusal
from engine.rules import Options
from engine.unit import Unit, Weapon
from engine.views import gm_view

_FORM_LINE = re.compile(r"^(name|damage|cost|range|effect)=(.*)$", re.MULTILINE)


@command("ability", "anyone", ANY_UNIT, Param("ability", required=False))
async def ability(call: Call) -> Outcome:
    """A unit on the board comes before a saved character of the same name."""
    if call.open_session and (named := _named_unit(call)):
        return _of_a_unit(call, *named)
    saved, rest = await leading_character(call, call.args)
    if saved is None and call.open_session and (call.is_gm or own_units(call)):
        return _of_a_unit(call, usual_unit(call), call.args)
    names = await shelves.names_on(call, "character")
    if saved is None and len(names) == 1:
        saved = await shelves.saved_character(call, names[0])
    if saved is None:
        raise Refusal("not_understood", "ability_whose", prefix=call.prefix)
    return await _of_a_character(call, saved, rest)


def _named_unit(call: Call) -> tuple[Unit, str] | None:
    """By its whole name and a space, since an ability's name may begin as a unit's does."""
    try:
        unit, rest = leading_unit(call)
    except Refusal:
        return None
    typed = fold(call.args.removesuffix(rest)).strip(' "「」')
    whole = typed in map(fold, (unit.name, *unit.nicknames))
    return (unit, rest) if whole and (not rest or call.args[-len(rest) - 1].isspace()) else None


def _of_a_unit(call: Call, seen: Unit, text: str) -> Outcome:
    unit = call.battle.by_id[seen.id]
    if not call.is_gm and unit.player != call.user:
        raise Refusal("not_allowed", "not_your_unit", unit=unit)
    if not text:
        listed = shows.Abilities(unit, gm_view(call.battle))
        return said(Note("ability.of", unit=unit), listed, _how(call), about=(unit,), figures=True)
    if call.battle.started and not call.is_gm:
        raise Refusal("not_allowed", "ability_is_set", unit=unit, prefix=call.prefix)
    after, told = _edited(unit, text, call.battle.options)
    stage = Stage.of(call)
    stage.play.update(unit.id, weapons=after.weapons)
    stage.tell(told, unit, figures=True, cover=Note("ability.unseen", unit=unit))
    added = (weapon for weapon in after.weapons if weapon not in unit.weapons)
    if call.battle.rules.counts_troops and not all(weapon.harmless for weapon in added):
        stage.tell(Note("ability.no_dice"), unit)
    return stage.close()


async def _of_a_character(call: Call, sheet: Fields, text: str) -> Outcome:
    rules, lang = rules_here(call), call.words.lang
    unit = build_unit(sheet, rules, lang)
    view = gm_view(catalog.arena(shipped.DEFAULT_ARENA, lang, rules))
    if not text:
        return said(Note("ability.of", unit=unit), shows.Abilities(unit, view), _how(call))
    after, _ = _edited(unit, text, rules.options)
    sheet = sheet | {"weapons": msgspec.to_builtins(after.weapons)}
    outcome = said(Note("char.saved", name=unit.name), shows.Abilities(after, view))
    return outcome.but(writes=await keep(call, [sheet]))


def _how(call: Call) -> Note:
    return Note("ability.how", prefix=call.prefix)


def _edited(unit: Unit, text: str, options: Options) -> tuple[Unit, Note]:
    """An ability takes the place of one of the same name."""
    first, *rest = text.split(maxsplit=1)
    if rest and keyword(first, "remove"):
        return _without(unit, unquoted(rest[0]))
    with as_typed():
        line = _filled_in(rest[0]) if rest and keyword(first, "form") else gear.short_form(text)
        weapon = msgspec.convert(gear.read_weapon(line), Weapon)
    check_sheet(unit, weapon, options)
    weapons = {fold(old.name): old for old in unit.weapons} | {fold(weapon.name): weapon}
    if len(weapons) > limits.WEAPONS:
        raise Refusal("too_big", "too_many_abilities", unit=unit, limit=limits.WEAPONS)
    told = Note("ability.given", unit=unit, ability=shows.Ability(weapon))
    return unit.changed(weapons=tuple(weapons.values())), told


def _without(unit: Unit, name: str) -> tuple[Unit, Note]:
    kept = tuple(weapon for weapon in unit.weapons if fold(weapon.name) != fold(name))
    if kept == unit.weapons:
        raise Refusal("cannot", "no_such_weapon", unit=unit, name=name[: limits.NAME_LENGTH])
    return unit.changed(weapons=kept), Note("ability.removed", unit=unit, name=name)


def _filled_in(lines: str) -> str:
    """The short form that the form's fields stand for."""
    if stray := _FORM_LINE.sub("", lines).strip():
        raise unused(stray)
    given = {key: value.strip() for key, value in _FORM_LINE.findall(lines) if value.strip()}
    reach = given.get("range", "")
    parts = gear.spaced_parts(given.get("damage", ""))
    parts += gear.spaced_parts(f"range {reach}" if reach[:1].isdecimal() else reach)
    parts += [f"{key} {given[key]}" for key in ("cost", "effect") if key in given]
    return "/".join([given.get("name", ""), *parts])
