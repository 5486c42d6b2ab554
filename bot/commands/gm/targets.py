"""The slash option of a command that may have several targets."""

from collections.abc import Iterable

from bot.access.authority import named_unit
from bot.access.secrecy import view_of
from bot.commands.completion import offering
from bot.commands.registry import Param
from bot.language.accounting import is_filler, nothing_more
from bot.language.keywords import spelling
from bot.model.call import Call
from bot.referee.groups import acting_last, leading_units
from engine.refusal import Refusal
from engine.unit import Unit


def _units_and_groups(call: Call) -> Iterable[object]:
    known = view_of(call.session, call.user).units
    teams = (call.words.entries.get(f"team.named.{u.team}", u.team) for u in known if u.team)
    return (*known, *teams, spelling("last_area", call.words))


TARGETS = Param("unit", complete=offering(_units_and_groups))


def given_units(call: Call, *, fallen: bool = False) -> list[Unit]:
    if not call.args:
        raise Refusal("not_understood", "name_a_unit")
    units, rest = leading_units(call, fallen=fallen)
    if len(units) == 1 and not is_filler(rest):
        return [named_unit(call, call.args)]
    nothing_more(rest)
    return acting_last(call, units)
