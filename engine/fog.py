"""What the players' side sees of the map, and what it remembers. `engine.sighting` acts on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, wraps
from typing import NamedTuple, TypeVar, cast

import numpy as np
from msgspec.structs import replace

from engine.battle import Battle, Fog
from engine.board.cell import Cell
from engine.board.keeping import kept
from engine.board.map import Board
from engine.board.masks import holds, mask_of, packed, unpacked
from engine.board.visibility import Mask, bounding_walls, seen_from, visible, within
from engine.lengths import move_in_cells
from engine.space import cells_of, party_of
from engine.unit import Unit

PLAYERS_TEAM = "blue"
"""Until someone is given a unit on another."""
_REMEMBERED_CHANGES = 64
_T = TypeVar("_T")


class Eye(NamedTuple):
    cell: Cell
    altitude: int
    radius: int
    """How far it sees in the dark or, for a lamp, how far it shines."""


def is_foggy(battle: Battle) -> bool:
    return battle.rules.options.fog != "off"


def on_players_side(battle: Battle, unit: Unit) -> bool:
    if unit.team is None:
        return unit.player is not None
    return battle.allied(unit.team, battle.side or _likely_side(battle))


def _likely_side(battle: Battle) -> str:
    played = [unit.team for unit in battle.units if unit.player and unit.team]
    return played[0] if played and PLAYERS_TEAM not in played else PLAYERS_TEAM


def party(battle: Battle) -> list[Unit]:
    """The players' side, but for the NPCs that the GM keeps hidden."""
    side = battle.side or _likely_side(battle)
    noted = battle if battle.side else battle.changed(side=side)
    known = (unit for unit in battle.units if unit.player or unit.fogged or not unit.hidden)
    return [unit for unit in known if on_players_side(noted, unit)]


def in_sight(battle: Battle, others: Sequence[Unit] = ()) -> bytes:
    """A mask of the cells that the players' side, and any `others`, see now."""
    if battle.fog.in_sight is not None:
        return battle.fog.in_sight
    return _seen_with(battle, others) if others else _seen_by_the_party(battle)


def per_battle(work_out: Callable[[Battle], _T]) -> Callable[[Battle], _T]:
    """Keeps the result on the battle, which never changes, as `cached_property` would."""

    @wraps(work_out)
    def recalled(battle: Battle) -> _T:
        results, name = vars(battle), work_out.__qualname__
        if name not in results:
            results[name] = work_out(battle)
        return cast(_T, results[name])

    return recalled


@per_battle
def _seen_by_the_party(battle: Battle) -> bytes:
    return _seen_with(battle, ())


def _seen_with(battle: Battle, others: Sequence[Unit]) -> bytes:
    board, viewers = battle.board, [*party(battle), *others]
    if battle.options.fog == "manual":
        in_the_open = (cell for unit in viewers if not unit.hidden for cell in _cells(battle, unit))
        return union(battle.fog.shown, mask_of(board, in_the_open))
    own = frozenset(cell for unit in viewers for cell in _cells(battle, unit))
    eyes = frozenset(eye for unit in viewers if unit.hp for eye in _eyes(battle, unit))
    return _in_sight(board, own, eyes, _lamps(battle))


def known(battle: Battle, others: Sequence[Unit] = ()) -> bytes:
    """A mask of the cells in sight or remembered."""
    now = in_sight(battle, others)
    remembers = battle.options.fog == "sight" or battle.fog.in_sight is not None
    return union(battle.fog.seen, now) if remembers else now


def is_known(battle: Battle, cell: Cell) -> bool:
    return not is_foggy(battle) or holds(battle.board, known(battle), cell)


def is_in_sight(battle: Battle, cell: Cell) -> bool:
    return not is_foggy(battle) or holds(battle.board, in_sight(battle), cell)


def all_in_sight(battle: Battle, cells: Iterable[Cell]) -> bool:
    return not is_foggy(battle) or not less(mask_of(battle.board, cells), in_sight(battle))


def out_of_sight(battle: Battle, unit: Unit) -> bool:
    """Whether fog covers it where it stands. It need not be on the board yet."""
    if not is_foggy(battle) or on_players_side(battle, unit):
        return False
    return not touches(battle, in_sight(battle), unit)


def touches(battle: Battle, mask: bytes, unit: Unit) -> bool:
    if unit.width == 1:
        return holds(battle.board, mask, unit.at)
    return any(holds(battle.board, mask, cell) for cell in _cells(battle, unit))


def in_darkness(battle: Battle, unit: Unit) -> bool:
    """Whether every cell of it is dark and unlit, with fog or without."""
    board = battle.board
    if not board.layout.dark:
        return False
    lit = union(_lit_by_the_map(board), *(_near(board, lamp) for lamp in _lamps(battle)))
    return not any(less(mask_of(board, _cells(battle, unit)), less(board.layout.dark, lit)))


def moved(battle: Battle, body: Unit, to: Cell) -> Battle:
    return battle.with_units(*(member.changed(at=to) for member in party_of(battle, body)))


def sighted_from(battle: Battle, body: Unit, cell: Cell) -> list[Unit]:
    """The units under fog that would come into sight if this one stood at a cell."""
    if not (waiting := [unit for unit in battle.units if unit.fogged]):
        return []
    there = moved(battle, battle.by_id[body.id], cell)
    mask = in_sight(there)
    return [unit for unit in waiting if touches(there, mask, there.by_id[unit.id])]


