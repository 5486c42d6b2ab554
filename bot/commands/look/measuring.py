"""How far apart two places are, and where enemies can strike."""

import re
import time

from bot.access.authority import named_unit, own_units
from bot.access.secrecy import audience_about, channel_view, view_of
from bot.commands import completion
from bot.commands.completion import ANY_UNIT
from bot.commands.registry import Param, command
from bot.language.accounting import misused, nothing_more
from bot.language.names import find_unit, match_units
from bot.language.places import read_cell
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.scene import Overlay
from bot.words import LANGS, words_for
from engine import limits
from engine.ai.distances import Goal, Ways, board_distance, place_of, sight_distance
from engine.ai.threat import threat_zone
from engine.board.cell import Cell, in_order
from engine.combat.arcs import astride
from engine.combat.sight import sight_between
from engine.lengths import parse_length
from engine.movement.style import STEP
from engine.refusal import Refusal
from engine.setup import off_board
from engine.space import bearer_of, cells_of, distance, gap, metres_up, party_of
from engine.unit import Unit
from engine.views import View, without_units

_THREAT_SECONDS = 2
_FOOT = 0.3048
_LONGEST_PAIR = 3 * limits.NAME_LENGTH


@command("threat", "anyone", ANY_UNIT)
async def threat(call: Call) -> Outcome:
    unit = named_unit(call, call.args) if call.args else _own_or_current(call)
    view = audience_about(call.session, call.user, unit).view
    deadline, cut_short = time.monotonic() + _THREAT_SECONDS, False

    def late() -> bool:
        nonlocal cut_short
        cut_short = time.monotonic() > deadline
        return cut_short

    zone = threat_zone(view, view.by_id[unit.id], late)
    key = "threat.inside" if unit.at in zone else "threat.outside" if zone else "threat.none"
    picture = shows.Picture(Overlay(focus=unit.id, threat=tuple(in_order(zone))))
    caveat = Note("threat.cut") if cut_short else ""
    return said(Note(key, unit=unit, cell=unit.at), caveat, picture, about=(unit,))


def _own_or_current(call: Call) -> Unit:
    """Never a hidden NPC, since a private answer would give it away."""
    current = channel_view(call.battle).current
    own = [unit for unit in own_units(call) if not unit.down]
    if current is not None and (current.player == call.user or not own):
        return current
    if not own:
        raise Refusal("not_understood", "name_a_unit")
    return own[0]


@command(
    "measure",
    "anyone",
    Param("measure_from", complete=completion.units),
    Param("measure_to", required=False, complete=completion.units),
)
async def measure(call: Call) -> Outcome:
    ends = _ends(call)
    view = audience_about(call.session, call.user, *ends).view
    start, goal = (view.by_id[end.id] if isinstance(end, Unit) else end for end in ends)
    for cell in map(place_of, ends):
        if cell not in view.board:
            raise off_board(view, cell)
    notes, path = _measured(view, start, goal)
    overlay = Overlay(focus=start.id if isinstance(start, Unit) else None, path=path)
    return said(*notes, shows.Picture(overlay), about=ends)


def _ends(call: Call) -> tuple[Goal, Goal]:
    """Names may hold spaces, and Japanese needs none between two, so each cut is tried."""
    view, own = view_of(call.session, call.user), next(iter(own_units(call)), None)
    text = " ".join(call.args.split())
    nothing_more(text[_LONGEST_PAIR:])
    text = text[:_LONGEST_PAIR]

    def place(part: str) -> Goal | None:
        for name in (part.strip(), _bare(part)):
            if found := read_cell(name) or _only(match_units(name, view, own)):
                return found
        return None

    if not text:
        raise Refusal("not_understood", "npc.measure_what", prefix=call.prefix)
    if goal := place(text):
        return _own_or_current(call), goal
    cuts = sorted(range(1, len(text)), key=lambda cut: not text[cut].isspace())
    halves = [(place(text[:cut]), place(text[cut:]), cut) for cut in cuts]
    for start, goal, _ in halves:
        if start and goal:
            return start, goal
    unknown = [text[cut:] if a else text[:cut] for a, b, cut in halves if a or b]
    find_unit(_bare(min(unknown, key=len, default=text)), view, own)
    raise misused(text, Refusal("not_understood", "npc.measure_what", prefix=call.prefix))


