"""The GM's corrections. Each is announced and logged, as far as it is public."""

import re
from itertools import islice

from bot.access.authority import display_names, leading_unit, named_user
from bot.access.secrecy import is_secret
from bot.commands import completion
from bot.commands.completion import UNIT
from bot.commands.gm.targets import TARGETS, given_units
from bot.commands.registry import Param, command
from bot.formats import fields
from bot.formats.sheet import COLOURS, team
from bot.formats.text import narrow
from bot.formats.topics import worded_value
from bot.formats.typed import field_for
from bot.formats.vocabulary import name_of
from bot.language.accounting import misused, nothing_more, unused
from bot.language.asides import check_only_a_name, not_a_name
from bot.language.changes import Change
from bot.language.keywords import (
    as_named,
    keyword,
    take_keywords,
    without_particles,
    word_and_value,
)
from bot.language.names import is_reserved
from bot.language.places import read_cell
from bot.language.quoting import is_quoted, unquoted, words_of
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part
from bot.referee.change import Stage
from bot.referee.counting import check_weapons, count, tell_entry
from bot.referee.groups import acting_last, leading_units
from bot.referee.sides import keep_side, team_meant
from engine import corrections, counters
from engine.fog import out_of_sight
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import placing_view, public_view

_ALLIED = 20
_BANDED = ("hp", "max_hp", "extra_hp", "current_hp", "troops", "counters", "params", "palette")
_LINKS = ("riding", "owner")
_FREE_TEXT = ("name", "nicknames", "team")
_FIELD_AND_FIGURE = re.compile(r"([^\s\d=+-]+) ?(?:=|[+-]?\d)")
_COMPOUND = re.compile(r"([^\s=]+?) ?([+-])= ?(.+)")
_JOINED = re.compile(r"^(?:[,、と&\s]|(?:and|with)\s)+")
_POOL = re.compile(r"[0-9]+ ?/ ?(?:[0-9]+|-)")
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")
_NAME_END = re.compile(r"(?<=[^\s=＝])(?=[\s=＝])")
_LONGEST_NAME = 4
"""Words."""
_BECOMES = re.compile(r"^(?:to|is)\s+|\sに$")
_SIGNED = re.compile(r"[+-][0-9.]+")


def _settable(call: Call) -> list[str]:
    try:
        units = leading_units(call)[0] if call.is_gm else []
    except Refusal:
        units = []
    return [
        *(name for unit in units for name in unit.counters),
        *fields.field_names(call.words.lang),
    ]


_FIELD_NAMES = completion.offering(_settable)


@command("set", "gm", TARGETS, Param("field", complete=_FIELD_NAMES), Param("value"))
async def set_field(call: Call) -> Outcome:
    units, rest = leading_units(call)
    (word, value), stage = _field_and_value(call, rest, units), Stage.of(call)
    if any(counters.spelling(word, unit.counters) for unit in units):
        _set_counter(stage, units, word, value)
    elif not fields.is_field_name(word) and all(counters.spelling(word, u.params) for u in units):
        for unit in units:
            _set_param(stage, unit, word, value)
    else:
        if field_for(fields.field_key(word), value) in _FREE_TEXT and value not in _quotations(
            rest
        ):
            _check_one_value(value)
        for unit in acting_last(call, units):
            _set(stage, stage.play[unit.id], word, value)
    return stage.close()


def _quotations(text: str) -> list[str]:
    return [
        unquoted(word) for word in words_of(re.sub("[=＝]", " ", text, count=1)) if is_quoted(word)
    ]


def _check_one_value(value: str) -> None:
    """`set Orc name Grok hp 5` sets one field, so the rest must not end up in the name."""
    check_only_a_name(value)
    words = narrow(value).split()
    for at in range(1, len(words)):
        pair = _FIELD_AND_FIGURE.match(rest := " ".join(words[at:]))
        hides = keyword(rest, "hidden") and not rest.istitle()
        if hides or (pair and fields.is_field_name(pair[1])):
            raise not_a_name(rest)


