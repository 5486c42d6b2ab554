"""The slash option of a command that may have several targets."""

from collections.abc import Iterable

from bot.access.secrecy import view_of
from bot.commands.completion import offering
from bot.commands.registry import Param
from bot.language.keywords import spelling
from bot.model.call import Call


def _units_and_groups(call: Call) -> Iterable[object]:
    known = view_of(call.session, call.user).units
    teams = (call.words.entries.get(f"team.named.{u.team}", u.team) for u in known if u.team)
    return (*known, *teams, spelling("last_area", call.words))


TARGETS = Param("unit", complete=offering(_units_and_groups))
