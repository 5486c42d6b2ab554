"""The cells and edges that a GM's command names."""

import re
from itertools import islice
from typing import NamedTuple

from bot.formats.text import narrow
from bot.language.accounting import unused
from bot.language.keywords import take_keywords
from bot.language.places import read_cell
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board
from engine.refusal import Refusal
from engine.setup import off_board

_AREA = re.compile(r"([A-Za-z]{1,2}[0-9]{1,4})(?: ?([-:~|]) ?([A-Za-z]{1,2}[0-9]{1,4}))?(?![0-9])")
_FROM_TO = re.compile(r"(?<=[0-9])(?: to | ?から ?)(?=[A-Za-z]{1,2}[0-9])")
_CORNERS = re.compile(rf"{_FROM_TO.pattern}|(?<=[0-9]) (?=[A-Za-z]{{1,2}}[0-9])")
_WORD = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|[^\s,0-9-]+")
_LOOSE_DASH = re.compile(r"-(?![0-9])")
_STROKES = 2 * limits.MAP_SIDE**2


class Area(NamedTuple):
    first: Cell
    mark: str
    last: Cell


def areas_and_words(args: str) -> tuple[list[Area], list[str]]:
    """`line B2 B6` and `B2 to B6` are `B2-B6`, and `rect B2 D4` is `B2:D4`."""
    shapes, text = take_keywords(narrow(args).replace("、", " "), "line", "rectangle")
    mark = ":" if "rectangle" in shapes else "-"
    text = (_CORNERS if shapes else _FROM_TO).sub(mark, text.replace("〜", "~"))
    areas = [_area(match) for match in _AREA.finditer(text)]
    if len(shapes) > 1 or (shapes and any(a.mark != mark and a.first != a.last for a in areas)):
        raise unused(args)
    if loose := _LOOSE_DASH.search(text := _AREA.sub(" ", text)):
        raise unused(loose[0])
    return areas, _WORD.findall(text) or [""]


def _area(match: re.Match[str]) -> Area:
    first, last = read_cell(match[1]), read_cell(match[3] or match[1])
    if first is None or last is None:
        raise unused(match[0])
    return Area(first, match[2] or "", last)


def _cells(battle: Battle, area: Area) -> list[Cell]:
    board, (a, mark, b) = battle.board, area
    for cell in (a, b):
        if cell not in board:
            raise off_board(battle, cell)
    if mark == "-":
        return [cell for cell in board.grid.lines(a, b)[0] if cell in board]
    xs, ys = sorted((a.x, b.x)), sorted((a.y, b.y))
    return [Cell(x, y) for y in range(ys[0], ys[1] + 1) for x in range(xs[0], xs[1] + 1)]


def edges_between(board: Board, areas: list[Area]) -> list[tuple[Cell, Cell]]:
    for a, mark, b in areas:
        if mark != "|" or b not in (board.grid.step(a, side) for side in board.grid.directions):
            raise Refusal("not_understood", "not_an_edge", text=f"{a}{mark}{b}" if mark else a)
    return [(a, b) for a, _, b in areas]


def cells_in(battle: Battle, areas: list[Area]) -> list[Cell]:
    strokes = list(islice((cell for area in areas for cell in _cells(battle, area)), _STROKES + 1))
    if len(strokes) > _STROKES:
        raise Refusal("too_big", "too_much_paint", limit=_STROKES)
    return list(dict.fromkeys(strokes))
