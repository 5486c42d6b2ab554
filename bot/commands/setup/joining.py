"""Bringing units into a battle: a player's own, and the GM's."""

from bot.access.authority import leading_unit, named_user
from bot.access.secrecy import is_secret
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.commands.setup.admission import ask_leave, give, needs_leave
from bot.formats.vocabulary import name_of
from bot.language.names import is_reserved
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee import bestiary
from bot.referee.arrivals import bring_in, free_names, grown_by
from bot.referee.change import Stage
from bot.referee.newcomers import spawned_sheets, template_name
from bot.referee.sheets import read_sheet_line, template_names, with_saved
from bot.referee.shelves import offering_shelf
from bot.referee.sides import players_team, team_meant
from engine import limits
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import public_view

_GM_FIELDS = ("hidden", "player", "initiative", "forced", "riding", "owner")


_TEMPLATES = completion.offering(template_names)
_UNCLAIMED = completion.offering(
    lambda call: (unit for unit in public_view(call.battle).units if not unit.player)
)
_FIELDS = Param("fields", required=False)


async def _spawnable(call: Call) -> list[str]:
    return [*await _TEMPLATES(call), *await bestiary.spawnable(call)]


@command(
    "join",
    "anyone",
    Param("name", required=False, complete=offering_shelf("character"), quoted=True),
    Param("template", required=False, complete=_TEMPLATES),
    _FIELDS,
)
async def join(call: Call) -> Outcome:
    line = await read_sheet_line(call, call.args)
    battle, sheet = call.battle, line.sheet
    if not call.is_gm and (fields := [key for key in _GM_FIELDS if key in sheet]):
        names = [name_of(key, call.words.lang) for key in fields]
        raise Refusal("not_allowed", "gm_fields", fields=names)
    own_team = next((u.team for u in public_view(battle).units if u.player == call.user), None)
    typed_team = sheet.get("team", own_team or players_team(battle))
    given_team = {"team": team_meant(public_view(battle), typed_team)}
    sheet, saved = await with_saved(call, sheet)
    defaults = {} if saved else {"template": template_names(call)[0]}
    sheet = defaults | {"player": call.user} | sheet | given_team
    if "name" not in sheet:
        own = (call.message.user_name or call.user)[: limits.NAME_LENGTH - 2].strip()
        base = template_name(call, sheet) if not own or is_reserved(own) else own
        sheet["name"] = next(free_names(battle, base, plain=True))
    if needs_leave(call, sheet["team"]):
        unit = grown_by(battle, sheet, call.words.lang).units[-1]
        return ask_leave(call, unit, joins=True, note=line.note)
    stage = Stage.of(call)
    (unit,) = bring_in(stage, [sheet])
    stage.tell(Note("join.yours", unit=unit, user=call.message.user_name or call.user), unit)
    stage.tell(line.note, unit)
    if defaults and "template" not in line.sheet:
        stage.tell(Note("sheet.default_template", unit=unit, **defaults), unit)
    return stage.close()


@command(
    "spawn",
    "gm",
    Param("template", complete=offering_shelf("character", _spawnable)),
    Param("count", required=False, lead="x"),
    Param("cell", required=False),
    _FIELDS,
)
async def spawn(call: Call) -> Outcome:
    sheets, notes = await spawned_sheets(call)
    stage = Stage.of(call)
    units = bring_in(stage, sheets)
    for note in notes:
        stage.tell(note, units[0])
    return stage.close()


@command(
    "claim",
    "anyone",
    Param("unit", required=False, complete=_UNCLAIMED),
    Param("user", required=False, kind="user"),
)
async def claim(call: Call) -> Outcome:
    """Takes a unit that nobody plays. The GM can give any unit to anyone."""
    unit, rest = leading_unit(call) if call.args else (_first_unclaimed(call), "")
    # A request is public, so a hidden ally is the GM's to give.
    taken = unit.player not in (None, call.user)
    if not call.is_gm and (rest or taken or is_secret(call.battle, unit)):
        raise Refusal("not_allowed", "claim_needs_gm", unit=unit)
    if unit.player != call.user and needs_leave(call, unit.team):
        return ask_leave(call, unit, joins=False)
    user = named_user(call, rest) if rest else call.user
    stage = Stage.of(call)
    give(stage, unit, user)
    return stage.close()


def _first_unclaimed(call: Call) -> Unit:
    view = public_view(call.battle)
    free = [unit for unit in view.standing if not unit.player and "mount" not in unit.tags]
    if not free:
        raise Refusal("not_now", "all_claimed", prefix=call.prefix)
    return min(free, key=lambda unit: unit.team != players_team(view))
