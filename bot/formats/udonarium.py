"""Udonarium's saved characters and rooms."""

import math
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from bot.formats.archives import Archive
from bot.formats.characters import Reading
from bot.formats.imported import Imported, abridged
from bot.formats.maps import open_board
from bot.formats.pictures import BACKGROUND_SIDE, PORTRAIT_SIDE, Album
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.udonarium_rest import is_wall, place_of, rest_of_room, whole_sheet
from bot.formats.units import add_sheets, build_unit
from bot.formats.values import Fields, number, whole
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import GridKind, Point
from engine.board.map import Background, Board
from engine.refusal import Refusal
from engine.setup import fit_to_rules
from engine.space import has_room, nearest_room

_GRIDS: dict[str, GridKind] = {"1": "hex_flat", "2": "hex_pointy"}
_PIXELS = 50
_TERRAINS = 2_000
_TERRAIN_CELLS = 100_000
_FAR = 10**9
_ELEMENTS = 60_000


class Save:
    """A save being read. `archive` holds its pictures, unless it came as bare XML."""

    def __init__(self, reading: Reading, archive: Archive | None) -> None:
        self.reading = reading
        self.archive = archive
        self.album = Album()

    def read(self, root: Element) -> Imported:
        _check_size(root)
        is_room = root.tag in ("room", "game-table")
        buried = [c for c in root.iter("character") if is_room and place_of(c) == "graveyard"]
        characters = [
            c for c in root.iter("character") if not is_room or place_of(c) != "graveyard"
        ]
        if len(characters) > limits.UNITS:
            raise excess("too_many_units", count=len(characters), limit=limits.UNITS)
        if not is_room and not characters:
            raise flaw("no_udonarium")
        self._weigh_pictures(characters, _table(root) if is_room else None)
        sheets = [self._sheet(character) for character in characters]
        battle = self._room(root, characters, sheets) if is_room else None
        if buried:
            self.reading.note(
                "graveyard", names=abridged(quoted(_common(c, "name")) for c in buried)
            )
        self._note_rest(root, is_room)
        return Imported(
            kind="room" if is_room else "characters",
            battle=battle,
            sheets=tuple(sheets),
            images=self.album.images,
            leftovers=self.reading.leftovers,
            notes=self.reading.told(),
        )

    def _note_rest(self, root: Element, is_room: bool) -> None:
        rest = rest_of_room(root, _table(root) if is_room else None, self.reading.words)
        members = self.archive.members if self.archive else ()
        rest += [quoted(m) for m in members if m.endswith(".xml") and not m.endswith("data.xml")]
        if rest:
            self.reading.note("ignored_keys", keys=abridged(rest))

    def _weigh_pictures(self, characters: list[Element], table: Element | None) -> None:
        used = [(_leaf(character, "imageIdentifier"), PORTRAIT_SIDE) for character in characters]
        if table is not None:
            used.append((table.get("imageIdentifier", ""), BACKGROUND_SIDE))
        for identifier, side in dict.fromkeys(used):
            data = None
            with suppress(Refusal):  # `_picture` notes one that cannot be unpacked.
                data = self._file(identifier)
            if data:
                self.album.weigh(data, side)

    def _file(self, identifier: str) -> bytes | None:
        return self.archive.by_stem(identifier) if self.archive and identifier else None

    def _has(self, identifier: str) -> bool:
        members = self.archive.members if self.archive else ()
        return any(name.rpartition(".")[0] == identifier.lower() for name in members)

    def _sheet(self, character: Element) -> Fields:
        rest, width = whole_sheet(character), _measure(_common(character, "size"), "size", 1)
        known, face = _size(width), _leaf(character, "imageIdentifier")
        if digest := self._picture(face, PORTRAIT_SIDE):
            known["portrait"] = digest
        elif face:
            rest = rest._replace(others=(*rest.others, self.reading.words("import_note.picture")))
        sheet = self.reading.character(_common(character, "name"), rest, known)
        if width != (cells := max(1, min(round(width), limits.FOOTPRINT))):
            self.reading.guess(sheet["name"], "as_width", size=width, cells=cells)
        return sheet

    def _picture(self, identifier: str, side: int) -> str | None:
        """Stock pictures and links are not in the zip, and are left out."""
        try:
            data = self._file(identifier)
            return self.album.add("", data, side) if data else None
        except Refusal as refusal:
            if refusal.code == "too_big":
                raise
            self.reading.note("no_picture", name=quoted(identifier))
            return None

    def _room(self, room: Element, characters: list[Element], sheets: list[Fields]) -> Battle:
        tables, table = list(room.iter("game-table")), _table(room)
        title = quoted(table.get("name", "")).strip()
        if len(tables) > 1:
            self.reading.note("tables", count=len(tables), name=title)
        with within("game-table"):
            pitch = max(1, _measure(table.get("gridSize"), "gridSize", _PIXELS))
            board = _board(table, pitch)
        if digest := self._picture(table.get("imageIdentifier", ""), BACKGROUND_SIDE):
            board = board.changed(background=Background(digest))
        elif (floor := table.get("imageIdentifier")) and not self._has(floor):
            self.reading.note("no_picture", name=quoted(floor))
        if table.get("gridType", "0") not in ("0", *_GRIDS):
            self.reading.note("no_grid")
        if "#" in board.symbols:
            self.reading.note("terrain_heights")
        battle, absent = Battle(board=board, rules=self.reading.rules, title=title), []
        for character, sheet in zip(characters, sheets, strict=True):
            placed = self._placed(battle, character, sheet, pitch)
            absent += [] if placed else [sheet["name"]]
            battle = placed or battle
        if battle.units:
            self.reading.note("no_teams")
        if absent:
            self.reading.note("off_table", names=absent)
        return battle

    def _placed(
        self, battle: Battle, character: Element, sheet: Fields, pitch: float
    ) -> Battle | None:
        board, lang = battle.board, self.reading.lang
        unit = fit_to_rules(battle, build_unit(sheet, battle, lang))
        wanted = _cell_under(board, _corner(character, pitch), unit.width)
        if place_of(character) != "table" or wanted not in board:
            return None
        at = wanted if has_room(battle, unit, wanted) else nearest_room(battle, unit, wanted)
        if at is None:
            return None
        if at != wanted:
            self.reading.note("moved", name=unit.name, cell=wanted, to=at)
        # A piece that has not been turned shows its front to the south.
        facing = board.grid.nearest_direction(180 + _measure(character.get("rotate"), "rotate"))
        return add_sheets(battle, [sheet | {"at": str(at), "facing": facing.value}], lang)


