"""The clauses of free text that neither move nor strike."""

from bot.language.clause import Clause
from bot.language.prose.parts import HANDLING, ON_A_UNIT, STANDARD, Part, legs_of
from bot.language.prose.setting import Setting
from engine.lengths import in_cells, parse_length
from engine.views import View

_FEET_A_METRE = 3.28


def other(part: Part, setting: Setting) -> list[Clause]:
    clause = Clause(part.action, [noun.value for noun in part.of("cell")])
    clause.legs = legs_of(part) if part.action in ("open", "close") else []
    clause.units = [noun.value for noun in part.of("unit")]
    if part.action in STANDARD - ON_A_UNIT:
        clause.units = []
    if len(figures := part.of("number", "length")) == 1:
        clause.number = _amount(part.action, str(figures[0].value), setting.view)
    # Any word may be an item, so one that is not listed needs a command.
    for noun in part.of("weapon", "item")[:1] or (part.unread[:1] if setting.commanded else ()):
        clause.weapons = noun.value[1][:1] if noun.kind == "weapon" else ()
        clause.text = setting.words(noun)
    complete = bool(clause.text) or part.action not in HANDLING
    plain = not part.unread and _fits(part)
    return [clause] if setting.commanded or (complete and plain) else []


def _fits(part: Part) -> bool:
    """Whether it has only nouns that its verb can take, unlike "close to the orc"."""
    if part.action in ("open", "close"):
        return all(noun.form == "anaphor" for noun in part.of("unit", "number"))
    return part.action in ("dismount", "fly", "dive", "ward") or "place" not in part.slots


def _amount(verb: str, text: str, view: View) -> int | None:
    """A ward's radius is in cells, a dive in feet and flight in levels."""
    length = parse_length(text)
    if length is None or length.metres is None:
        return int(length.amount) if length else None
    if verb == "ward" or (verb == "fly" and not view.rules.flies_by_altitude):
        return in_cells(text, view.options)
    if verb == "fly":
        gaps = [abs(height - length.metres) for height in view.rules.altitudes]
        return gaps.index(min(gaps))
    return round(length.amount * (_FEET_A_METRE if length.unit == "m" else 1))
