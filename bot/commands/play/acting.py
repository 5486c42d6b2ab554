"""The current unit's commands. One grammar reads them all, which is what lets them chain."""

from typing import get_args

from bot.access import stamps
from bot.access.authority import acting_unit, named_unit
from bot.access.secrecy import is_secret
from bot.commands import completion
from bot.commands.completion import ANY_UNIT, UNIT
from bot.commands.registry import Param, command
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.declaring import attempt, check_running, declare
from engine.actions import End
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.terms import Mode
from engine.turns import order

_TARGET = Param("target", complete=completion.targets)
_WEAPON = Param("weapon", required=False, lead="with", complete=completion.weapons)
_MODIFIERS = Param("modifiers", required=False)
_ITEM = Param("item", required=False, complete=completion.weapons)
_ANY_CELL = Param("cell", required=False)
_EFFECT = Param("effect", required=False)
_MODES = completion.worded(*(f"mode.{mode}" for mode in get_args(Mode)))

_ACTIONS: dict[str, tuple[Param, ...]] = {
    "walk": (
        Param("cell", complete=completion.stops("walk")),
        Param("via", required=False, lead="via"),
    ),
    "run": (Param("cell", complete=completion.stops("run")),),
    "step": (Param("cell", complete=completion.stops("step")),),
    "jump": (Param("cell"),),
    "wait": (),
    "face": (Param("direction", complete=completion.directions),),
    "fly": (Param("level", required=False, complete=completion.offering(lambda call: (1, 2))),),
    "land": (),
    "dive": (Param("feet", required=False),),
    "surface": (),
    "mode": (Param("mode", complete=_MODES),),
    **dict.fromkeys(("attack", "shoot", "cast"), (_TARGET, _WEAPON, _MODIFIERS)),
    "heal": (Param("target", complete=completion.friends), _WEAPON),
    "support": (Param("target", complete=completion.units), _EFFECT),
    "ward": (Param("radius", required=False, lead="radius"), _EFFECT),
    "skill": (Param("name", complete=completion.skills), UNIT),
    "sense": (Param("text", required=False),),
    "seek": (),
    "lie": (),
    "stand": (),
    "equip": (_ITEM,),
    "use": (_ITEM,),
    "open": (_ANY_CELL,),
    "close": (_ANY_CELL,),
    "mount": (ANY_UNIT,),
    "dismount": (_ANY_CELL,),
    "do": (Param("text"), Param("ap")),
    "delay": (ANY_UNIT,),
    "end": (),
}


async def _declare_line(call: Call) -> Outcome:
    return await declare(call, call.line)


for _name, _params in _ACTIONS.items():
    command(_name, "unit", *_params)(_declare_line)


@command("act", "unit", Param("declaration"))
async def act(call: Call) -> Outcome:
    """Any declaration at all: chains, sentences, and the actions too rare for a slash command."""
    return await declare(call, call.args)


@command("force", "gm", Param("declaration"))
async def force(call: Call) -> Outcome:
    return await declare(call, call.args, forced=True)


@command("next", "gm")
async def next_turn(call: Call) -> Outcome:
    stamps.check_turn(call)
    return await attempt(call, acting_unit(call), [End()])


@command("select", "unit", UNIT)
async def select(call: Call) -> Outcome:
    _check_phase(call)
    unit = named_unit(call, call.args)
    if not call.is_gm and unit.player != call.user:
        raise Refusal("not_allowed", "not_your_unit", unit=unit)
    if call.battle.turn_of(unit.id) is None:
        raise Refusal("not_your_turn", "no_open_turn", unit=unit)
    stage = Stage.of(call)
    stage.tell(Note("turn.selected", unit=unit), unit)
    order.select(stage.play, unit.id)
    return stage.close()


@command("endphase", "unit")
async def end_phase(call: Call) -> Outcome:
    """Ends the turns of all the sender's units in this phase. The GM's ends everyone's.

    A hidden team's phase is open alongside a visible one, which goes on.
    """
    stamps.check_turn(call)
    _check_phase(call)
    actor, stage = acting_unit(call), Stage.of(call)
    units = [(turn, call.battle.by_id[turn.unit]) for turn in call.battle.turns]
    ending = [
        (turn, unit)
        for turn, unit in units
        if (call.is_gm or unit.player == call.user)
        and (unit.team == actor.team or not is_secret(call.battle, actor))
    ]
    seen = (unit for _, unit in ending if not is_secret(call.battle, unit))
    stage.tell(Note("turn.phase_ended"), next(seen, actor))
    for turn, _ in ending:
        now = stage.play.battle
        if turn in now.turns and now.round == call.battle.round:
            order.end_turn(stage.play, turn.unit)
    return stage.close()


def _check_phase(call: Call) -> None:
    check_running(call)
    if not system_of(call.battle.rules).turns.by_team:
        raise Refusal("cannot", "no_phases")
