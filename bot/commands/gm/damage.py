"""Damage and effects that the GM deals by decree."""

import re
from typing import cast, get_args

from bot.access.secrecy import channel_view, is_secret
from bot.commands.gm.targets import TARGETS
from bot.commands.registry import Param, command
from bot.formats.vocabulary import find
from bot.language.accounting import unused
from bot.language.asides import aside_in
from bot.language.effects import read_effect
from bot.language.keywords import keyword, take_keywords, without_particles
from bot.language.quoting import unquoted
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, refused
from bot.referee.bearers import field_of, speakers_units
from bot.referee.change import Stage
from bot.referee.conditions import with_terms
from bot.referee.groups import leading_units
from engine import corrections, counters, params
from engine.combat import effects, harm
from engine.dice.sums import parse_sum
from engine.refusal import Refusal
from engine.strike import Term
from engine.systems.registry import system_of
from engine.terms import Element, Stat, Status
from engine.unit import Effect, Unit

_ARMOUR: tuple[Stat, ...] = ("armour", "blessing")
_NO_LONGER = re.compile(
    r"(?i)(?:is )?(?:not|no longer) (\D+)"
    r"|の?(\D+?)(?:[をは]?(?:解除|削除|外す|治す)|が(?:治る|切れる)|\s+(?:なし|無し))"
)
_ON = re.compile(r"^に(?=[^ぁ-ゖ])|^(?:is|are|becomes?|gets?|gains?) (?:now )?")


@command("damage", "gm", TARGETS, Param("amount"))
async def damage(call: Call) -> Outcome:
    """The figure is final, unless `armour` is added. A negative one heals."""
    units, rest = leading_units(call)
    flags, amount = take_keywords(rest, "armour")
    amount, element = _typed(without_particles(amount))
    if not amount:
        raise Refusal("not_understood", "damage_how", prefix=call.prefix)
    if params.REFERENCE.search(amount):
        amount = params.expand(amount, _dealer(call), field_of)
    secret = all(is_secret(call.battle, unit) for unit in units)
    rolled, stage = parse_sum(amount).roll(call.dice, secret=secret), Stage.of(call)
    if element and (flags or rolled.value < 0):
        raise unused(rest)
    if rolled.value < 0 and flags:
        raise unused(" ".join(word for word in rest.split() if keyword(word, "armour")))
    for unit in units:
        if rolled.value < 0:
            harm.heal(stage.play, unit.id, -rolled.value)
            continue
        if element:
            system_of(call.battle.rules).upkeep.harm(stage.play, unit.id, *rolled, element)
            continue
        terms = tuple(
            Term(name=s, value=-unit.stat(s)) for s in _ARMOUR if flags and unit.stat(s) > 0
        )
        harm.hurt(stage.play, unit.id, rolled.value, terms, shown=rolled.shown)
    corrections.resume(stage.play)
    return stage.close()


def _typed(amount: str) -> tuple[str, Element | None]:
    """`8D6 fire` is dice and a type of damage, which the target may resist."""
    figure, _, word = amount.rpartition(" ")
    element = find(word, get_args(Element)) if figure else None
    return (figure, cast(Element, element)) if element else (amount, None)


def _dealer(call: Call) -> Unit:
    """The working is told openly, so it names only figures that the channel may see."""
    units = speakers_units(call)
    seen = channel_view(call.battle).by_id.get(units[0].id)
    if len(units) > 1 or seen is None or seen.veiled:
        raise Refusal("cannot", "no_open_sheet")
    return units[0]