def _set_counter(stage: Stage, units: list[Unit], name: str, value: str) -> None:
    """`-3` changes it, `7` sets it, and `7/12` gives it a new maximum too."""
    amount = narrow(value)
    if not _POOL.fullmatch(amount):
        count(stage, units, Change(name, amount.lstrip("="), not amount.startswith(("+", "-"))))
        return
    for unit in units:
        after = fields.with_entry(unit, "counters", name, amount)
        stage.play.battle = stage.play.battle.with_units(after)
        tell_entry(stage, after, "counters", name)


def _set_param(stage: Stage, unit: Unit, name: str, value: str) -> None:
    old, value = unit.params[counters.spelling(name, unit.params) or name], narrow(value)
    if value.startswith(("+", "-")):
        figures = _WHOLE.fullmatch(old) and _WHOLE.fullmatch(value)
        value = str(int(old) + int(value)) if figures else old + value
    after = fields.with_entry(unit, "params", name, value.removeprefix("="))
    check_weapons(stage.call, unit, after)
    stage.play.battle = stage.play.battle.with_units(after)
    tell_entry(stage, after, "params", name)


def _set(stage: Stage, unit: Unit, word: str, value: str) -> None:
    call, battle = stage.call, stage.play.battle
    key = field_for(fields.field_key(word), value)
    if key == "player":
        after = unit.changed(player=None if keyword(value, "none") else named_user(call, value))
    else:
        # A hidden unit gives way to a visible one's new name, place or size.
        whole = key in _LINKS or is_secret(battle, unit)
        known = battle if whole else placing_view(battle)
        after = fields.set_field(unit, word, value, known)
    if key == "team":
        after = after.changed(team=team_meant(battle, after.team))
    if after.name != unit.name and is_reserved(after.name):
        raise Refusal("not_understood", "reserved_name", name=after.name)
    facts = {"unit": unit, "field": name_of(key, call.words.lang)}
    told = Note("correct.set", value=_new_value(stage, after, key) or value, **facts)
    other = battle.by_id.get(fields.field_value(after, key)) if key in _LINKS else None
    subject = after if out_of_sight(battle, after) else unit
    about = (subject, other) if other else (subject,)
    stage.tell(told, *about, figures=key in _BANDED, cover=Note("correct.set_unseen", **facts))
    corrections.amend(stage.play, after)
    keep_side(stage.play, battle)
    if key == "initiative":
        stage.tell_order(unit)


def _field_and_value(call: Call, text: str, units: list[Unit]) -> tuple[str, str]:
    """A name may be of several words: `temp hp 5`, `hit dice -1`."""
    named = [name for unit in units for name in (*unit.counters, *unit.params)]
    for found in reversed(list(islice(_NAME_END.finditer(text), 1, _LONGEST_NAME))):
        name, rest = text[: found.start()], text[found.start() :]
        if rest.strip() and (fields.is_field_name(name) or counters.spelling(name, named)):
            return name, _one_word_and_value(call, f"field{rest}")[1]
    return _one_word_and_value(call, text)


def _one_word_and_value(call: Call, text: str) -> tuple[str, str]:
    """`hit=-3` and `hit to -3` set the figure, while `hit -3` and `hit-=3` change it."""
    if change := _COMPOUND.fullmatch(narrow(text)):
        return change[1], change[2] + change[3]
    usage = misused(text, Refusal("not_understood", "set_how", prefix=call.prefix))
    word, value = word_and_value(text, usage)
    before, _, after = text.rpartition(value)
    worded = keyword("".join(before.split()[-1:]), "becomes") or keyword(after.strip(), "becomes")
    sets = narrow(before).endswith("=") or worded
    if sets and _SIGNED.fullmatch(narrow(value)):
        return word, f"={value}"
    return word, unquoted(value if sets else as_named(_BECOMES.sub("", value)))


