"""The menus behind a turn's buttons, so that a turn needs no typing. Each is shown to its user."""

import re

from bot.access import stamps
from bot.access.authority import acting_unit, named_unit
from bot.access.secrecy import view_of
from bot.commands.registry import Param, command
from bot.language.accounting import unused
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Outcome, said
from bot.referee.declaring import check_running, declare
from bot.referee.explorers import check_may_lead, move_party, party_destination
from engine.marching import marchers
from engine.planning import check_no_defence
from engine.prospects import GAITS
from engine.refusal import Refusal

_TYPED_CELL = re.compile(r"\s+to=")
_FORM = re.compile(r"form\s+(to|text|ready\s+text)=")


@command("menu", "unit", Param("kind", required=False))
async def open_menu(call: Call) -> Outcome:
    stamps.check_turn(call)
    check_running(call)
    check_no_defence(call.battle)
    if call.battle.exploring:
        return await _explorers_menu(call)
    if filled := _FORM.match(call.args):
        typed = call.args[filled.end() :]
        return await declare(call, {"to": "walk ", "text": ""}.get(filled[1], "ready ") + typed)
    return _menus(call)


def _menus(call: Call) -> Outcome:
    actor = acting_unit(call)
    kind, _, page = call.args.partition(" ")
    if kind not in ("", "more", "standard", "select", *GAITS):
        raise unused(call.args)
    if page and not (kind in GAITS and page.isdecimal()):
        raise unused(page)
    return said(shows.TurnMenu(actor, kind, int(page[:4] or 0)), about=(actor,), to="sender")


async def _explorers_menu(call: Call) -> Outcome:
    """`menu NAME` is for one unit, and its form comes back with a line more."""
    name, *typed = _TYPED_CELL.split(call.args, maxsplit=1)
    if name == "party":
        check_may_lead(call)
        if typed:
            return move_party(call, party_destination(call, typed[0]))
        if not (units := marchers(call.battle)):
            raise Refusal("not_now", "no_marchers")
        leader = min(units, key=lambda unit: unit.player != call.user)
        return said(shows.Ways(leader, together=True), to="sender")
    view = view_of(call.session, call.user)
    own = [unit for unit in view.standing if call.is_gm or unit.player == call.user]
    if not name and len(own) > 1:
        return said(shows.Movers(own), to="sender")
    actor = named_unit(call, name) if name else own[0] if own else acting_unit(call)
    if not call.is_gm and actor.player != call.user:
        raise Refusal("not_allowed", "not_your_unit", unit=actor)
    if typed:
        return await declare(call, f"{actor.name} walk {typed[0]}")
    return said(shows.Ways(actor), about=(actor,), to="sender")
