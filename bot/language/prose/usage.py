"""Whether the clauses made of a part make use of each of its nouns."""

from collections.abc import Callable

from bot.language.clause import Clause, Heading
from bot.language.names import units_at
from bot.language.prose.parts import AIMED, BLOWS, HANDLING, ON_A_UNIT, family
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import Token
from engine.board.cell import Direction
from engine.board.grid import angle_between, bearing
from engine.lengths import in_cells

_ASKEW = 70
"""Degrees."""
_WITH_A_UNIT = frozenset({"hand_over", "use", "mount", "cling", "delay", "skill"}) | ON_A_UNIT
_WITH_A_CELL = frozenset({"open", "close", "dismount"})
_WITH_A_FIGURE = frozenset({"fly", "dive", "ward"})
_WITH_A_THING = HANDLING | {"sheathe", "sense"}


def is_used(noun: Token, clauses: list[Clause], setting: Setting) -> bool:
    if noun.kind == "cell" and noun.value == setting.actor.at:
        return True
    test = _TESTS.get(noun.kind, _thing)
    return any(test(noun, clause, setting) for clause in clauses)


def _goes(clause: Clause) -> bool:
    return clause.verb in family("move") and (clause.verb != "fly" or clause.number is None)


def _turns(clause: Clause) -> bool:
    return clause.verb in family("face")


def _unit(noun: Token, clause: Clause, setting: Setting) -> bool:
    ids, view = set(noun.value.ids), setting.view
    if clause.verb in ("disengage", "escape", "hide") and noun.mark == "from":
        return True
    if _goes(clause) and clause.cells:
        distance = view.board.grid.distance
        return not ids or any(distance(view.by_id[id_].at, clause.cells[0]) <= 1 for id_ in ids)
    if clause.verb in AIMED - {"skill"}:
        if _asks_for_more(noun, clause):
            return False
        read = clause.units
    else:
        takes_one = clause.verb in _WITH_A_UNIT or _goes(clause) or _turns(clause)
        read = clause.units[:1] if takes_one else []
    return not ids or any(not ids.isdisjoint(referent.ids) for referent in read)


def _asks_for_more(noun: Token, clause: Clause) -> bool:
    """Than one blow from where it stands: "from behind", "both" of one, or one unit named twice."""
    referent = noun.value
    if (referent.role, noun.mark) == ("behind", "from"):
        return True
    return len(referent.ids) == 1 and (referent.role == "all" or clause.units.count(referent) > 1)


def _cell(noun: Token, clause: Clause, setting: Setting) -> bool:
    if _goes(clause) or _turns(clause) or clause.verb in _WITH_A_CELL:
        return noun.value in (*clause.cells, *clause.via)
    there = {unit.id for unit in units_at(setting.view, noun.value)}
    aimed = clause.verb in AIMED and noun.value in clause.cells
    return aimed or any(not there.isdisjoint(referent.ids) for referent in clause.units)


def _heading(noun: Token, clause: Clause, setting: Setting) -> bool:
    if clause.verb in AIMED:
        aimed = any(leg.heading == noun.value for leg in clause.legs)
        return aimed or any(referent.role for referent in clause.units)
    if _goes(clause) and (clause.cells or clause.units):
        return _leads_there(noun.value, clause, setting)
    return bool(clause.legs) and (_goes(clause) or not (clause.cells or clause.units))


def _leads_there(heading: Heading, clause: Clause, setting: Setting) -> bool:
    """ "Back to E6" and "up to the orc" go where they say. "Walk E3 east" may mean a facing."""
    if heading.frame in ("body", "vague") or (heading.frame == "screen" and heading.value in "NS"):
        return True
    view, grid = setting.view, setting.view.board.grid
    goals = clause.cells or [view.by_id[id_].at for id_ in clause.units[0].ids]
    way, start = grid.heading(Direction(heading.value)), grid.centre(setting.actor.at)
    return any(angle_between(bearing(start, grid.centre(goal)), way) < _ASKEW for goal in goals)


def _figure(noun: Token, clause: Clause, setting: Setting) -> bool:
    if clause.number is not None:
        return clause.verb in _WITH_A_FIGURE
    if _turns(clause):
        degrees = [leg.heading.value for leg in clause.legs[:1] if leg.heading]
        return degrees == [str(noun.value)]
    length = noun.value.length if noun.kind == "leg" else str(noun.value)
    if not _goes(clause) or noun.kind == "degrees":
        return False
    if noun.kind == "number" and (clause.cells or clause.units):
        return False
    if clause.cells:
        cells = setting.view.board.grid.distance(setting.actor.at, clause.cells[0])
        if noun.kind == "leg" and not _leads_there(noun.value.heading, clause, setting):
            return False
        return length == "all" or in_cells(length, setting.view.options) == cells
    return bool(clause.legs)


def _weapon(noun: Token, clause: Clause, setting: Setting) -> bool:
    """A unit whose weapons are not listed has whatever the player says, but no named spell."""
    names = noun.value[1]
    if clause.verb not in AIMED:
        return _thing(noun, clause, setting)
    if not names:
        return not setting.actor.weapons and noun.form != "spell"
    return not set(names).isdisjoint(clause.weapons)


def _thing(noun: Token, clause: Clause, setting: Setting) -> bool:
    if noun.kind == "door":
        return clause.verb in ("open", "close", "to_door")
    if noun.kind == "skill":
        return clause.text == str(noun.value)
    return clause.verb in _WITH_A_THING and clause.text == setting.words(noun)


_TESTS: dict[str, Callable[[Token, Clause, Setting], bool]] = {
    "unit": _unit,
    "cell": _cell,
    "heading": _heading,
    "weapon": _weapon,
    "modifier": lambda noun, clause, setting: clause.verb in BLOWS and bool(clause.modifiers),
    **dict.fromkeys(("leg", "length", "number", "degrees"), _figure),
}
