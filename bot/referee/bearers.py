"""Whose sheet a line is about, where it names no unit or may leave the name out."""

from bot.access.authority import leading_unit, own_turn, own_units, secret_turn
from bot.formats.columns import pool_key
from bot.formats.vocabulary import find
from bot.language.quoting import quoted
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from engine.params import FIGURES
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import public_view


def speakers_units(call: Call) -> list[Unit]:
    """One, unless the speaker has several and none is current."""
    session, own = call.session, own_units(call)
    if call.is_gm:
        current = secret_turn(session, call.user) or public_view(call.battle).current
    else:
        current = own_turn(session, call.user)
    if current:
        return [call.battle.by_id[current.id]]
    if units := own or (list(call.battle.units) if call.is_gm else []):
        return units
    raise Refusal("not_allowed", "no_sheet", prefix=call.prefix)


def which_unit(call: Call, units: list[Unit], command: str, rest: str) -> Outcome:
    """Each choice is the command again, with the unit's name."""
    options = [(unit.name, f"{command} {quoted(unit.name)} {rest}".strip()) for unit in units]
    word = call.words(f"command.{command}.names").split()[0]
    example = f"{call.prefix}{word} {units[0].name} {rest[:100]}".strip()
    question = Note("sheet.which", units=units[:25], example=example)
    menu = shows.Options("sheet.whose", options)
    return said(question, menu, about=tuple(units)).but(status="asked")


def named_or_own(call: Call, text: str) -> tuple[list[Unit], str]:
    """The unit whose name leads the text, which must be the speaker's to change, and the rest."""
    try:
        unit, rest = leading_unit(call, text)
    except Refusal as refusal:
        if refusal.reason == "language.which_unit":
            raise
        return speakers_units(call), text
    spaced = not rest or text.removesuffix(rest)[-1].isspace()
    if not spaced and not text.startswith(unit.name):
        return speakers_units(call), text
    if not call.is_gm and unit.player != call.user:
        raise Refusal("not_allowed", "not_your_sheet", unit=unit)
    return [call.battle.by_id[unit.id]], rest


def field_of(name: str) -> str | None:
    """The unit's own figure that goes by this name in either language."""
    key = find(name, FIGURES) or pool_key(name)
    return "hp" if key == "current_hp" else key
