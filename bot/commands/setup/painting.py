"""The GM's changes to the map: terrain, heights, edge walls, bases and its size."""

import re
from itertools import islice
from typing import Literal, NamedTuple

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.maps import check_size
from bot.formats.sheet import team
from bot.formats.text import narrow
from bot.formats.values import number
from bot.language.accounting import at_most_one, misused, unused
from bot.language.keywords import keyword, spelling, take_keywords
from bot.language.places import read_cell, read_direction
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.uploads import read_size
from engine import corrections, limits
from engine.battle import Base, Battle
from engine.board.cell import Cell, Direction
from engine.board.editing import levelled, resized
from engine.board.map import Board
from engine.board.terrain import STANDARD, EdgeKind
from engine.refusal import Refusal
from engine.setup import off_board

_SYMBOLS: dict[str, str] = {terrain.look: symbol for symbol, terrain in reversed(STANDARD.items())}
_SYMBOLS["window"] = "g"
_EDGES: dict[str, EdgeKind | None] = {
    "#": "wall",
    "+": "door",
    "/": "open_door",
    "g": "window",
    ".": None,
}
_LEVELS: tuple[Literal["elevation", "depth"], ...] = ("elevation", "depth")
_BRUSHES = (*_SYMBOLS, *_LEVELS, "base")
_AREA = re.compile(r"([A-Za-z]{1,2}[0-9]{1,4})(?: ?([-:~|]) ?([A-Za-z]{1,2}[0-9]{1,4}))?(?![0-9])")
_FROM_TO = re.compile(r"(?<=[0-9])(?: to | ?から ?)(?=[A-Za-z]{1,2}[0-9])")
_CORNERS = re.compile(rf"{_FROM_TO.pattern}|(?<=[0-9]) (?=[A-Za-z]{{1,2}}[0-9])")
_WORD = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|[^\s,0-9-]+")
_LOOSE_DASH = re.compile(r"-(?![0-9])")
_HIGHEST = 10_000
_STROKES = 2 * limits.MAP_SIDE**2
_BASES = 200


class Area(NamedTuple):
    first: Cell
    mark: str
    last: Cell


def _brush_names(call: Call) -> list[str]:
    return [spelling(f"brush_{brush}", call.words) for brush in _BRUSHES]


@command("paint", "gm", Param("brush", complete=completion.offering(_brush_names)), Param("area"))
async def paint(call: Call) -> Outcome:
    """`B2:D4` is a rectangle, `B2-D6` a line, and `B2|C2`, or an area with a side, an edge."""
    stage = Stage.of(call)
    _paint(stage)
    return stage.close()


def _paint(stage: Stage) -> None:
    call, board = stage.call, stage.play.battle.board
    areas, (word, *rest) = _areas_and_words(call.args)
    if len(rest) == 1 and _brush(board, rest[0]) and read_direction(word):
        word, rest = rest[0], [word]
    brush = _brush(board, word)
    edged = any(area.mark == "|" for area in areas)
    if brush is None or not areas or (edged and (rest or brush in ("base", *_LEVELS))):
        raise _usage(call)
    strokes = list(islice((c for area in areas for c in _cells(call.battle, area)), _STROKES + 1))
    if len(strokes) > _STROKES:
        raise Refusal("too_big", "too_much_paint", limit=_STROKES)
    cells = list(dict.fromkeys(strokes))
    stage.tell(Note("paint.done", brush=" ".join([word, *rest])[:64], count=len(cells)))
    if brush == "base":
        at_most_one(rest)
        stage.play.change(bases=_bases(call.battle, cells, " ".join(rest)))
    else:
        corrections.change_board(stage.play, _painted(call, brush, rest, cells, areas))


def _areas_and_words(args: str) -> tuple[list[Area], list[str]]:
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


def _usage(call: Call) -> Refusal:
    usage = Refusal("not_understood", "paint_how", prefix=call.prefix, names=_brush_names(call))
    return misused(call.args, usage)


