"""The board in monospace text, for a terminal or a code block.

The grid is ASCII throughout: on a phone, a kanji in a code block is not exactly two letters wide.
"""

import itertools
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

from bot.render.description import remarks, unit_facts, units_shown
from bot.render.figures import level_of
from bot.render.fog import is_known, shades_of
from bot.render.highlights import areas_of, legend_key
from bot.render.labels import labels_of
from bot.render.window import Window, bounds, framed, subject, whole, window_of
from bot.scene import Scene
from bot.words import words_for
from engine.battle import Battle
from engine.board.cell import Cell, column_name
from engine.board.map import Board
from engine.board.masks import holds
from engine.board.terrain import EdgeKind, Look
from engine.space import cells_of
from engine.unit import Unit, UnitId
from engine.views import seen_and_hidden

_LOOKS: dict[Look, str] = {
    "floor": ".",
    "grass": ".",
    "road": "=",
    "wall": "##",
    "closed": "><",
    "water": "~",
    "void": "__",
    "door": "[]",
    "open_door": "/",
    "forest": "^",
    "low": "o",
    "high": "()",
    "fence": "++",
    "glass": "::",
    "sword": "||",
    "spring": "~~",
}
_AREAS = {
    "area": "&",
    "provoking": "!",
    "falls": "v",
    "step": ";",
    "walk": "*",
    "run": "+",
    "band1": "'",
    "band2": '"',
    "band3": ":",
    "band4": ",",
    "threat": "x",
    "zones": "z",
    "rear": "r",
}
_EDGES: dict[EdgeKind, str] = {
    "wall": "|",
    "door": "]",
    "open_door": "/",
    "window": ":",
    "secret_door": "S",
}
_CURRENT, _TARGET, _PATH, _UNSEEN = "@", ">", "-", "??"
_PHONE_WIDTH = 36
"""Characters of cells. A longer line would wrap in a code block."""


