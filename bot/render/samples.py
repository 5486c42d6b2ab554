"""Made-up battles that put the renderer through what the shipped scenarios do not."""

import io
import random
from typing import Any, get_args

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from bot.formats.shipped import ruleset
from bot.scene import Scene
from engine.battle import Base, Battle, Turn
from engine.board.cell import Cell, Direction
from engine.board.grid import GridKind
from engine.board.map import Background, Board, Label, Layout
from engine.board.masks import mask_of
from engine.board.terrain import Edge, EdgeKind, Terrain
from engine.unit import Effect, Unit, Weapon
from engine.views import gm_view

_ARMS = (Weapon(name="Sword"), Weapon(name="Bow", kind="bow"))
_SOLDIER: dict[str, Any] = {
    "hp": 20,
    "max_hp": 20,
    "ap": 4,
    "ap_left": 4,
    "move": 3,
    "hit": 70,
    "weapons": _ARMS,
}
_TERRAIN_ROWS = (
    "######..=..TT,,",
    "#....#..=.,TT,,",
    "#....+..=.,,,T,",
    "#....#..=.,,,,,",
    "##/###..=.fffff",
    "........=......",
    ".o.O.!..=..112.",
    "........=..139.",
    "~~~~....=......",
    "~~~~~...=......",
    "~~~~~.**=ggg...",
    "~~~~~.**=....__",
    "~~~~....=XX.___",
)
_DUNGEON_ROWS = (
    "##############",
    "#....#.......#",
    "#....#.......#",
    "#..../.......#",
    "#~~..#..O....#",
    "#~~..#.......#",
    "######.......#",
    "######.11....#",
    "######.......#",
    "######.......#",
    "##############",
)
_NAMES = (
    *("ゴブリンA", "ゴブリンB", "ゴブリン1", "ゴブリン10", "ゴブリンメイジ", "Dan", "Daniel"),
    *("寿限無寿限無五劫の擦り切れ海砂利水魚の水行末雲来末風来末食う寝る", "Łukasz", "Ярослав"),
    *(
        "홍길동",
        "诸葛亮",
        "Nguyễn",
        "Ἀχιλλεύς",
        "محمد",
        "สมชาย",
        "🐉",
        "🔥炎の王",
        "ｱﾘｽ",
        "@everyone",
    ),
)


def _battle(board: Board, rules: str, fields: list[dict[str, Any]]) -> Battle:
    """It is the first unit's turn."""
    units = tuple(Unit(id=i, **_SOLDIER | own) for i, own in enumerate(fields, 1))
    order = tuple(unit.id for unit in units)
    battle = Battle(board=board, rules=ruleset(rules), units=units, next_id=len(units) + 1)
    return battle.changed(round=1, order=order, turns=(Turn(unit=1),), queue=order[1:])


def every_terrain(grid: GridKind = "square") -> Battle:
    cells = [Cell(x, y) for y, row in enumerate(_TERRAIN_ROWS) for x in range(len(row))]
    kinds: tuple[EdgeKind, ...] = ("wall", *get_args(EdgeKind))
    layout = Layout(
        rows=_TERRAIN_ROWS,
        grid=grid,
        legend={
            ",": Terrain(look="grass"),
            "!": Terrain(look="sword", passage="wall"),
            "*": Terrain(look="spring", water=True),
        },
        elevation=tuple(2.0 * (x - 10) * (x > 10 and y in (8, 9)) for x, y in cells),
        depth=tuple((50, 50, 20, 5, 5)[x] if x < 5 else 0 for x, _ in cells),
        edges=tuple(Edge(Cell(6, y), Cell(7, y), kind) for y, kind in enumerate(kinds)),
        pillars=(Cell(2, 7),),
    )
    units: list[dict[str, Any]] = [
        {"name": "アリス", "at": Cell(5, 8), "team": "blue", "icon": "🧝", "facing": Direction.NE},
        {"name": "ゴブリン", "at": Cell(9, 6), "team": "red", "facing": Direction.SW},
    ]
    bases = Base(at=Cell(2, 2), team="blue"), Base(at=Cell(13, 3), team="red"), Base(at=Cell(9, 2))
    return _battle(Board(layout), "tactics", units).changed(bases=bases)


def every_token() -> Battle:
    """A GM's view. The portrait's hash is `portrait`."""
    blessed, marked = (Effect(name="Blessing"),), (Effect(name="Poison"), Effect(name="Marked"))
    states: list[dict[str, Any]] = [
        {"name": "アリス", "at": Cell(1, 1), "extra_hp": 8, "icon": "🧝"},
        {"name": "ボブ", "at": Cell(3, 1), "hp": 9, "effects": marked},
        {"name": "🧙Cleo", "at": Cell(5, 1), "hp": 3, "statuses": ("fallen",), "effects": blessed},
        {"name": "忍者", "at": Cell(7, 1), "hidden": True},
        {"name": "僧侶", "at": Cell(9, 1), "hp": 0},
        {"name": "姫", "at": Cell(10, 3), "portrait": "portrait"},
        {"name": "馬", "at": Cell(1, 3), "seats": 1, "tags": ("mount",)},
        {"name": "騎士", "at": Cell(1, 3), "riding": 7},
        {"name": "ゴブリンA", "at": Cell(3, 3), "hp": 2, "max_hp": 4, "veiled": True},
        {"name": "ゴブリンB", "at": Cell(5, 3), "statuses": ("sleep", "prone", "invisible")},
        {"name": "ゴブリンC", "at": Cell(7, 3), "hp": 0},
        {"name": "オーガ", "at": Cell(1, 5), "size": "large"},
        {"name": "ドラゴン", "at": Cell(4, 5), "size": "huge"},
        {"name": "ハーピー", "at": Cell(6, 5), "altitude": 2},
        *({"name": f"Rat {i}", "at": Cell(9, 6)} for i in range(1, 4)),
    ]
    facings = Board(Layout(rows=(".",))).grid.directions
    for i, state in enumerate(states):
        state |= {"team": "blue" if i < 8 else "red", "facing": facings[(i + 2) % 8]}
    return _battle(Board(Layout(rows=("." * 12,) * 9)), "tactics", states)