def glimpsed(battle: Battle, body: Unit, path: Sequence[Cell]) -> bytes:
    """A mask of the unknown cells that a unit, and those whom it carries, see along a path."""
    board, ours = battle.board, {unit.id for unit in party(battle)}
    viewers = [unit for unit in party_of(battle, body) if unit.id in ours and unit.hp]
    if battle.options.fog != "sight" or not viewers or not path:
        return b""
    if board.layout.dark:  # Its light moves with it, so each place is a case of its own.
        return union(*(in_sight(moved(battle, body, cell)) for cell in path))
    old = unpacked(board, battle.fog.seen)
    cells = [cell for at in path for cell in _cells(battle, body.changed(at=at))]
    new = seen_from(board, cells, body.altitude, ~old)
    return packed(new | bounding_walls(board, new)) if new.any() else b""


def union(*masks: bytes) -> bytes:
    whole = 0
    for mask in masks:
        whole |= int.from_bytes(mask, "little")
    return _mask(whole)


def less(mask: bytes, other: bytes) -> bytes:
    return _mask(int.from_bytes(mask, "little") & ~int.from_bytes(other, "little"))


def _mask(whole: int) -> bytes:
    return whole.to_bytes((whole.bit_length() + 7) // 8, "little")


def having_seen(battle: Battle, mask: bytes) -> Fog:
    """With these cells remembered as they now are."""
    fog, board = battle.fog, battle.board
    return replace(
        fog,
        seen=union(fog.seen, mask),
        cells=tuple(old for old in fog.cells if not holds(board, mask, old[0])),
        edges=tuple(e for e in fog.edges if not any(holds(board, mask, c) for c in e[:2])),
    )


def carried_over(battle: Battle, board: Board) -> Fog:
    """The fog for a changed map. What changes unwatched is remembered as it was.

    Where too much has changed to keep track of, those cells are forgotten instead.
    """
    fog, old = battle.fog, battle.board
    if (old.width, old.height) != (board.width, board.height):
        return Fog(seen=_resized(old, board, fog.seen), shown=_resized(old, board, fog.shown))
    if battle.options.fog != "sight" or not fog.seen or fog.in_sight is not None:
        return fog
    seen = unpacked(old, fog.seen)
    repainted = np.flatnonzero((old.codes != board.codes) & seen).tolist()
    cells = {old.cell(index): old.symbols[index] for index in repainted} | dict(fog.cells)
    cells = {cell: symbol for cell, symbol in cells.items() if symbol in board.legend}
    pairs = {(a, b) for (a, b), _ in old.edges.items() ^ board.edges.items() if a < b}
    edges = {
        (a, b): old.edges.get((a, b)) for a, b in sorted(pairs) if seen[a.y, a.x] or seen[b.y, b.x]
    }
    edges |= {(a, b): kind for a, b, kind in fog.edges}
    if len(cells) + len(edges) > _REMEMBERED_CHANGES:
        lost = mask_of(board, [*cells, *(cell for pair in edges for cell in pair)])
        return Fog(seen=less(fog.seen, lost), shown=fog.shown)
    stale = tuple((a, b, kind) for (a, b), kind in edges.items())
    return replace(fog, cells=tuple(cells.items()), edges=stale)


def _resized(old: Board, new: Board, mask: bytes) -> bytes:
    flags = np.zeros((new.height, new.width), np.bool_)
    flags[: old.height, : old.width] = unpacked(old, mask)[: new.height, : new.width]
    return packed(flags)


def _cells(battle: Battle, unit: Unit) -> Iterable[Cell]:
    return filter(battle.board.__contains__, cells_of(battle, unit))


def _eyes(battle: Battle, unit: Unit) -> list[Eye]:
    radius = move_in_cells(unit.darkvision, battle.options) if battle.board.layout.dark else 0
    return [Eye(cell, unit.altitude, radius) for cell in _cells(battle, unit)]


def _lamps(battle: Battle) -> frozenset[Eye]:
    """A torch burns on beside its fallen bearer. That of a unit which the GM hides is out."""
    if not battle.board.layout.dark:
        return frozenset()
    lit = (u for u in battle.units if u.light and (u.player or u.fogged or not u.hidden))
    return frozenset(
        Eye(cell, unit.altitude, move_in_cells(unit.light, battle.options))
        for unit in lit
        for cell in _cells(battle, unit)
    )


@lru_cache(maxsize=512)
def _in_sight(
    board: Board, own: frozenset[Cell], eyes: frozenset[Eye], lamps: frozenset[Eye]
) -> bytes:
    """Each eye's field is kept, so a move costs only the mover's."""
    fields = (_field(board, eye.cell, eye.altitude) for eye in eyes)
    seen = union(*fields)
    if board.layout.dark:
        lit = union(_lit_by_the_map(board), *(_near(board, lamp) for lamp in lamps))
        gloom = less(board.layout.dark, lit)
        seen = union(less(seen, gloom), *(_near(board, eye) for eye in eyes if eye.radius))
    return union(seen, mask_of(board, own))


@kept(8, len)
def _field(board: Board, cell: Cell, altitude: int) -> bytes:
    return packed(_with_walls(board, visible(board, cell, None, altitude)))


@kept(8, len)
def _near(board: Board, eye: Eye) -> bytes:
    return packed(_shone_on(board, eye))


@kept(2, len)
def _lit_by_the_map(board: Board) -> bytes:
    lamps = (Eye(light.cell, 0, light.radius) for light in board.layout.lights)
    return union(*(packed(_shone_on(board, lamp)) for lamp in lamps))


def _shone_on(board: Board, eye: Eye) -> Mask:
    field = visible(board, eye.cell, eye.radius, eye.altitude)
    return _with_walls(board, field) & within(board, eye.cell, eye.radius)


def _with_walls(board: Board, field: Mask) -> Mask:
    return field | bounding_walls(board, field)
