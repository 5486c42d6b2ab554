"""The menus behind a turn's buttons, so that a turn needs no typing. Each is shown to its user."""

import re

from bot.access import stamps
from bot.access.authority import acting_unit
from bot.commands.registry import Param, command
from bot.language.accounting import unused
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Outcome, said
from bot.referee.declaring import check_running, declare
from engine.planning import check_no_defence
from engine.prospects import GAITS

_FORM = re.compile(r"form\s+(to|text)=")


@command("menu", "unit", Param("kind", required=False))
async def open_menu(call: Call) -> Outcome:
    stamps.check_turn(call)
    check_running(call)
    check_no_defence(call.battle)
    if filled := _FORM.match(call.args):
        typed = call.args[filled.end() :]
        return await declare(call, f"walk {typed}" if filled[1] == "to" else typed)
    return _menus(call)


def _menus(call: Call) -> Outcome:
    actor = acting_unit(call)
    kind, _, page = call.args.partition(" ")
    if kind not in ("", "more", "select", *GAITS):
        raise unused(call.args)
    if page and not (kind in GAITS and page.isdecimal()):
        raise unused(page)
    return said(shows.TurnMenu(actor, kind, int(page[:4] or 0)), about=(actor,), to="sender")