def _only(units: list[Unit]) -> Unit | None:
    return units[0] if len(units) == 1 else None


def _bare(text: str) -> str:
    """Without the words that join two places, such as `to` or から."""
    joins = [word for lang in LANGS for word in words_for(lang)("measure.joins").split()]
    spelt = (rf"\b{w}\b" if w.isascii() and w.isalpha() else re.escape(w) for w in joins)
    edge = rf"(?:\s|{'|'.join(spelt)})*"
    return re.sub(rf"^{edge}|{edge}$", "", text, flags=re.IGNORECASE)


def _measured(view: View, start: Goal, goal: Goal) -> tuple[list[Part], tuple[Cell, ...]]:
    """The answer, and the path of the walk."""
    walker, other = _standing_at(start, -1), _standing_at(goal, -2)
    if not isinstance(start, Unit):
        view = view.changed(units=(*view.units, walker))
    here, there, ways = astride(view, walker), astride(view, other), Ways(view, walker)
    party = {member.id for member in party_of(view, bearer_of(view, walker))}
    in_the_way = {u.id for u in view.units if not gap(view, u, there) and u.id not in party}
    walk = Ways(without_units(view, in_the_way), walker).nearest("move", cells_of(view, there))
    sight = sight_between(view, here, there)
    seen = "clear" if sight.clear else "murky" if sight.blocker is None else "blocked"
    five = {
        "board": board_distance(view, here, there),
        "move": _cells(ways.distance("move", goal)),
        "terrain": _cells(ways.distance("terrain", goal)),
        "detour": _cells(ways.distance("detour", goal)),
        "sight": _cells(_half_steps(sight_distance(view, walker, goal))),
    }
    notes: list[Part] = [
        Note("measure.heading", start=start, goal=goal),
        Note("measure.straight", span=_span(view, distance(view, here, there))),
        _height(view, start, goal),
        Note("measure.walking", span=_span(view, walk.cost / STEP))
        if walk
        else Note("measure.no_way"),
        Note(f"measure.sight.{seen}", blocker=sight.blocker),
        Note("measure.five", **five),
    ]
    return notes, tuple(map(view.board.cell, walk.cells())) if walk else ()


def _height(view: View, start: Goal, goal: Goal) -> Part:
    """Empty on the level. In feet on a table that is measured in them."""
    lower, higher = sorted((start, goal), key=lambda end: _metres_up(view, end))
    metres = _metres_up(view, higher) - _metres_up(view, lower)
    feet = view.options.cell_length.endswith("ft")
    length, unit = (round(metres / _FOOT, 1), "ft") if feet else (metres, "m")
    facts = {"higher": higher, "lower": lower, "length": float(length), "unit": unit}
    return Note("measure.height", **facts) if metres else ""


def _metres_up(view: View, end: Goal) -> float:
    flown = metres_up(view, end) - end.depth * _FOOT if isinstance(end, Unit) else 0
    return view.board.elevation(place_of(end)) + flown


def _standing_at(end: Goal, stand_in: int) -> Unit:
    """A cell is measured for a plain walker standing on it."""
    return end if isinstance(end, Unit) else Unit(id=stand_in, name="", at=end)


def _half_steps(cells: int | None) -> int | None:
    return None if cells is None else cells * STEP


def _cells(half_steps: int | None) -> Note | float:
    return Note("measure.unmeasurable") if half_steps is None else half_steps / STEP


def _span(view: View, cells: float) -> Note:
    cell = parse_length(view.options.cell_length)
    count = Note("measure.cells", cells=float(cells))
    if cell is None or cell.metres is None:
        return count
    length = float(cell.amount) * cells
    return Note("measure.with_length", cells=count, length=length, unit=cell.unit)
