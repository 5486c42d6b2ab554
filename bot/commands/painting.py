"""The GM's changes to the map: terrain, heights, edge walls, bases and its size."""

import re
from typing import Literal

from bot.commands import completion
from bot.commands.call import Call, Outcome
from bot.commands.keywords import keyword
from bot.commands.registry import Param, command
from bot.commands.stage import Stage
from bot.commands.uploads import size_in
from bot.formats.maps import check_size
from bot.formats.sheet import team
from bot.formats.text import narrow
from bot.formats.values import number
from bot.language.names import read_cell, read_direction
from engine import corrections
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
_WORD = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|[^\s,0-9-]+")
_HIGHEST = 10_000
_AREAS = 50
_BASES = 200


def _brush_names(call: Call) -> list[str]:
    return [call.words(f"keyword.brush_{brush}").split()[0] for brush in _BRUSHES]


@command("paint", "gm", Param("brush", complete=completion.offering(_brush_names)), Param("area"))
async def paint(call: Call) -> Outcome:
    """`B2:D4` is a rectangle, `B2-D6` a line, and `B2|C2`, or an area with a side, an edge."""
    board, text = call.battle.board, narrow(call.args).replace("、", " ").replace("〜", "~")
    areas = _AREA.findall(text)[:_AREAS]
    word, *rest = _WORD.findall(_AREA.sub(" ", text)) or [""]
    if len(rest) == 1 and _brush(board, rest[0]) and read_direction(word):
        word, rest = rest[0], [word]
    brush, stage = _brush(board, word), Stage.of(call)
    if brush is None or not areas:
        raise Refusal("not_understood", "paint_how", prefix=call.prefix, names=_brush_names(call))
    cells = list(dict.fromkeys(cell for area in areas for cell in _cells(call.battle, *area)))
    stage.tell(call.words("paint.done", brush=" ".join([word, *rest])[:64], count=len(cells)))
    if brush == "base":
        stage.play.change(bases=_bases(call.battle, cells, " ".join(rest)))
    else:
        corrections.change_board(stage.play, _painted(call, brush, rest, cells, areas))
    return await stage.close()


def _brush(board: Board, word: str) -> str | None:
    if word in board.legend:
        return word
    found = keyword(word, *(f"brush_{brush}" for brush in _BRUSHES))
    return found and found.removeprefix("brush_")


def _cells(battle: Battle, first: str, mark: str, last: str) -> list[Cell]:
    board = battle.board
    a, b = read_cell(first), read_cell(last or first)
    assert a is not None and b is not None
    for cell in (a, b):
        if cell not in board:
            raise off_board(battle, cell)
    if mark == "-":
        return [cell for cell in board.grid.lines(a, b)[0] if cell in board]
    xs, ys = sorted((a.x, b.x)), sorted((a.y, b.y))
    return [Cell(x, y) for y in range(ys[0], ys[1] + 1) for x in range(xs[0], xs[1] + 1)]


def _painted(
    call: Call, brush: str, rest: list[str], cells: list[Cell], areas: list[tuple[str, str, str]]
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
        return board.with_edges(dict.fromkeys(pairs, _edge_kind(symbol)))
    if brush == "rough" and len(rest) == 1 and rest[0] in board.legend:
        symbol, rest = rest[0], []
    if rest or brush in _LEVELS:
        raise Refusal("not_understood", "paint_how", prefix=call.prefix, names=_brush_names(call))
    return board.painted(dict.fromkeys(cells, symbol))


def _edge_kind(symbol: str) -> EdgeKind | None:
    if symbol not in _EDGES:
        raise Refusal("not_understood", "not_for_edges")
    return _EDGES[symbol]


def _flat_sides(board: Board) -> list[Direction]:
    return [way for way in board.grid.directions if way not in board.grid.diagonals]


def _sides(board: Board, cells: list[Cell], side: Direction) -> list[tuple[Cell, Cell]]:
    if side not in _flat_sides(board):
        raise Refusal(
            "not_understood", "no_such_direction", direction=side, ways=_flat_sides(board)
        )
    pairs = ((cell, board.grid.step(cell, side)) for cell in cells)
    return [(cell, beyond) for cell, beyond in pairs if beyond in board]


def _between(board: Board, areas: list[tuple[str, str, str]]) -> list[tuple[Cell, Cell]]:
    pairs = []
    for first, mark, last in areas:
        a, b = read_cell(first), read_cell(last)
        if (
            mark != "|"
            or not a
            or not b
            or b not in (board.grid.step(a, s) for s in _flat_sides(board))
        ):
            raise Refusal("not_understood", "not_an_edge", text=first + mark + last)
        pairs.append((a, b))
    return pairs


def _bases(battle: Battle, cells: list[Cell], owner: str) -> tuple[Base, ...]:
    kept = [base for base in battle.bases if base.at not in cells]
    if not keyword(owner, "remove"):
        kept += [Base(at=cell, team=team(owner) if owner else None) for cell in cells]
    if len(kept) > _BASES:
        raise Refusal("too_big", "too_many_bases", limit=_BASES)
    return tuple(kept)


@command("resize", "gm", Param("size"))
async def resize(call: Call) -> Outcome:
    size = size_in("x".join(call.args.split()) if size_in(call.args) is None else call.args)
    if size is None:
        raise Refusal("not_understood", "resize_how", prefix=call.prefix)
    check_size(*size)
    stage = Stage.of(call)
    stage.tell(call.words("load.map", width=size[0], height=size[1]))
    if call.battle.board.layout.background:
        stage.tell(call.words("paint.background_dropped"))
    corrections.change_board(stage.play, resized(call.battle.board, *size))
    return await stage.close()
