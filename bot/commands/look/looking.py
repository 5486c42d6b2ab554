"""Questions about the battle, which anyone may ask."""

from bot.access.authority import named_unit, usual_unit
from bot.access.secrecy import audience_about, channel_view, is_secret, view_of
from bot.commands import completion
from bot.commands.completion import ANY_UNIT
from bot.commands.look.areas import names_an_area, show_area
from bot.commands.registry import Param, command
from bot.language.accounting import unused
from bot.language.keywords import take_keywords
from bot.language.places import read_cell
from bot.language.ranges import read_range
from bot.language.reader import read
from bot.language.reading import Ambiguity, Declaration, Inquiry, Unreadable
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, refused, said
from bot.referee.offering import left_out
from engine.onward import onward
from engine.refusal import Refusal
from engine.setup import off_board
from engine.unit import Unit
from engine.views import actor_view, public_view

_BOARD_VIEWS = completion.worded("keyword.shown.all", "keyword.shown.gm", "keyword.shown.text")


@command("board", "anyone", Param("view", required=False, complete=_BOARD_VIEWS))
async def board(call: Call) -> Outcome:
    flags, rest = take_keywords(call.args, "all", "gm", "text")
    if rest and "all" in flags:
        raise unused(rest)
    battle = call.battle
    centre = (read_cell(rest) or named_unit(call, rest)) if rest else None
    around = centre.at if isinstance(centre, Unit) else centre
    if around and around not in battle.board:
        raise off_board(battle, around)
    table = shows.Table(whole="all" in flags, around=around, as_text="text" in flags)
    if "gm" in flags or is_secret(battle, centre):
        return said(Note("look.private"), table, to="sender")
    return said(shows.Heading(), table)


@command(
    "range",
    "anyone",
    ANY_UNIT,
    Param("range_way", required=False, complete=completion.worded("range.way.jump")),
    Param("via", required=False, lead="via"),
)
async def move_range(call: Call) -> Outcome:
    if names_an_area(call.args):  # 範囲 is the word for both.
        return await show_area(call)
    name, via, jump = read_range(call.args, view_of(call.session, call.user))
    unit = named_unit(call, name)
    if via or jump:
        try:
            onward(audience_about(call.session, call.user, unit).view, unit, via, jump=jump)
        except Refusal as refusal:
            return refused(refusal, about=(unit,))
    return said(shows.Range(unit.id, via, jump), about=(unit,))


@command("zones", "anyone", ANY_UNIT)
async def zones(call: Call) -> Outcome:
    unit = named_unit(call, call.args)
    return said(shows.Zones(unit.id), about=(unit,))


@command("targets", "anyone", ANY_UNIT)
async def targets(call: Call) -> Outcome:
    unit = named_unit(call, call.args)
    return said(shows.Targets(unit), about=(unit,))


@command("try", "anyone", Param("declaration"))
async def try_out(call: Call) -> Outcome:
    actor = call.battle.by_id[usual_unit(call).id]
    reading = read(call.args, actor_view(call.battle, actor), actor, commanded=True)
    if isinstance(reading, Declaration | Inquiry):
        return said(shows.Preview(actor, reading.actions), about=(actor,))
    if isinstance(reading, Ambiguity):
        options = (shows.Deeds(actor, option) for option in reading.options)
        question = Note(f"ambiguity.{reading.about}")
        return said(question, *options, left_out(reading), about=(actor,))
    unread = Refusal("not_understood", "try_what", prefix=call.prefix)
    return refused(reading.refusal if isinstance(reading, Unreadable) else unread, about=(actor,))


@command("why", "anyone")
async def why(call: Call) -> Outcome:
    return said(call.session.why or Note("why.nothing"))


@command("order", "anyone")
async def turn_order(call: Call) -> Outcome:
    view = channel_view(call.battle)
    heading = Note("order.heading", round=view.round) if view.started else Note("order.unstarted")
    heading = Note("explore.heading") if view.exploring else heading
    return said(heading, shows.Order(), shows.Goals(), to="each")


@command("status", "anyone", ANY_UNIT)
async def status(call: Call) -> Outcome:
    units = public_view(call.battle).units
    if not call.args and (call.is_gm or all(unit.player != call.user for unit in units)):
        return said(shows.Everyone())
    unit = named_unit(call, call.args)
    return said(shows.Sheet(unit.id), about=(unit,), figures=True)
