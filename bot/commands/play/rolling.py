"""Dice, with or without a battle."""

import re
from dataclasses import replace

from bot.access.secrecy import is_secret
from bot.commands.registry import Param, command
from bot.language.accounting import misused, unused
from bot.language.asides import pattern, take_secrecy
from bot.language.changes import holds_change
from bot.language.keywords import keyword
from bot.language.places import read_cell
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Telling
from bot.model.session import Session
from bot.referee.bearers import field_of, speakers_units, which_unit
from bot.referee.dice_systems import system_here
from bot.referee.saved import saved_units
from engine import params
from engine.dice.games.system import GameDice
from engine.dice.notation import Roll, is_bare_roll, parse_roll
from engine.dice.spacing import split_comment
from engine.refusal import Refusal
from engine.unit import Unit

_NOTATION = re.compile(r"[kd][hl][0-9]*|[x×][0-9]+|[0-9]*d[0-9]+(?:[-+][0-9d]+)*")
_LEADING_REFERENCE = re.compile(r"[-+*/－＋] ?" + params.REFERENCE.pattern)


@command("roll", "anyone", Param("dice"))
async def roll(call: Call) -> Outcome:
    try:
        return await roll_text(call, call.args)
    except Refusal as refusal:
        vague = refusal.code == "not_understood" and not refusal.facts
        raise (misused(call.args, refusal) if vague else refusal) from None


def _check_comment(text: str, comment: str) -> None:
    """What was meant as part of the roll must not pass for a remark on it."""
    words = fold(comment).split()
    if words and _NOTATION.fullmatch(words[0]):
        raise unused(words[0])
    if pattern("rolling").match(comment):
        raise unused(comment)
    if "d20" in fold(text).removesuffix(fold(comment)):
        for word in words:
            if keyword(word.strip("().,!"), "second_d20"):
                raise unused(word)


def is_dice(text: str, session: Session | None, system: GameDice | None) -> bool:
    """On a map large enough, D66 and K20 are cells."""
    if not is_bare_roll(params.REFERENCE.sub("1", text), system, cells=False):
        return False
    cell = read_cell(split_comment(text)[0])
    return not (session and cell and cell in session.battle.board)


async def roll_text(call: Call, text: str, unit: Unit | None = None) -> Outcome:
    """`unit` is the one from whose palette it comes."""
    if unit is None and (units := await _sheets_for(call, text)):
        if len(units) > 1:
            return which_unit(call, units, "palette", text)
        unit = units[0]
    session = call.open_session
    parsed = _parsed_for(call, text, unit) if unit else parse_roll(text, system_here(call))
    _check_comment(text, parsed.comment)
    comment = parsed.comment.strip()
    if not parsed.secret and (keyword(comment, "in_secret") or take_secrecy(comment)[0]):
        raise Refusal("not_understood", "secret_roll_how", word=comment[:100])
    if session and holds_change(parsed.comment):
        raise unused(parsed.comment)
    hidden = unit is not None and session is not None and is_secret(session.battle, unit)
    result = replace(parsed, secret=parsed.secret or hidden).roll(call.dice)
    if session and (call.is_gm or session.undoable_by == call.user):
        session = session.changed(undoable_by=None)  # The roll may be for that very move.
    notice = Note("roll.secret", user=call.message.user_name or call.user)
    telling = Telling(
        (shows.Rolled(parsed, result),),
        about=(unit,) if unit else (),
        to="gms" if parsed.secret or hidden else "table",
        figures=unit is not None,
        cover="" if hidden else notice,
        logged=True,
    )
    return Outcome((telling,), session=session, why=telling)


async def _sheets_for(call: Call, text: str) -> list[Unit]:
    """Braces in a comment are only text, unless the speaker has one unit to look them up on."""
    if not (reference := params.REFERENCE.search(text)):
        return []
    try:
        in_comment = not _LEADING_REFERENCE.match(parse_roll(text, system_here(call)).comment)
    except Refusal:
        in_comment = False
    try:
        units = speakers_units(call) if call.open_session else (await saved_units(call))[0]
    except Refusal:
        if in_comment:
            return []
        raise Refusal(
            "not_understood", "no_sheet_for", name=reference[1][:32], prefix=call.prefix
        ) from None
    return units if len(units) == 1 or not in_comment else []


def _parsed_for(call: Call, text: str, unit: Unit) -> Roll:
    spelt = params.expand(text, unit, field_of, strict=False)
    try:
        parsed = parse_roll(spelt, system_here(call))
    except Refusal:
        if missing := params.REFERENCE.search(params.with_name(spelt, unit)):
            raise params.unknown(unit, missing[1]) from None
        raise
    comment = params.with_name(parsed.comment, unit)
    if missing := _LEADING_REFERENCE.match(comment):
        raise params.unknown(unit, missing[1])
    return replace(parsed, comment=comment)
