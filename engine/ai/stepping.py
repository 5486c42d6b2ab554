"""Choosing the stop that leaves least of a way."""

from collections.abc import Iterable

from engine.ai.distances import Goal, Remaining, place_of
from engine.ai.footwork import Stride
from engine.ai.mind import Intent, Mind
from engine.board.cell import Cell
from engine.planning import Plan


def close_in(mind: Mind, goal: Goal, remaining: Remaining) -> Intent:
    """It draws a free attack only where nothing else brings it nearer."""
    footwork, now = mind.footwork, remaining(mind.unit.at)
    distance, place = mind.view.board.grid.distance, place_of(goal)

    def nearer(strides: Iterable[Stride]) -> list[tuple[Stride, Cell]]:
        stops = [(s, cell) for s in strides for cell in s.stops if remaining(cell) < now]
        return sorted(stops, key=lambda stop: preference(*stop))

    def preference(stride: Stride, cell: Cell) -> tuple[float | Cell, ...]:
        effort = (-stride.ap_left, stride.stops[cell])
        return stride.provokes(cell), remaining(cell), *effort, distance(cell, place), cell

    stops = nearer([footwork.walk])
    if not stops or remaining(stops[0][1]) > 0:
        # A walk turns it for nothing, so walking and then running is the pair worth trying.
        dash = footwork.second(*stops[0]) if stops and footwork.walk in footwork.openers() else None
        stops = nearer([*footwork.single[:2], dash] if dash else footwork.single)
    return Intent(first_legal(mind, stops), goal)


def first_legal(mind: Mind, stops: Iterable[tuple[Stride, Cell]]) -> Plan | None:
    return next(filter(None, (mind.plan(stride.moves_to(cell)) for stride, cell in stops)), None)
