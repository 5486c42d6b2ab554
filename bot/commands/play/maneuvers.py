"""Standard actions, reactions, checks and saves, for a game system that has them."""

import re
from dataclasses import replace as changed
from typing import Literal, get_args

from bot.access.authority import leading_unit
from bot.access.secrecy import is_secret
from bot.commands import completion
from bot.commands.registry import COMMANDS, Command, Param, command
from bot.formats.vocabulary import find
from bot.language.maneuvers import take_marks
from bot.language.names import match_units
from bot.language.reader import read
from bot.language.reading import Declaration, Unreadable
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Outcome
from bot.referee.bearers import speakers_units
from bot.referee.change import Stage
from bot.referee.declaring import check_running, declare, react
from bot.referee.groups import leading_units
from engine import actions as kinds
from engine.actions import ManeuverVerb
from engine.planning import check_started
from engine.refusal import Refusal
from engine.scores import ABILITIES
from engine.strike import Odds, Term
from engine.systems.protocol.maneuvers import Test
from engine.systems.registry import system_of
from engine.terms import Check
from engine.unit import Unit
from engine.views import View, public_view

_TESTS = {"save": ABILITIES, "check": (*ABILITIES, *get_args(Check))}
_DC = re.compile(r"(?:dc|難易度)? ?([0-9０-９]{1,2})$", re.IGNORECASE)
_TARGET = Param("target", complete=completion.targets)
_VERBS = completion.worded(*(f"deed.{verb}" for verb in get_args(ManeuverVerb) if verb != "push"))
_STANDARD = Param("standard_action", complete=_VERBS)
_ON = Param("target", required=False, complete=completion.units)
_DIFFICULTY = Param("dc", required=False)
_DECLARED = {
    "dash": (Param("cell", required=False, complete=completion.stops("run")),),
    "disengage": (),
    "grapple": (_TARGET,),
    "shove": (
        _TARGET,
        Param("shove_way", required=False, complete=completion.worded("block.shove_away")),
    ),
    "ready": (Param("text"),),
    "bonus": (_STANDARD, _ON),
}
_OURS = (*_DECLARED, "standard", "react", "check", "savingthrow")


async def _declare_line(call: Call) -> Outcome:
    return await declare(call, call.line)


for _name, _params in _DECLARED.items():
    command(_name, "unit", *_params)(_declare_line)


@command("standard", "unit", _STANDARD, _ON)
async def standard(call: Call) -> Outcome:
    """As a slash command, for the actions whose names other commands have."""
    return await declare(call, call.args)


def meant(call: Call, found: Command | None) -> Command | None:
    """`dodge`, `help`, `hide` and `save` name other commands too, and the rest of the line decides.

    Where there are no standard actions, their names are left to sentences and to other bots.
    """
    session = call.open_session
    if found is None or not (session and system_of(session.battle.rules).maneuvers.offered):
        return None if found and found.name in _OURS and not call.message.addressed else found
    view, bare = public_view(session.battle), not take_marks(call.args, [], figures=True)[1]
    if found.name == "save" and _names_a_save(call):
        return COMMANDS["savingthrow"]
    declared = {
        "defend": fold(call.line).startswith(("dodge", "回避")),
        "hide": bare or call.args[:1] in ",、;",
        "help": view.started and _names_a_unit(call),
    }
    return _AS_TYPED if declared.get(found.name) else found


_AS_TYPED = Command("standard", "unit", _declare_line)


def _names_a_unit(call: Call) -> bool:
    name = re.split("[,、;]", call.args)[0]
    units = match_units(name, public_view(call.battle)) if name else []
    whole = any(fold(name) in map(fold, (unit.name, *unit.nicknames)) for unit in units)
    return whole or (bool(units) and fold(name) not in COMMANDS)


def _names_a_save(call: Call) -> bool:
    try:
        _test_in(call, "save")
    except Refusal as refusal:
        # With an ability and a DC, it is no encounter's name, whoever was meant.
        aimed = refusal.reason != "which_test" and _DC.search(call.args) is not None
        return aimed or refusal.reason in ("not_your_unit", "whose_roll", "no_sheet")
    return True


