"""A unit's chat palette: its lines as a menu, rolling one, and adding or removing them."""

import re
import zlib

from bot.commands import completion
from bot.commands.completion import ANY_UNIT
from bot.commands.play.rolling import is_dice, roll_text
from bot.commands.registry import Param, command
from bot.formats import fields, kept
from bot.formats.text import decode, narrow
from bot.language.accounting import shortened
from bot.language.changes import is_change
from bot.language.keywords import keyword
from bot.language.quoting import quoted, unquoted
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.referee.bearers import field_of, named_or_own, speakers_units, which_unit
from bot.referee.change import Stage
from bot.referee.counting import change_counters, check_weapons
from bot.referee.saved import saved_units, saved_with
from engine import limits, params
from engine.dice.games.registry import SYSTEMS
from engine.dice.spacing import split_comment
from engine.refusal import Refusal
from engine.unit import Unit

_PAGE = 25
_SHOWN = 60
_ECHOED = 5
_COMPLETED = 100
_NUMBER = re.compile(r"#?([0-9]{1,3})(?:\.([0-9a-f]{4}))?")
_PAGE_NUMBER = re.compile(r"#p([0-9]{1,2})")
_REPEAT = re.compile(r"(?i)^s?(?:x|rep|repeat)[0-9]+ ")
_BRACKETS = "【】[]「」《》〈〉 　"


def _lines(call: Call) -> list[str]:
    units, _ = named_or_own(call, call.args)
    numbered = (pair for unit in units for pair in enumerate(unit.palette, 1))
    return [line if len(line) <= _COMPLETED else f"#{number}" for number, line in numbered]


@command(
    "palette",
    "anyone",
    ANY_UNIT,
    Param("palette_line", required=False, complete=completion.offering(_lines)),
    Param("file", required=False, kind="file"),
)
async def palette(call: Call) -> Outcome:
    units, text = await _subject(call)
    if len(units) > 1:
        return which_unit(call, units, "palette", text)
    unit, (first, *rest) = units[0], text.split(maxsplit=1) or [""]
    if call.message.files or (keyword(first, "add_line") and not _exactly(unit, text)):
        added = "".join(rest) if keyword(first, "add_line") else text
        pasted = [decode(file.data) for file in call.message.files]
        return await _add(call, unit, "\n".join([added.removeprefix("lines="), *pasted]))
    if keyword(first, "remove") and rest:
        return await _remove(call, unit, rest[0])
    if not text or (page := _PAGE_NUMBER.fullmatch(text)):
        return _menu(call, unit, int(page[1]) if text and page else 0)
    return await _use(call, unit, text)


async def _subject(call: Call) -> tuple[list[Unit], str]:
    """A line of the speaker's own goes before a unit that has the same name."""
    if call.open_session is None:
        return await saved_units(call, call.args)
    try:
        own = speakers_units(call)
    except Refusal:
        own = []
    if any(_exactly(unit, call.args) for unit in own):
        return own, call.args
    return named_or_own(call, call.args)


def _is_roll(line: str) -> bool:
    return any(is_dice(line, None, system) for system in (None, *SYSTEMS.values()))


def _comment(line: str) -> str:
    """A line that begins with no dice or change is all comment."""
    masked = params.REFERENCE.sub(lambda named: "1" * len(named[0]), line)
    length = len(split_comment(_REPEAT.sub("", masked))[1])
    return fold((line[-length:] if length else line).strip(_BRACKETS))


def _exactly(unit: Unit, text: str) -> list[int]:
    wanted = fold(" ".join(unquoted(text).split()))
    whole = [n for n, line in enumerate(unit.palette) if fold(line) in (wanted, f":{wanted}")]
    bare = wanted.strip(_BRACKETS)
    return whole[:1] or [
        n for n, line in enumerate(unit.palette) if bare and _comment(line) == bare
    ]


def _meant(unit: Unit, text: str) -> tuple[list[int], bool]:
    """The lines that may be meant, and whether one alone is certain."""
    if found := _exactly(unit, text):
        return found, len({unit.palette[n] for n in found}) == 1
    if (number := _NUMBER.fullmatch(narrow(text))) and 0 < int(number[1]) <= len(unit.palette):
        place = int(number[1]) - 1
        if number[2] and number[2] != _mark(unit.palette[place]):
            raise Refusal("not_now", "stale_control")
        return [place], True
    wanted = fold(unquoted(text).strip(_BRACKETS))
    found = [n for n, line in enumerate(unit.palette) if wanted in _comment(line)]
    if not found:
        return [n for n, line in enumerate(unit.palette) if wanted in fold(line)], False
    return found, len(found) == 1 and _comment(unit.palette[found[0]]).startswith(wanted)