def _table(room: Element) -> Element:
    """The selected one, or else the first."""
    tables = list(room.iter("game-table"))
    if not tables:
        raise flaw("no_table")
    return next((t for t in tables if t.get("selected", "").lower() == "true"), tables[0])


def _check_size(root: Element) -> None:
    """Each piece is searched to its full depth, so one inside another counts twice."""
    count = 0
    for piece in (*root.iter("character"), *root.iter("terrain")):
        if (count := count + len(list(piece.iter()))) > _ELEMENTS:
            raise excess("too_many", count=count, limit=_ELEMENTS)


def _size(width: float) -> Fields:
    """For a token that is `width` cells across."""
    cells = min(round(width), limits.FOOTPRINT)
    if cells <= 1:
        return {}
    named = {2: "large", 3: "huge", 4: "gargantuan"}
    return {"size": named[cells]} if cells in named else {"size": "gargantuan", "footprint": cells}


def _leaf(parent: Element, name: str) -> str:
    texts = (data.text or "" for data in parent.iter("data") if data.get("name") == name)
    return next(texts, "").strip()


def _common(piece: Element, name: str) -> str:
    groups = (data for data in piece.iter("data") if data.get("name") == "common")
    return _leaf(next(groups, piece), name)


def _measure(text: str | None, key: str, default: float = 0) -> float:
    if not text or not text.strip():
        return default
    with within(key):
        try:
            # float() also reads the likes of 1.4e-14, which dragging a piece leaves behind.
            return number(float(text), -_FAR, _FAR)
        except ValueError:
            return number(text, -_FAR, _FAR)


def _corner(piece: Element, pitch: float) -> Point:
    x, y = (_measure(piece.get(key), key) / pitch for key in ("location.x", "location.y"))
    return x, y


def _cell_under(board: Board, corner: Point, width: int) -> Cell:
    """The cell for `at`, from a piece's top left corner."""
    if board.grid.kind == "square":
        return Cell(math.floor(corner[0] + 0.5), math.floor(corner[1] + 0.5))
    middle = corner[0] + (width - 1) / 2, corner[1] + (width - 1) / 2
    across, down = board.grid.centre(Cell(2, 2))
    guess = Cell(round(2 * middle[0] / across), round(2 * middle[1] / down))
    return min(board.grid.within(guess, 1), key=lambda c: math.dist(board.grid.centre(c), middle))


def _board(table: Element, pitch: float) -> Board:
    sides = (whole(_measure(table.get(key), key), 0, _FAR) for key in ("width", "height"))
    board = open_board(next(sides), next(sides), _GRIDS.get(table.get("gridType", ""), "square"))
    terrains = [one for one in table.iter("terrain") if is_wall(one)]
    if len(terrains) > _TERRAINS:
        raise excess("too_many", count=len(terrains), limit=_TERRAINS)
    walls: dict[Cell, str] = {}
    tried = 0
    for terrain in terrains:
        with within("terrain"):
            for cell, covered in _footprint(board, terrain, pitch):
                walls |= {cell: "#"} if covered else {}
                if (tried := tried + 1) > _TERRAIN_CELLS:
                    raise excess("too_many", count=tried, limit=_TERRAIN_CELLS)
    return board.painted(walls)


def _footprint(board: Board, terrain: Element, pitch: float) -> Iterator[tuple[Cell, bool]]:
    """The cells about a block, and whether the centre of each lies in it once it is turned."""
    if _measure(_common(terrain, "height"), "height", 1) <= 0:
        return
    width, depth = (_measure(_common(terrain, key), key, 1) for key in ("width", "depth"))
    left, top = _corner(terrain, pitch)
    x, y = left + width / 2 - 0.5, top + depth / 2 - 0.5
    angle = math.radians(_measure(terrain.get("rotate"), "rotate"))
    cos, sin = math.cos(angle), math.sin(angle)
    # A wall thinner than a cell still takes the line of cells that it runs through.
    half_width, half_depth = max(width, 1) / 2, max(depth, 1) / 2
    reach_x = half_width * abs(cos) + half_depth * abs(sin)
    reach_y = half_width * abs(sin) + half_depth * abs(cos)
    across, down = (span / 2 for span in board.grid.centre(Cell(2, 2)))
    for row in _between((y - reach_y) / down, (y + reach_y) / down, board.height):
        for column in _between((x - reach_x) / across, (x + reach_x) / across, board.width):
            centre = board.grid.centre(Cell(column, row))
            dx, dy = centre[0] - x, centre[1] - y
            u, v = round(dx * cos + dy * sin, 6), round(dy * cos - dx * sin, 6)
            yield Cell(column, row), -half_width < u <= half_width and -half_depth < v <= half_depth


def _between(low: float, high: float, count: int) -> range:
    return range(max(0, math.floor(low) - 1), min(count, math.ceil(high) + 1))