def every_name() -> Battle:
    units: list[dict[str, Any]] = [
        {"name": name, "at": Cell(1 + i % 5 * 2, 1 + i // 5 * 2), "team": f"Team {i % 12}"}
        for i, name in enumerate(_NAMES)
    ]
    units[-1]["team"] = None
    return _battle(Board(Layout(rows=("." * 12,) * 9)), "free", units[7:] + units[:7])


def dungeon(*, for_gm: bool) -> Scene:
    """The party has left one room for a second, and has not seen the third."""
    labels = Label(Cell(2, 2), "Entrance"), Label(Cell(9, 2), "Altar"), Label(Cell(9, 9), "Hoard")
    secret = Edge(Cell(10, 5), Cell(10, 6), "secret_door" if for_gm else "wall")
    doors = Edge(Cell(7, 5), Cell(7, 6), "door"), secret
    walls = (Edge(Cell(x, 5), Cell(x, 6)) for x in (6, 8, 9, 11, 12))
    pit = [Label(Cell(11, 4), "Pit", hidden=True)] if for_gm else []
    board = Board(Layout(rows=_DUNGEON_ROWS, edges=(*doors, *walls), labels=(*labels, *pit)))
    unseen = [cell for cell in board if cell.y > (5 if cell.x > 5 else 6)]
    units: list[dict[str, Any]] = [
        {"name": "Ann", "at": Cell(7, 3), "team": "blue", "icon": "🧙", "move": 2},
        {"name": "Bram", "at": Cell(6, 4), "team": "blue", "icon": "🛡", "hp": 3},
        {"name": "Skeleton", "at": Cell(12, 2), "team": "red"},
        *([{"name": "Lich", "at": Cell(8, 8), "team": "red"}] if for_gm else []),
    ]
    board = board.changed(dark=mask_of(board, (cell for cell in board if cell.x > 10)))
    return Scene(
        battle=gm_view(_battle(board, "d20", units)),
        unseen=mask_of(board, unseen),
        remembered=mask_of(board, (cell for cell in board if cell.x < 5 and cell.y <= 6)),
        fog_as_tint=for_gm,
        goals=((Cell(9, 1), "blue"),),
        lang="en",
    )


def crowd(side: int, count: int, seed: int = 1) -> Battle:
    """Two teams on a random map, with the first unit near the middle."""
    chance = random.Random(seed)
    rows = [["."] * side for _ in range(side)]
    for _ in range(side * side // 25):
        x, y, symbol = chance.randrange(side), chance.randrange(side), chance.choice("###~~T1")
        for _ in range(7):
            rows[y % side][x % side] = symbol
            x, y = (x + 1, y) if chance.random() < 0.5 else (x, y + 1)
    board = Board(Layout(rows=tuple(map("".join, rows))))
    floor = [cell for cell in board if board.terrain(cell).look == "floor"]
    places = chance.sample(floor, count)
    places.sort(key=lambda cell: board.grid.distance(cell, Cell(side // 2, side // 2)))
    units: list[dict[str, Any]] = [
        {
            "name": f"{'ゴブリン' if i % 2 else '兵士'}{i // 2 + 1}",
            "at": at,
            "team": "red" if i % 2 else "blue",
            "hp": chance.randint(1, 20),
            "facing": chance.choice(board.grid.directions),
        }
        for i, at in enumerate(places)
    ]
    return _battle(board, "tactics", units)


def on_photo(battle: Battle) -> Battle:
    return battle.changed(board=battle.board.changed(background=Background("landscape")))


def sample_images() -> dict[str, bytes]:
    return {"landscape": _saved(_landscape(), "JPEG"), "portrait": _saved(_portrait(), "PNG")}


def _saved(image: Image.Image, kind: str) -> bytes:
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def _landscape() -> Image.Image:
    """Noise at several scales, coloured like land seen from the air."""
    noise, side = np.random.default_rng(1), 1200
    height = np.zeros((side, side))
    for cells in (5, 12, 40, 150, 500):
        layer = Image.fromarray(noise.normal(size=(cells, cells)).astype(np.float32))
        height += np.asarray(layer.resize((side, side), Image.Resampling.BICUBIC)) / cells**0.5
    ramp = np.array([(20, 50, 30), (60, 100, 45), (130, 135, 70), (150, 120, 85), (225, 215, 195)])
    channels = [np.interp(height, np.linspace(-1, 1.2, len(ramp)), part) for part in ramp.T]
    return Image.fromarray(np.dstack(channels).astype(np.uint8))


def _portrait() -> Image.Image:
    image = Image.new("RGB", (200, 240), "#8fc7b5")
    draw = ImageDraw.Draw(image)
    draw.ellipse((15, 10, 185, 260), "#7a3f22")
    draw.ellipse((45, 45, 155, 180), "#f6d3b3")
    for x in (72, 114):
        draw.ellipse((x, 85, x + 15, 108), "#27324d")
    return image.filter(ImageFilter.SMOOTH)