def _brush(board: Board, word: str) -> str | None:
    if word in board.legend:
        return word
    found = keyword(word, *(f"brush_{brush}" for brush in _BRUSHES))
    return found and found.removeprefix("brush_")


def _cells(battle: Battle, area: Area) -> list[Cell]:
    board, (a, mark, b) = battle.board, area
    for cell in (a, b):
        if cell not in board:
            raise off_board(battle, cell)
    if mark == "-":
        return [cell for cell in board.grid.lines(a, b)[0] if cell in board]
    xs, ys = sorted((a.x, b.x)), sorted((a.y, b.y))
    return [Cell(x, y) for y in range(ys[0], ys[1] + 1) for x in range(xs[0], xs[1] + 1)]


def _painted(
    call: Call, brush: str, rest: list[str], cells: list[Cell], areas: list[Area]
) -> Board:
    board = call.battle.board
    for kind in _LEVELS:
        if brush == kind and len(rest) == 1:
            level = number(rest[0], 0 if kind == "depth" else -_HIGHEST, _HIGHEST)
            return levelled(board, kind, cells, level)
    symbol = _SYMBOLS.get(brush, brush)
    side = read_direction(rest[0]) if len(rest) == 1 else None
    if side or any(mark == "|" for _, mark, _ in areas):
        pairs = _sides(board, cells, side) if side else _between(board, areas)
        kind_of_edge = _edge_kind(symbol)
        corners = board.grid.diagonals and any(a.x != b.x and a.y != b.y for a, b in pairs)
        if corners and kind_of_edge not in ("wall", None):
            raise Refusal("not_understood", "not_for_corners")
        return board.with_edges(dict.fromkeys(pairs, kind_of_edge))
    if brush == "rough" and len(rest) == 1 and rest[0] in board.legend:
        symbol, rest = rest[0], []
    if rest or brush in _LEVELS:
        raise _usage(call)
    return board.painted(dict.fromkeys(cells, symbol))


def _edge_kind(symbol: str) -> EdgeKind | None:
    if symbol not in _EDGES:
        raise Refusal("not_understood", "not_for_edges")
    return _EDGES[symbol]


def _sides(board: Board, cells: list[Cell], side: Direction) -> list[tuple[Cell, Cell]]:
    """A diagonal side is a corner, where a wall is a pillar."""
    if side not in (ways := board.grid.directions):
        raise Refusal("not_understood", "no_such_direction", direction=side, ways=ways)
    pairs = ((cell, board.grid.step(cell, side)) for cell in cells)
    return [(cell, beyond) for cell, beyond in pairs if beyond in board]


def _between(board: Board, areas: list[Area]) -> list[tuple[Cell, Cell]]:
    for a, mark, b in areas:
        if mark != "|" or b not in (board.grid.step(a, side) for side in board.grid.directions):
            raise Refusal("not_understood", "not_an_edge", text=f"{a}{mark}{b}" if mark else a)
    return [(a, b) for a, _, b in areas]


def _bases(battle: Battle, cells: list[Cell], owner: str) -> tuple[Base, ...]:
    painted = set(cells)
    kept = [base for base in battle.bases if base.at not in painted]
    if not keyword(owner, "remove"):
        kept += [Base(at=cell, team=team(owner) if owner else None) for cell in cells]
    if len(kept) > _BASES:
        raise Refusal("too_big", "too_many_bases", limit=_BASES)
    return tuple(kept)


@command("resize", "gm", Param("size"))
async def resize(call: Call) -> Outcome:
    size = read_size(call.args) or read_size("x".join(call.args.split()))
    if size is None:
        raise misused(call.args, Refusal("not_understood", "resize_how", prefix=call.prefix))
    check_size(*size)
    stage = Stage.of(call)
    stage.tell(Note("load.map", width=size[0], height=size[1]))
    if call.battle.board.layout.background:
        stage.tell(Note("paint.background_dropped"))
    board = resized(call.battle.board, *size)
    corrections.change_board(stage.play, board)
    return stage.close()