def _new_value(stage: Stage, after: Unit, key: str) -> Part:
    """In the table's words. Empty where what was typed says it best."""
    new, words = fields.field_value(after, key), stage.words
    if key == "player" and new:
        return display_names(stage.session, [new])[0]
    if key == "abilities":
        return words.show([f"{name_of(name, words.lang)} {score}" for name, score in new.items()])
    if key == "team":
        return shows.Team(new)
    if key in ("statuses", "tags"):
        return words.show([worded_value(each, words) for each in new])
    if key == "altitude" and words.cell_feet:
        return words.length(new)
    if key == "depth":
        return words("length.feet", feet=new)
    if key == "move" and isinstance(new, str):
        return new.removesuffix("sq")
    figure = isinstance(new, int | float) and key not in _LINKS
    named = new and key in ("facing", "size", "mode", "trait")
    return worded_value(new, words) if figure or named else ""


@command("place", "gm", UNIT, Param("cell"))
async def place(call: Call) -> Outcome:
    unit, rest = leading_unit(call)
    cell = read_cell(without_particles(rest))
    if cell is None:
        raise misused(rest, Refusal("not_understood", "place_how", prefix=call.prefix))
    stage = Stage.of(call)
    corrections.place(stage.play, unit.id, cell)
    return stage.close()


@command("remove", "gm", TARGETS)
async def remove(call: Call) -> Outcome:
    stage = Stage.of(call)
    for unit in given_units(call, fallen=True):
        stage.tell(Note("correct.removed", unit=unit), unit)
        battle = stage.play.battle
        if any(goal.defeat == unit.id and goal != battle.won for goal in public_view(battle).goals):
            stage.tell(Note("goal.lapsed", unit=unit), unit)
        elif any(goal.defeat == unit.id and goal != battle.won for goal in battle.goals):
            stage.tell(Note("goal.lapsed", unit=unit), secret=True)
        corrections.remove(stage.play, unit.id)
    return stage.close()


@command("swap", "gm", UNIT, Param("other", complete=completion.units))
async def swap(call: Call) -> Outcome:
    first, rest = leading_unit(call)
    second, rest = leading_unit(call, _JOINED.sub("", rest))
    nothing_more(rest)
    if first.initiative is None or second.initiative is None:
        raise Refusal("not_now", "no_initiative")
    stage = Stage.of(call)
    text = Note("correct.swapped", unit=first, other=second)
    stage.tell(text, first, second)
    corrections.swap_initiative(stage.play, first.id, second.id)
    stage.tell_order(first, second)
    return stage.close()


@command("ally", "gm", Param("teams"))
async def ally(call: Call) -> Outcome:
    """Makes teams allies, or with `remove` takes them out of their alliances."""
    parting, text = take_keywords(call.args.replace("、", " ").replace(",", " "), "remove")
    named = [word for word in text.split() if not keyword(word, "and", "with")]
    if lost := [word for word in named[:_ALLIED] if team(word) is None] + named[_ALLIED:]:
        raise unused(" ".join(lost))
    meant = (team_meant(call.battle, team(word)) for word in named)
    teams = tuple(dict.fromkeys(filter(None, meant)))
    if len(teams) < (1 if parting else 2):
        raise misused(call.args, Refusal("not_understood", "ally_how", prefix=call.prefix))
    old = call.battle.alliances
    _check_teams(call, teams)
    left = (tuple(each for each in group if each not in teams) for group in old)
    joined = (*(group for group in old if not set(group) <= set(teams)), teams)[-_ALLIED:]
    stage = Stage.of(call)
    stage.play.change(alliances=tuple(g for g in left if len(g) > 1) if parting else joined)
    names = [shows.Team(each) for each in teams]
    stage.tell(Note("correct.parted" if parting else "correct.allied", teams=names))
    return stage.close()


def _check_teams(call: Call, teams: tuple[str, ...]) -> None:
    """A colour may be allied before its units arrive. Only teams in sight are listed."""
    known = {unit.team for unit in call.battle.units}.union(*call.battle.alliances, COLOURS)
    if unknown := [name for name in teams if name not in known]:
        seen = dict.fromkeys(unit.team for unit in public_view(call.battle).units if unit.team)
        names = [name_of(name, call.words.lang) for name in seen] or "-"
        raise Refusal("not_understood", "no_such_team", name=unknown[0], teams=names)
