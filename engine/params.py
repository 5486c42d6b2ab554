"""`{DEX}` in dice: a param, a counter's current value or a figure of the unit's own."""

import re
from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import cast, get_args

from engine import limits
from engine.counters import folded, spelling
from engine.dice.sums import Sum, parse_sum
from engine.refusal import Refusal
from engine.scores import ABILITIES, modifier, proficiency, score
from engine.terms import Stat
from engine.unit import Unit

REFERENCE = re.compile(r"[{｛]([^{}｛｝\n]{1,100})[}｝]")
_SCORES = {f"{ability}_score": ability for ability in ABILITIES}
_MODIFIERS = {f"{ability}{mod}": ability for ability in ABILITIES for mod in ("", "_mod")}
OF_ABILITIES = (*_SCORES, *_MODIFIERS, "proficiency")
"""The figures that only a unit with ability scores has."""
FIGURES = ("hp", "extra_hp", "initiative", *get_args(Stat), *OF_ABILITIES)
"""The fields of a unit that dice may name."""
_DEPTH = 20


def check(params: Mapping[str, str]) -> None:
    """Refuses a param that refers to itself, directly or through others."""
    graph = {folded(name): map(folded, REFERENCE.findall(value)) for name, value in params.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        name = next(name for name in params if folded(name) == cycle.args[1][0])
        raise Refusal("not_understood", "param_circle", name=name) from None


def expand(
    text: str, unit: Unit, field_of: Callable[[str], str | None] = folded, *, strict: bool = True
) -> str:
    """With each `{name}` replaced by its text. `field_of` knows the fields' other names.

    A name that the unit lacks is refused if `strict`, and otherwise left as it is.
    """
    if not REFERENCE.search(text):
        return text
    known = {folded(name): value for name, value in unit.params.items()}
    known |= {folded(name): str(counter.now) for name, counter in unit.counters.items()}

    def value(reference: re.Match[str]) -> str:
        name = reference[1]
        found = known.get(folded(spelling(name, known) or name)) or _figure(unit, field_of(name))
        if found is None and strict:
            raise unknown(unit, name)
        return found or reference[0]

    for _ in range(_DEPTH):
        text, before = REFERENCE.sub(value, text), text
        if len(text) > limits.MESSAGE_LENGTH:
            break
        if text == before:
            return text
    raise Refusal("too_big", "params_too_deep")


def unknown(unit: Unit, name: str) -> Refusal:
    return Refusal("cannot", "no_param", unit=unit, name=name[: limits.NAME_LENGTH])


def with_name(text: str, unit: Unit) -> str:
    """`{name}` in a comment is the unit's."""
    return REFERENCE.sub(lambda found: unit.name if folded(found[1]) == "name" else found[0], text)


def sum_for(unit: Unit, text: str) -> Sum:
    """Dice that may name the unit's figures, such as its weapon's damage."""
    return parse_sum(expand(text, unit).replace(" ", ""))


def _figure(unit: Unit, field: str | None) -> str | None:
    if field is None or field not in FIGURES:
        return None
    if field in OF_ABILITIES:
        return str(_of_abilities(unit, field)) if unit.abilities else None
    figure = unit.ap_left if field == "ap" else getattr(unit, field)
    if not isinstance(figure, int):
        return None
    lasting = field != "ap" and field in get_args(Stat)
    return str(unit.stat(cast(Stat, field)) if lasting else figure)


def _of_abilities(unit: Unit, field: str) -> int:
    """An ability's bare name is its modifier, since that is what dice add."""
    if field in _SCORES:
        return score(unit, _SCORES[field])
    return modifier(unit, _MODIFIERS[field]) if field in _MODIFIERS else proficiency(unit.level)
