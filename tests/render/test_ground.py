from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from bot.render.cache import Shelf
from bot.render.ground import survey_of
from bot.render.lattice import lattice_of
from bot.render.palette import RED, Soil
from engine.battle import Base
from engine.board.terrain import Edge, EdgeKind, Look, Terrain
from tests.support.pictures import Seen, cells, field, greys_apart


def lone(terrain, **layout):
    rows = ("...", ".?.", "...")
    return Seen(field(rows=rows, legend={"?": terrain}, **layout)).cell("B2", 0.5)


def test_every_terrain_has_its_own_look_in_greyscale():
    looks = {look: lone(Terrain(look=look)) for look in get_args(Look)}
    for (a, first), (b, second) in combinations(looks.items(), 2):
        assert greys_apart(first, second) > 0.01, (a, b)


def test_cost_height_and_depth_show():
    def middle(value):
        return (0,) * 4 + (value,) + (0,) * 4

    water = Terrain(look="water", water=True)
    for first, second in (
        [lone(Terrain(look="rough", cost=cost)) for cost in (5, 7)],
        [lone(Terrain(), elevation=middle(metres)) for metres in (0, 2)],
        [lone(Terrain(), elevation=middle(metres)) for metres in (6, 7)],
        [lone(water, depth=middle(feet)) for feet in (40, 70)],
    ):
        assert greys_apart(first, second) > 0.01


def test_a_wall_is_outlined_as_one_mass():
    seen, outline = Seen(field(rows=("....", ".##.", "...."))), Soil.OUTLINE.colours["light"]
    assert seen.colour("B2", -0.48, 0.1) == outline != seen.colour("B2", 0.48, 0.1)


def test_each_kind_of_edge_lies_between_its_two_cells():
    def between(*kinds):
        seen = Seen(field(edges=tuple(Edge(*cells("C3 D3"), kind) for kind in kinds)))
        return seen.cell("C3", 0.65)[:, seen.sheet.size // 2 :]

    looks = [between(), *map(between, get_args(EdgeKind))]
    assert min(greys_apart(a, b) for a, b in combinations(looks, 2)) > 0.03


def test_a_base_has_its_teams_colour():
    assert (
        Seen(field().changed(bases=(Base(at=cells("C3")[0], team="red"),))).count("C3", RED) > 500
    )


@pytest.mark.parametrize("size", [14, 28, 62])
@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_cells_tile_the_plane_with_no_gap_or_overlap(grid, size):
    lattice, covered = lattice_of(grid, size), np.zeros((9 * size, 9 * size), int)
    for left, top in (lattice.centre(x, y) for x in range(6) for y in range(6)):
        covered[top : top + lattice.box[1], left : left + lattice.box[0]] += lattice.mask
    assert (covered[size : 4 * size, size : 4 * size] == 1).all()


def test_equal_boards_share_their_survey():
    sheet = Seen(field()).sheet
    assert survey_of(field().board, sheet) is survey_of(field().board, sheet)


def test_a_cache_is_bounded_in_bytes():
    shelf = Shelf(megabytes=1)
    blank = shelf.keep(lambda size: np.zeros(size, np.uint8))
    assert blank(300_000) is blank(300_000)
    assert [blank(size).size for size in (400_000, 500_000, 2**21)] == [400_000, 500_000, 2**21]
    assert sorted(item.size for item in shelf.items.values()) == [400_000, 500_000]
