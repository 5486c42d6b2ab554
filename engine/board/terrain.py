"""What a cell, or the edge between two cells, is made of."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.board.cell import Cell

Look = Literal[
    "floor",
    "rough",
    "road",
    "wall",
    "closed",
    "water",
    "void",
    "door",
    "open_door",
    "forest",
    "low",
    "high",
    "fence",
    "glass",
    "sword",
    "spring",
    "grass",
]
Passage = Literal["open", "wall", "closed", "void"]
EdgeKind = Literal["wall", "door", "open_door", "window", "secret_door"]
Small = Annotated[int, Meta(ge=0, le=9)]
Percent = Annotated[int, Meta(ge=0, le=1000)]


class Terrain(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    look: Look = "floor"
    passage: Passage = "open"
    """A wall can be climbed or flown over, a void jumped or flown over; closed stops all."""
    cost: Small = 0
    """Extra steps to walk it."""
    road: bool = False
    fly_cost: Small = 0
    """Extra steps to fly over it."""
    water: bool = False
    blocks_sight: bool = False
    blocks_wards: bool = False
    height: Small = 0
    """In levels. A shooter above this sees over it."""
    perch: bool = False
    """Melee cannot reach a flier here."""
    range_cost: Small = 0
    """Extra cells of range to shoot across it. Water with this drowns shots that cross it."""
    sight_cost: Annotated[int, Meta(ge=1, le=9)] | None = 1
    """What it adds to an NPC's sight distance. None cannot be seen through."""
    attack: Percent = 100
    defence: Percent = 100
    """Percent of their strength that troops standing here have."""


class Edge(Struct, frozen=True, order=True):
    """A wall, door or window between two cells that share a side, with `a` < `b`."""

    a: Cell
    b: Cell
    kind: EdgeKind = "wall"


FLOOR = Terrain()
_WALL = Terrain(look="wall", passage="wall", blocks_sight=True, sight_cost=None)

STANDARD: dict[str, Terrain] = {
    ".": FLOOR,
    **{str(cost): Terrain(look="rough", cost=cost) for cost in range(1, 10)},
    "=": Terrain(look="road", road=True),
    "#": _WALL,
    "X": Terrain(look="closed", passage="closed"),
    "~": Terrain(look="water", water=True, attack=80, defence=80),
    "_": Terrain(look="void", passage="void"),
    "+": Terrain(look="door", passage="wall", blocks_sight=True, sight_cost=None),
    "/": Terrain(look="open_door"),
    "T": Terrain(look="forest", cost=1, sight_cost=2, defence=120),
    "o": Terrain(look="low", cost=1, blocks_sight=True, sight_cost=2, defence=120),
    "O": Terrain(look="high", passage="wall", blocks_sight=True, sight_cost=3),
    "f": Terrain(look="fence", passage="wall"),
    "g": Terrain(look="glass", passage="wall", blocks_wards=True),
}