def _test_in(call: Call, kind: Literal["save", "check"]) -> tuple[list[Unit], Test]:
    """`[UNITS] ABILITY [DC]`, with any marks."""
    names = [unit.name for unit in public_view(call.battle).units]
    marks, text = take_marks(call.args, names, figures=True)
    dc = _DC.search(text)
    words = text[: dc.start() if dc else None].split()
    cut = next((i for i in range(len(words)) if find(" ".join(words[i:]), _TESTS[kind])), None)
    if cut is None or marks.words.keys() - {"advantage", "disadvantage"}:
        raise Refusal("not_understood", "which_test", text=call.args[:60], prefix=call.prefix)
    said = Odds(
        terms=(Term(name="declared", value=marks.hit),) if marks.hit else (),
        advantage=("declared",) * ("advantage" in marks.words),
        disadvantage=("declared",) * ("disadvantage" in marks.words),
        dice=(("declared", marks.dice),) if marks.dice else (),
    )
    name = str(find(" ".join(words[cut:]), _TESTS[kind]))
    return _rollers(call, " ".join(words[:cut])), Test(kind, name, dc and int(dc[1]), said)


def _rollers(call: Call, names: str) -> list[Unit]:
    """A team's fallen do not roll."""
    if not names:
        return [_own_unit(call)]
    units, rest = leading_units(changed(call, args=names))
    if rest:
        raise Refusal("not_understood", "which_test", text=rest[:60], prefix=call.prefix)
    for unit in units:
        _check_runs(call, unit)
    place = {unit: index for index, unit in enumerate(call.battle.order)}
    standing = [unit for unit in units if not unit.down] or units
    return sorted(standing, key=lambda unit: place.get(unit.id, len(place)))


def _own_unit(call: Call) -> Unit:
    units = speakers_units(call)
    if len(units) > 1:
        known = [unit for unit in units if not is_secret(call.battle, unit)]
        raise Refusal("not_understood", "whose_roll", units=known[:12])
    return units[0]


def _check_runs(call: Call, unit: Unit) -> None:
    if not call.is_gm and unit.player != call.user:
        raise Refusal("not_allowed", "not_your_unit", unit=unit)


def _roll(call: Call, kind: Literal["save", "check"]) -> Outcome:
    (units, test), stage = _test_in(call, kind), Stage.of(call)
    for unit in units:
        system_of(call.battle.rules).maneuvers.test(stage.play, unit.id, test)
    return stage.close()


def _named(kind: str) -> Param:
    names = completion.worded(*(f"names.{name}" for name in _TESTS[kind]))
    return Param("test", complete=names)


@command("check", "anyone", _named("check"), _DIFFICULTY)
async def check(call: Call) -> Outcome:
    return _roll(call, "check")


@command("savingthrow", "anyone", _named("save"), _DIFFICULTY)
async def saving_throw(call: Call) -> Outcome:
    return _roll(call, "save")


@command("react", "anyone", Param("declaration"))
async def react_now(call: Call) -> Outcome:
    """`react [UNIT] ACTION`: what was readied, or an ability that is a reaction."""
    check_running(call)
    check_started(call.battle)
    unit, text = _reactor(call)

    def one_action(view: View) -> tuple[kinds.Action, ...]:
        reading = read(text, view, view.by_id[unit.id], commanded=True)
        if isinstance(reading, Unreadable):
            raise reading.refusal
        actions = reading.actions if isinstance(reading, Declaration) else ()
        if len(actions) != 1 or isinstance(actions[0], kinds.End | kinds.Delay):
            raise Refusal("not_understood", "one_reaction")
        return actions

    return react(call, unit, one_action)


def _reactor(call: Call) -> tuple[Unit, str]:
    """Unnamed, it is the speaker's only unit, or the only one with an action readied."""
    try:
        unit, rest = leading_unit(call)
    except Refusal:
        pass
    else:
        if rest[:1] not in ("", "を", "に"):
            _check_runs(call, unit)
            return unit, rest
    own = [u for u in public_view(call.battle).standing if u.player == call.user]
    own = own or [u for u in public_view(call.battle).standing if call.is_gm]
    units = [unit for unit in own if unit.stance.readied is not None] or own
    if not units:
        raise Refusal("not_allowed", "no_sheet", prefix=call.prefix)
    if len(units) > 1:
        raise Refusal("not_understood", "whose_roll", units=units[:12])
    return call.battle.by_id[units[0].id], call.args