def _mark(line: str) -> str:
    """An old menu must not roll whatever has since taken a line's place."""
    return f"{zlib.crc32(line.encode()) & 0xFFFF:04x}"


async def _use(call: Call, unit: Unit, text: str) -> Outcome:
    """A line is dice, changes or speech. It is never a command."""
    found, certain = _meant(unit, text)
    if not certain and _is_roll(text):
        return await roll_text(call, text, unit)
    if not certain:
        return _asking(call, unit, text, found)
    line = unit.palette[found[0]]
    if is_change(line, unit.counters):
        if call.open_session is None:
            raise Refusal("no_battle", "saved_counter", prefix=call.prefix)
        return change_counters(call, unit, line)
    spelt = params.expand(line, unit, field_of, strict=False)
    if _is_roll(spelt) or _is_roll(line) or re.fullmatch(r"(?i)[0-9]+d|d[0-9]+", spelt.split()[0]):
        return await roll_text(call, line, unit)
    speech = Note("sheet.says", unit=unit, text=params.with_name(spelt, unit))
    return said(speech, about=(unit,), figures=True, logged=True)


def _asking(call: Call, unit: Unit, text: str, found: list[int], verb: str = "") -> Outcome:
    if not found:
        facts = {"unit": unit, "text": shortened(text), "prefix": call.prefix}
        raise Refusal("not_understood", "no_palette_line", **facts)
    parts = (Note("sheet.which_line", prefix=call.prefix), *_listed(unit, found[:_PAGE], verb))
    return said(*parts, about=(unit,), figures=True).but(status="asked")


def _listed(unit: Unit, places: list[int], verb: str = "") -> list[Part]:
    lead = f"palette {quoted(unit.name)} {verb}".strip()
    options = []
    for place in places:
        line = unit.palette[place]
        # The comment is at the end, and is what a line is known by.
        brief = line if len(line) <= _SHOWN else f"{line[:20]}…{line[21 - _SHOWN :]}"
        options.append((f"{place + 1}. {brief}", f"{lead} #{place + 1}.{_mark(line)}"))
    return [*(label for label, _ in options), shows.Options("sheet.palette_menu", options)]


def _menu(call: Call, unit: Unit, page: int) -> Outcome:
    lead, count = f"palette {quoted(unit.name)}", len(unit.palette)
    parts: list[Part] = [Note("sheet.palette", unit=unit, count=count)]
    parts += _listed(unit, list(range(count))[page * _PAGE :][:_PAGE])
    if page:
        parts.append(shows.Offer("control.previous", f"{lead} #p{page - 1}"))
    if count > (page + 1) * _PAGE:
        parts.append(shows.Offer("control.further", f"{lead} #p{page + 1}"))
    parts += [Note("refusal.palette_how", prefix=call.prefix), shows.PaletteForm(f"{lead} add")]
    return said(*parts, about=(unit,), figures=True)


async def _add(call: Call, unit: Unit, text: str) -> Outcome:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise Refusal("not_understood", "palette_how", prefix=call.prefix)
    if len(lines) > limits.PALETTE + limits.PARAMS:
        raise Refusal("too_big", "file.sheet_room", limit=limits.PALETTE)
    named = dict(filter(None, map(kept.variable, lines)))
    after = fields.with_more(unit, "params", named)
    after = fields.with_more(after, "palette", [line for line in lines if not kept.variable(line)])
    check_weapons(call, unit, after)
    added = len(after.palette) - len(unit.palette)
    told = Note("sheet.added", unit=unit, lines=added, params=len(named))
    return await _changed(call, after, told, *map(shortened, lines[:_ECHOED]))


async def _remove(call: Call, unit: Unit, text: str) -> Outcome:
    found, certain = _meant(unit, text)
    if not certain:
        return _asking(call, unit, text, found, "remove")
    place, lines = found[0], unit.palette
    after = unit.changed(palette=lines[:place] + lines[place + 1 :])
    return await _changed(
        call, after, Note("sheet.removed", unit=unit, name=shortened(lines[place]))
    )


async def _changed(call: Call, after: Unit, told: Note, *lines: str) -> Outcome:
    if call.open_session is None:
        return await saved_with(call, after, ("params", "palette"), told, *lines)
    stage = Stage.of(call)
    stage.undoable = True
    stage.play.battle = stage.play.battle.with_units(after)
    stage.tell(told, after, figures=True, cover=Note("sheet.changed", unit=after))
    for line in lines:
        stage.tell(line, after, figures=True)
    return stage.close()
