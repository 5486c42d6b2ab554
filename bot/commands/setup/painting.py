"""The GM's changes to the map: terrain, heights, edge walls, bases and its size."""

import re
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.maps import check_size
from bot.formats.sheet import team
from bot.formats.text import fold
from bot.formats.values import number
from bot.formats.vocabulary import nearest
from bot.language.accounting import at_most_one, misused
from bot.language.keywords import keyword, spelling
from bot.language.places import read_direction
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.areas import Area, areas_and_words, cells_in, edges_between
from bot.referee.change import Stage
from bot.referee.mapping import redraw
from bot.referee.sides import team_meant
from bot.referee.strokes import strokes_of
from bot.referee.uploads import read_size
from bot.words import LANGS, words_for
from engine import corrections, fog
from engine.battle import Base, Battle
from engine.board.cell import Cell, Direction
from engine.board.editing import levelled, resized
from engine.board.map import Board
from engine.board.masks import mask_of
from engine.board.terrain import STANDARD, EdgeKind
from engine.refusal import Refusal

_SYMBOLS: dict[str, str] = {terrain.look: symbol for symbol, terrain in reversed(STANDARD.items())}
_SYMBOLS["window"] = "g"
_SECRET = "secret_door"
_LIGHTING = ("dark", "lit")
_EDGES: dict[str, EdgeKind | None] = {
    "#": "wall",
    "+": "door",
    "/": "open_door",
    "g": "window",
    ".": None,
    _SECRET: "secret_door",
}
_LEVELS: tuple[Literal["elevation", "depth"], ...] = ("elevation", "depth")
_BRUSHES = (*_SYMBOLS, *_LEVELS, *_LIGHTING, _SECRET, "base")
_PARTICLE = re.compile("^(?:まで)?[にをへでは]?|[にをで]$")
_LETTERS = re.compile(r"(?:(?![A-Za-z]{1,2}[0-9])[^\W0-9])+")
_HIGHEST = 10_000
_BASES = 200


def _brush_names(call: Call) -> list[str]:
    return [spelling(f"brush_{brush}", call.words) for brush in _BRUSHES]


@command("paint", "gm", Param("brush", complete=completion.offering(_brush_names)), Param("area"))
async def paint(call: Call) -> Outcome:
    """`B2:D4` is a rectangle, `B2-D6` a line, and `B2|C2`, or an area with a side, an edge."""
    stage = Stage.of(call)
    for stroke in strokes_of(call.args, partial(_begins_with_brush, call.battle.board)):
        so_far = call.session.changed(battle=stage.play.battle)
        _paint(stage, replace(call, args=stroke, open_session=so_far))
    return stage.close()


def _begins_with_brush(board: Board, typed: list[str]) -> bool:
    first, second = (_without_particles(board, _LETTERS.findall(w)) for w in [*typed, ""][:2])
    return bool(first) and any(_brush(board, "_".join(first + more)) for more in ([], second))


def _paint(stage: Stage, call: Call) -> None:
    board = call.battle.board
    areas, words = areas_and_words(call.args)
    word, *rest = _without_particles(board, words) or [""]
    if rest and _brush(board, f"{word}_{rest[0]}"):
        word, rest = f"{word}_{rest[0]}", rest[1:]
    if len(rest) == 1 and _brush(board, rest[0]) and read_direction(word):
        word, rest = rest[0], [word]
    brush = _brush(board, word)
    edged = any(area.mark == "|" for area in areas)
    if brush is None and word and areas:
        raise _unknown_brush(call, word)
    if brush is None or not areas or (edged and (rest or brush in ("base", *_LEVELS, *_LIGHTING))):
        raise _usage(call)
    cells = cells_in(call.battle, areas)
    named = " ".join([word if word in board.legend else word.replace("_", " "), *rest])
    done = Note("paint.done", brush=named[:64], count=len(cells))
    secret = brush == _SECRET or not fog.all_in_sight(call.battle, cells)
    if brush == "base":
        at_most_one(rest)
        stage.tell(done, secret=secret)
        stage.play.change(bases=_bases(call.battle, cells, " ".join(rest)))
    else:
        redraw(stage, _painted(call, brush, rest, cells, areas), done, secret=secret)


def _usage(call: Call) -> Refusal:
    usage = Refusal("not_understood", "paint_how", prefix=call.prefix, names=_brush_names(call))
    return misused(call.args, usage)


def _without_particles(board: Board, words: list[str]) -> list[str]:
    """`a pond at C3`, `C3に池` and `池をC3に` all leave the pond."""
    bare = (word if _brush(board, word) else _PARTICLE.sub("", word) for word in words)
    return [w for w in bare if w in board.legend or (w and not keyword(w, "around_areas"))]


def _unknown_brush(call: Call, word: str) -> Refusal:
    names = (words_for(lang)(f"keyword.brush_{brush}") for lang in LANGS for brush in _BRUSHES)
    near = nearest(word, {fold(name): name for name in " ".join(names).split()})
    if not near:
        return _usage(call)
    facts = {"slip": word[:64], "nearest": near, "prefix": call.prefix}
    return Refusal("not_understood", "near_brushes", **facts)


def _brush(board: Board, word: str) -> str | None:
    if word in board.legend:
        return word
    found = keyword(word, *(f"brush_{brush}" for brush in _BRUSHES))
    return found and found.removeprefix("brush_")


def _painted(
    call: Call, brush: str, rest: list[str], cells: list[Cell], areas: list[Area]
) -> Board:
    board = call.battle.board
    for kind in _LEVELS:
        if brush == kind and len(rest) == 1:
            level = number(rest[0], 0 if kind == "depth" else -_HIGHEST, _HIGHEST)
            return levelled(board, kind, cells, level)
    if brush in _LIGHTING and not rest:
        mix = fog.union if brush == "dark" else fog.less
        return board.changed(dark=mix(board.layout.dark, mask_of(board, cells)))
    symbol = _SYMBOLS.get(brush, brush)
    side = read_direction(rest[0]) if len(rest) == 1 else None
    if side or any(mark == "|" for _, mark, _ in areas):
        pairs = _sides(board, cells, side) if side else edges_between(board, areas)
        kind_of_edge = _edge_kind(symbol)
        corners = board.grid.diagonals and any(a.x != b.x and a.y != b.y for a, b in pairs)
        if corners and kind_of_edge not in ("wall", None):
            raise Refusal("not_understood", "not_for_corners")
        return board.with_edges(dict.fromkeys(pairs, kind_of_edge))
    if brush == "rough" and len(rest) == 1 and rest[0] in board.legend:
        symbol, rest = rest[0], []
    if brush == _SECRET:
        raise Refusal("not_understood", "secret_door_how", prefix=call.prefix)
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


def _bases(battle: Battle, cells: list[Cell], owner: str) -> tuple[Base, ...]:
    painted = set(cells)
    kept = [base for base in battle.bases if base.at not in painted]
    if not keyword(owner, "remove"):
        side = team_meant(battle, team(owner)) if owner else None
        kept += [Base(at=cell, team=side) for cell in cells]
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
