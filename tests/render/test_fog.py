import io

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from bot.formats.pictures import background
from bot.render.picture import draw
from bot.render.samples import dungeon
from bot.render.text import text_board
from bot.scene import Scene
from engine.battle import Base
from engine.board.cell import Cell
from engine.board.map import Background, Label
from engine.board.masks import holds, mask_of, unpacked
from engine.board.terrain import Edge
from tests.support.pictures import Seen, cells, field, greys_apart, scene, unit

GRIDS = ("square", "hex_flat", "hex_pointy")


def fogged(battle, **fields):
    """Everything from column F on is unseen."""
    unseen = mask_of(battle.board, (cell for cell in battle.board if cell.x >= 5))
    return Scene(battle=battle, unseen=unseen, lang="en", **fields)


def art(beyond):
    image, file = Image.new("RGB", (240, 240), (40, 160, 60)), io.BytesIO()
    image.paste(beyond, (40, 0, 240, 240))
    image.save(file, "PNG")
    return {"map": file.getvalue()}


def test_a_mask_gives_back_its_cells():
    board = field(side=7).board
    mask = mask_of(board, cells("A1 G1 B3"))
    assert {str(cell) for cell in board if holds(board, mask, cell)} == {"A1", "G1", "B3"}
    assert np.argwhere(unpacked(board, mask)).tolist() == [[0, 0], [0, 6], [2, 1]]
    assert mask_of(board, ()) == b""
    assert not unpacked(board, b"").any()
    assert not holds(board, mask, Cell(-1, 1))


@pytest.mark.parametrize("grid", GRIDS)
def test_what_is_in_unseen_cells_changes_no_pixel_and_no_word(grid):
    ann, rows = unit("Ann", "C3"), ("." * 30,) * 30
    bare = field(ann, rows=rows, grid=grid)
    full = field(
        ann,
        rows=("......#~2T" + "." * 20,) * 30,
        grid=grid,
        edges=(Edge(*cells("G2 H2"), "door"),),
        pillars=cells("H4"),
        labels=(Label(*cells("G3"), "Hoard"),),
        dark=mask_of(bare.board, cells("H3")),
    ).changed(bases=(Base(at=Cell(7, 5), team="blue"),))
    secret = fogged(full, goals=((Cell(8, 2), "blue"),))
    assert draw(secret) == draw(fogged(bare))
    assert text_board(secret) == text_board(fogged(bare))
    assert draw(replace(secret, fog_as_tint=True)) != draw(fogged(bare, fog_as_tint=True))


def test_storing_a_background_smears_nothing_out_from_under_the_fog():
    shown = fogged(field(unit("Ann", "C3"), side=30, background=Background("map")))
    first, second = ({"map": background(art(c)["map"])[1]} for c in ((255, 0, 0), (0, 0, 255)))
    assert first != second
    assert draw(shown, first) == draw(shown, second)


@pytest.mark.parametrize("grain", [32, 256])
def test_nor_does_storing_one_that_is_too_large_to_keep_exactly(grain):
    shown = fogged(field(unit("Ann", "C3"), side=30, background=Background("map")))
    pixels, kept = np.random.default_rng(1).integers(0, grain, (1050, 1050, 3), np.uint8), []
    for beyond in ((255, 0, 0), (0, 0, 255)):
        pixels[:, 175:200], file = beyond, io.BytesIO()
        Image.fromarray(pixels).save(file, "BMP")
        kept.append(background(file.getvalue())[1])
        error = np.asarray(Image.open(io.BytesIO(kept[-1])), int) - pixels
        assert 0 < abs(error).max() < 8
        assert abs(error.mean()) < 1
    assert draw(shown, {"map": kept[0]}) == draw(shown, {"map": kept[1]})


def test_a_background_shows_nothing_under_the_fog():
    shown = fogged(field(unit("Ann", "C3"), side=30, background=Background("map")))
    assert draw(shown, art((255, 0, 0))) == draw(shown, art((0, 0, 255)))
    assert Seen(shown, art((255, 0, 0))).colour("E5") == pytest.approx((40, 160, 60), abs=12)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("grid", GRIDS)
def test_seen_remembered_and_unseen_floor_are_each_darker_than_the_last(grid, theme):
    battle = field(grid=grid)
    seen = Seen(fogged(battle, remembered=mask_of(battle.board, cells("B2")), theme=theme))
    now, before, never = (seen.cell(name).mean() for name in ("D2", "B2", "H2"))
    assert now - 12 > before > never + 12
    assert seen.changed(Seen(fogged(battle, theme=theme))) == {"B2"}


def test_a_wall_on_the_edge_of_the_fog_is_drawn():
    walled = fogged(field(edges=(Edge(*cells("E3 F3")),)))
    assert greys_apart(Seen(walled).cell("E3", 0.6), Seen(fogged(field())).cell("E3", 0.6)) > 0.03
    assert "|??" in text_board(walled)


def test_a_range_shows_on_remembered_ground_which_stays_dim():
    battle = field()
    dim = mask_of(battle.board, cells("B2 C2"))
    plain, ranged = (
        Seen(replace(scene(battle, walk=w), remembered=dim)) for w in ((), cells("B2"))
    )
    assert ranged.changed(plain) == {"B2"}
    assert ranged.colour("B2", 0.25) == plain.colour("B2", 0.25)


def test_the_gm_sees_through_the_fog_and_is_told_what_is_secret():
    players, gm = (dungeon(for_gm=for_gm) for for_gm in (False, True))
    for secret in ("Hoard", "GM only: Pit L5", "secret door", "unseen by players"):
        assert secret in text_board(gm)
        assert secret not in text_board(players) + draw(players).alt
    for known in ("Altar J3", "goal: J2", "unexplored"):
        assert known in draw(players).alt
        assert known in text_board(players)


def test_labels_goals_and_darkness_each_mark_their_cell_without_colour():
    (cell,), board = cells("D4"), field().board
    scenes = [
        Scene(battle=field()),
        Scene(battle=field(), goals=((cell, "red"),)),
        Scene(battle=field(dark=mask_of(board, [cell]))),
        *(Scene(battle=field(labels=(Label(cell, "Pit", hidden),))) for hidden in (False, True)),
    ]
    looks = [Seen(shown).cell("D4", 0.5) for shown in scenes]
    assert all(greys_apart(a, b) > 0.05 for i, a in enumerate(looks) for b in looks[:i])