@command("effect", "gm", TARGETS, Param("effect"))
async def effect(call: Call) -> Outcome:
    """`effect UNIT remove NAME` lifts an effect or a status, and with no name all of them."""
    units, rest = leading_units(call)
    denied, stage = _NO_LONGER.fullmatch(rest), Stage.of(call)
    name = (denied[1] or denied[2]).strip() if denied else _to_lift(rest)
    name = "" if name and keyword(name, "all") else name
    bearers = [unit for unit in units if name is not None and any(_named(unit, name))]
    # The keyword may instead be part of a new effect, as in `off balance` or `clear mind hit+5`.
    if name is not None and (bearers or denied or not _has_substance(rest)):
        for unit in bearers or units:
            _lift(stage, stage.play[unit.id], name)
    else:
        text = _ON.sub("", rest)
        last = (text.split()[1:] or [""])[-1]
        if word := last if keyword(last, "in_secret") else aside_in(text, "secrecy"):
            return refused(Refusal("cannot", "no_secret_effect", word=word[:100]), to="sender")
        known = _of_an_ability(call, text)
        given, notes = (known, []) if known else with_terms(call, text)
        for unit in units:
            _give(stage, stage.play[unit.id], given)
        for note in notes:
            stage.tell(note, min(units, key=lambda unit: is_secret(call.battle, unit)))
    return stage.close()


def _of_an_ability(call: Call, text: str) -> Effect | None:
    """`ability Venom`, for a hit that the table has judged. The current unit's comes first."""
    word, *rest = text.split(maxsplit=1) or [""]
    if not rest or not keyword(word, "an_ability"):
        return None
    name = fold(unquoted(rest[0]))
    for units in (speakers_units(call), call.battle.units):
        known = [w.effect for u in units for w in u.weapons if w.effect and fold(w.name) == name]
        if any(effect != known[0] for effect in known):
            raise Refusal("not_understood", "abilities_differ", name=rest[0])
        if known:
            return known[0]
    return None  # Such as `ability drain hit-2`.


def _give(stage: Stage, unit: Unit, given: Effect) -> None:
    """A bare status becomes the unit's own, so that standing up ends `prone`."""
    for name in given.tick.keys() - {"hp"}:
        counters.name_on(unit, name)
    status = _status(given.name, given.statuses)
    if status is None or given != Effect(name=given.name, statuses=(status,)):
        effects.give(stage.play, unit.id, given)
        return
    _tell(stage, "event.EffectBegan", unit, status)
    statuses = tuple(dict.fromkeys((*unit.statuses, status)))
    corrections.amend(stage.play, unit.changed(statuses=statuses))


def _lift(stage: Stage, unit: Unit, name: str) -> None:
    named, statuses = _named(unit, name)
    if not named and not statuses:
        names = shows.Conditions(unit)
        raise Refusal("not_understood", "no_such_effect", unit=unit, name=name[:32], names=names)
    effects.lift(stage.play, unit.id, named)
    for status in statuses:
        _tell(stage, "event.EffectEnded", unit, status)
    others = tuple(status for status in unit.statuses if status not in statuses)
    corrections.amend(stage.play, stage.play[unit.id].changed(statuses=others))


def _tell(stage: Stage, key: str, unit: Unit, status: Status) -> None:
    stage.tell(Note(key, unit=unit, effect=Note(f"status.{status}")), unit)


def _named(unit: Unit, name: str) -> tuple[list[Effect], list[Status]]:
    """The effects, and the unit's own statuses, that go by a name."""
    status = _status(name, unit.conditions)
    named = [e for e in unit.effects if fold(name) in ("", fold(e.name)) or status in e.statuses]
    return named, [own for own in unit.statuses if own == status or not name]


def _status(name: str, among: tuple[Status, ...]) -> Status | None:
    return next((status for status in among if find(name, [status])), None)


def _to_lift(text: str) -> str | None:
    """The name in `remove NAME` or `NAME remove`."""
    words = text.split() or [""]
    if keyword(words[0], "remove"):
        return " ".join(words[1:])
    return " ".join(words[:-1]) if keyword(words[-1], "remove") else None


def _has_substance(text: str) -> bool:
    """Whether it reads as an effect that does something, and is not named by a keyword alone."""
    try:
        read = read_effect(text)
    except Refusal:
        return False
    return read != Effect(name=read.name) and not keyword(read.name, "remove")
