"""Autocomplete for slash options. It offers only what its user may know of."""

from collections.abc import Callable, Iterable

from bot.access.authority import acting_unit
from bot.access.secrecy import view_of
from bot.commands.registry import COMMANDS, Param
from bot.language.text import fold
from bot.model.call import Call, Completer
from engine.actions import Attack, Gait
from engine.board.cell import in_order
from engine.prospects import Prospects
from engine.refusal import Refusal
from engine.views import actor_view


async def complete(call: Call, command: str, param: str, typed: str) -> list[str]:
    """Those that begin with what is typed, then those that contain it."""
    completers = (p.complete for p in COMMANDS[command].params if p.name == param and p.complete)
    try:
        candidates = [each for completer in completers for each in await completer(call)]
    except Refusal:
        return []
    wanted = fold(typed.strip())
    found = [candidate for candidate in dict.fromkeys(candidates) if wanted in fold(candidate)]
    return sorted(found, key=lambda candidate: not fold(candidate).startswith(wanted))


def offering(candidates: Callable[[Call], Iterable[object]]) -> Completer:
    async def completer(call: Call) -> list[str]:
        return [call.words.show(candidate) for candidate in candidates(call)]

    return completer


def worded(*keys: str) -> Completer:
    return offering(lambda call: (call.words(key) for key in keys))


def prospects_of(call: Call) -> Prospects:
    actor = acting_unit(call)
    return Prospects(actor_view(call.battle, actor), actor)


def stops(gait: Gait) -> Completer:
    def cells(call: Call) -> Iterable[object]:
        reach = prospects_of(call).reach(gait)
        return in_order(reach.stops) if reach else ()

    return offering(cells)


def _targets(call: Call) -> Iterable[object]:
    prospects = prospects_of(call)
    hittable = (opening.target for opening in prospects.openings)
    blows = (opening.actions[-1] for opening in prospects.sweeps)
    aims = (blow.at or blow.toward for blow in blows if isinstance(blow, Attack))
    return (*hittable, *aims, *prospects.view.enemies(prospects.unit))


def _friends(call: Call) -> Iterable[object]:
    prospects = prospects_of(call)
    view, unit = prospects.view, prospects.unit
    return (other for other in view.units if view.relation(unit, other) == "ally")


units = offering(lambda call: view_of(call.session, call.user).units)
UNIT = Param("unit", complete=units)
ANY_UNIT = Param("unit", required=False, complete=units)
targets = offering(_targets)
friends = offering(_friends)
directions = offering(lambda call: call.battle.board.grid.directions)
aims = offering(
    lambda call: (*view_of(call.session, call.user).units, *call.battle.board.grid.directions)
)
weapons = offering(lambda call: (weapon.name for weapon in acting_unit(call).weapons))
skills = offering(lambda call: (skill.name for skill in acting_unit(call).skills))