def text_board(scene: Scene, max_chars: int | None = None) -> str:
    """With `max_chars` it is for a chat message, and as narrow as a phone unless it is `whole`.

    To fit, it shortens the key, and then crops closer to the action.
    """
    window, board = window_of(scene), scene.battle.board
    if max_chars is None:
        return _Page(scene, window).text(None)
    columns = _PHONE_WIDTH // _pitch(board)
    if len(window.columns) > columns and not scene.whole:
        narrow = _closer(scene, window, columns)
        window = window._replace(left=narrow.left, right=narrow.right)
    while True:
        # A cell takes three characters, so many windows can be ruled out unwritten.
        if window.span == 1 or 3 * len(window.columns) * len(window.rows) <= max_chars:
            text = _Page(scene, window).text(max_chars)
            if len(text) <= max_chars or window.span == 1:
                return text[:max_chars]
        window = _closer(scene, window, window.span - 1 - window.span // 20)


def _pitch(board: Board) -> int:
    return 4 if board.grid.kind == "hex_pointy" else 3


def _closer(scene: Scene, window: Window, span: int) -> Window:
    unit = subject(scene) or next(iter(units_shown(scene, window)), None)
    middle = Cell((window.left + window.right) // 2, (window.top + window.bottom) // 2)
    centre = scene.around or (unit.at if unit else middle)
    return framed(bounds([centre]), scene.battle.board, span, border=0)


def _in_ascii(label: str) -> str:
    """Kana go by their sound, which ends their Unicode name: ボ is Bo, and ゴA is GA."""
    parts = []
    for character in label:
        name = unicodedata.name(character, "").split()
        if character.isascii():
            parts.append(character)
        elif name[0:1] in (["KATAKANA"], ["HIRAGANA"]):
            parts.append(name[-1].capitalize())
    return parts[0][:2] if len(parts) == 1 else "".join(part[0] for part in parts)[-2:]


def _tags(battle: Battle) -> dict[UnitId, str]:
    """Two ASCII characters a unit: as much of its label in pictures as can be kept."""
    labels = labels_of(battle)
    kept = {id_: _in_ascii(label) for id_, label in labels.items()}
    letters = string.ascii_uppercase
    spare = itertools.chain(letters, map("".join, itertools.product(letters, "123456789")))
    tags: dict[UnitId, str] = {}
    for units in seen_and_hidden(battle):
        for unit in sorted(units, key=lambda unit: not kept[unit.id]):
            tag = kept[unit.id]
            while not tag or tag in tags.values():
                tag = next(spare)
            tags[unit.id] = tag
    return tags


class _Page:
    """A cell is three characters: a highlight or an edge, then a unit or the terrain."""

    def __init__(self, scene: Scene, window: Window) -> None:
        self.scene, self.window, self.words = scene, window, words_for(scene.lang)
        self.battle, self.board = scene.battle, scene.battle.board
        self.tags, self.units = _tags(self.battle), units_shown(scene, whole(self.board))
        self.edges = {frozenset((e.a, e.b)): e.kind for e in self.board.layout.edges}
        """As laid out: to the rules, a secret door is a wall."""
        self.used: dict[str, str] = {}
        by_height = sorted(self.units, key=lambda u: (not u.down, -u.width, u is subject(scene)))
        self.occupants = {c: unit for unit in by_height for c in cells_of(self.battle, unit)}
        self.marks = self._marks()

    def _marks(self) -> dict[Cell, tuple[str, str]]:
        overlay, current = self.scene.overlay, self.battle.current
        areas = {style.name: cells for style, cells in areas_of(overlay)}
        targets = [self.battle.by_id.get(unit) for unit, _ in overlay.targets]
        layers = [
            (_CURRENT, "turn", (current.at,) if current else ()),
            (_TARGET, "target", tuple(unit.at for unit in targets if unit)),
            (_PATH, "path", overlay.path),
            *((sign, name, areas.get(name, ())) for name, sign in _AREAS.items()),
        ]
        return {cell: (sign, name) for sign, name, cells in reversed(layers) for cell in cells}

    def text(self, max_chars: int | None) -> str:
        head = [*self._grid(), "  ".join(f"{sign} {name}" for sign, name in self.used.items())]
        notes = [
            *self._hex_edges(),
            *self._stretches(self._level),
            *self._stretches(self._shade),
            *remarks(self.scene, self.window, self.words),
        ]
        head += [f"{name}: {self.words.show(items)}" for name, items in notes]
        head = [line.rstrip() for line in head if line]
        key = [self._key_line(unit) for unit in self.units]
        for count in range(len(key), min(len(key), 4) - 1, -1):
            rest = [self.words("picture.more", count=len(key) - count)] if key[count:] else []
            text = "\n".join([*head, *key[:count], *rest])
            if max_chars is None or len(text) <= max_chars:
                break
        # A name must not be able to close the code block around the board.
        return text.replace("`", "'")

    def _hex_edges(self) -> Iterator[tuple[str, list[str]]]:
        """Slanting sides and corners have no place among the characters, so they are listed."""
        edges = self.board.layout.edges if self.board.grid.kind != "square" else ()
        edges = tuple(edge for edge in edges if self._edge(edge.a, edge.b))
        for kind in _EDGES:
            if pairs := [
                f"{e.a}|{e.b}" for e in edges if e.kind == kind and self.window.holds(e.a)
            ]:
                yield self.words(f"picture.edge.{kind}"), pairs
        if pillars := [c for c in self.board.pillars if self.window.holds(c) and self._known(c)]:
            corners = [f"{cell}|{Cell(cell.x + 1, cell.y + 1)}" for cell in pillars]
            yield self.words("picture.edge.pillar"), corners

    def _stretches(self, name_of: Callable[[Cell], str]) -> Iterator[tuple[str, list[str]]]:
        """Heights, depths or shades, each with the rectangles that it covers."""
        boxes: dict[str, dict[tuple[int, int, int], Cell]] = defaultdict(dict)
        for y in self.window.rows:
            row = (Cell(x, y) for x in self.window.columns)
            for name, run in itertools.groupby(row, name_of):
                first, *rest = run
                right, found = first.x + len(rest), boxes[name]
                found[first.x, right, y] = found.pop((first.x, right, y - 1), first)
        for name in sorted(filter(None, boxes)):
            corners = ((a, Cell(right, y)) for (_, right, y), a in boxes[name].items())
            yield name, [str(a) if a == b else f"{a}:{b}" for a, b in corners]

    def _known(self, cell: Cell) -> bool:
        return is_known(self.scene, cell)

    def _level(self, cell: Cell) -> str:
        feet = self.battle.options.cell_length.endswith("ft")
        return level_of(self.board, cell, feet) if self._known(cell) else ""

    def _shade(self, cell: Cell) -> str:
        if self._known(cell):
            for name, mask in shades_of(self.scene).items():
                if holds(self.board, mask, cell):
                    return self.words(f"picture.legend.{name}")
        return ""

    def _edge(self, a: Cell, b: Cell) -> EdgeKind | None:
        kind = self.edges.get(frozenset((a, b)))
        return kind if kind and any(c in self.board and self._known(c) for c in (a, b)) else None

    def _key_line(self, unit: Unit) -> str:
        facts = " ".join(unit_facts(self.battle, unit, self.words))
        return f"{self.tags[unit.id]:<2} {unit.name} {facts}"

    def _grid(self) -> Iterator[str]:
        window, kind = self.window, self.board.grid.kind
        gutter, pitch = len(str(window.bottom)), _pitch(self.board)
        yield " " * gutter + "".join(f" {column_name(x)}".ljust(pitch) for x in window.columns)
        for y in window.rows:
            cells = [self._cell(Cell(x, y)).ljust(pitch) for x in window.columns]
            number = f"{y + 1:>{gutter}}"
            if kind == "hex_flat":
                # Odd columns lie half a row lower, so a row takes two lines.
                for odd, lead in enumerate((number, " " * gutter)):
                    line = zip(window.columns, cells, strict=True)
                    yield lead + "".join(text if x % 2 == odd else "   " for x, text in line)
            else:
                yield number + "  " * (kind == "hex_pointy" and y % 2) + "".join(cells)
            if kind == "square" and any(edges := [self._south(x, y) for x in window.columns]):
                yield " " * gutter + "".join(f" {edge:<2}" for edge in edges)

    def _cell(self, cell: Cell) -> str:
        sign, name = self.marks.get(cell, (" ", ""))
        self._note(sign, name and legend_key(name, self.battle.options))
        edge = self._edge(Cell(cell.x - 1, cell.y), cell)
        inline = self.board.grid.kind == "square"
        west = self._note(_EDGES[edge], f"picture.edge.{edge}") if edge and inline else ""
        if unit := self.occupants.get(cell):
            return (west or sign) + self.tags[unit.id]
        ground = self._ground(cell)
        if ground == "." and name:
            return (west or " ") + sign
        return west + (ground + sign)[:2] if west else sign + ground

    def _ground(self, cell: Cell) -> str:
        if not self._known(cell):
            return self._note(_UNSEEN, "picture.legend.unseen")
        if any(base.at == cell for base in self.battle.bases):
            return self._note("$", "picture.look.base")
        terrain = self.board.terrain(cell)
        if terrain.look == "rough":
            self._note("%n", "picture.look.rough")
            return f"%{terrain.cost}"
        sign = _LOOKS[terrain.look]
        return sign if sign == "." else self._note(sign, f"picture.look.{terrain.look}")

    def _south(self, x: int, y: int) -> str:
        edge = self._edge(Cell(x, y), Cell(x, y + 1))
        if edge is None:
            return ""
        return self._note("--" if edge == "wall" else f"-{_EDGES[edge]}", f"picture.edge.{edge}")

    def _note(self, sign: str, key: str) -> str:
        """Enters a sign in the legend."""
        if key and sign not in self.used:
            self.used[sign] = self.words(key)
        return sign
