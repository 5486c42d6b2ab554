import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from bot.render.cache import SHELVES
from bot.render.palette import BLUE, RED
from bot.render.picture import draw
from bot.render.samples import crowd, every_terrain, every_token, on_photo, sample_images
from bot.render.text import text_board
from bot.scene import Overlay, Scene
from engine.board.cell import Cell
from engine.board.map import Background
from engine.board.terrain import Edge
from engine.views import public_view
from tests.support.pictures import Seen, cells, field, scene, unit

ALICE, GOBLIN = unit("アリス", "B2"), unit("ゴブリン", "E5", "red")


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def forget():
    for shelf in SHELVES:
        shelf.clear()


def test_the_bytes_do_not_depend_on_caches_or_threads():
    images = sample_images()
    battles = every_terrain(), every_token(), on_photo(every_terrain("hex_flat"))
    scenes = [scene(battle, walk=cells("A1 B1"), run=cells("C1")) for battle in battles]
    forget()
    alone = [draw(shown, images) for shown in scenes]
    forget()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda shown: draw(shown, images), scenes[::-1] * 3))
    assert together == alone[::-1] * 3


def test_a_hidden_unit_changes_no_byte_of_the_public_picture():
    lurker = unit("ゴブリンロード", "F5", "green", hidden=True)
    without = scene(field(ALICE, GOBLIN, side=30, current=1), targets=((2, 50),))
    with_it = public_view(field(lurker, ALICE, GOBLIN, side=30, current=2).changed(next_id=9))
    assert draw(scene(with_it, targets=((3, 50),))) == draw(without)
    assert text_board(scene(with_it, targets=((3, 50),))) == text_board(without)


def test_a_background_is_stretched_over_the_map_and_cropped_with_it():
    halves = Image.new("RGB", (400, 400), (200, 0, 0))
    halves.paste((0, 0, 200), (200, 0, 400, 400))
    battle = field(side=40, background=Background("map"))
    seen = Seen(Scene(battle=battle, around=Cell(22, 5)), {"map": png(halves)})
    assert seen.picture.name == "board.jpg"
    assert seen.colour("T5") == pytest.approx((200, 0, 0), abs=12)
    assert seen.colour("U5") == pytest.approx((0, 0, 200), abs=12)


def test_walls_leave_a_maps_own_picture_in_sight():
    images = {"map": png(Image.new("RGB", (90, 90), (220, 40, 40)))}
    edges = (Edge(*cells("B1 C1")),)
    seen = Seen(
        field(rows=("...", ".#.", "..."), edges=edges, background=Background("map")), images
    )
    for spot in (("B2", 0.1, 0.1), ("B2", 0.3, -0.3), ("B1", 0.41)):
        red, green, _ = seen.colour(*spot)
        assert red > green + 110
    assert seen.colour("B1", 0.5)[0] < 100 > seen.colour("B2", 0.48)[0]


def test_a_portrait_wins_over_an_icon_and_an_icon_over_the_name():
    def token(name, **fields):
        images = {"face": png(Image.new("RGB", (9, 9), "green"))}
        return Seen(field(unit(name, "B2", **fields)), images).cell("B2", 0.6).tobytes()

    assert token("Wolf", icon="🐺") == token("Wolf") != token("Wolf", icon="🧙") == token("Wolf🧙")
    assert token("Wolf", portrait="face", icon="🧙") == token("Wolf", portrait="face")
    assert token("Wolf A") != token("Wolf B")


def test_a_portrait_fills_its_token_inside_the_teams_ring():
    battle = field(ALICE | {"portrait": "face"})
    seen = Seen(battle, {"face": png(Image.new("RGB", (90, 160), (10, 200, 90)))})
    assert seen.picture.name == "board.png"
    assert seen.colour("B2", 0.1, -0.1) == (10, 200, 90)
    assert seen.count("B2", BLUE) > 20


@pytest.mark.parametrize("stored", [None, b"", b"not a picture", sample_images()["portrait"][:300]])
def test_a_missing_or_broken_image_is_left_out(stored):
    battle = field(ALICE | {"portrait": "a"}, background=Background("b"))
    images = {} if stored is None else {"a": stored, "b": stored}
    assert battle.pictures == {"a", "b"}
    assert draw(Scene(battle=battle), images) == draw(Scene(battle=field(ALICE)))


def test_the_dark_theme_is_dark_and_keeps_team_colours():
    light = Seen(field(GOBLIN))
    dark = Seen(replace(light.scene, theme="dark"))
    assert dark.pixels.mean() < 80 < 180 < light.pixels.mean()
    assert dark.count("E5", RED) == light.count("E5", RED) > 0


def test_alt_text_says_what_is_shown():
    shown = scene(field(ALICE, GOBLIN, current=1), walk=cells("B3 C3"), targets=((2, 65),))
    alt = draw(replace(shown, lang="en")).alt
    for fact in ("アリス's turn", "walk: 2 of the cells from B3 to C3", "ゴブリン 65%", "E5, red"):
        assert fact in alt
    assert "アリスの手番" in draw(shown).alt


def test_the_largest_battle_stays_within_discords_limits():
    picture = draw(Scene(battle=crowd(200, 200), whole=True, lang="en"))
    assert len(picture.alt) <= 1024
    assert picture.alt.endswith(" more")
    assert len(picture.data) < 2**20
    assert max(Image.open(io.BytesIO(picture.data)).size) < 4096


@st.composite
def scenes(draw_value):
    """Any shape of map, with units and highlights that may hang over its edge."""
    width, height = (draw_value(st.sampled_from([1, 2, 5, 17, 45])) for _ in "xy")
    cell = st.builds(Cell, st.integers(0, width - 1), st.integers(0, height - 1))
    some = st.lists(st.builds(Cell, st.integers(-1, width), st.integers(-1, height)), max_size=4)
    fields = {
        "name": st.text(min_size=1, max_size=32),
        "at": cell,
        "team": st.none() | st.text(max_size=3),
        "hp": st.integers(0, 3),
        "size": st.sampled_from(["medium", "medium", "huge"]),
        "hidden": st.booleans(),
    }
    units = draw_value(st.lists(st.fixed_dictionaries(fields), max_size=4))
    grid = draw_value(st.sampled_from(["square", "hex_flat", "hex_pointy"]))
    rules = draw_value(st.sampled_from(["tactics", "wargame"]))
    rows = ((".#~" * width)[:width],) * height
    areas = {name: tuple(draw_value(some)) for name in ("walk", "threat", "path")}
    return Scene(
        battle=field(*units, rows=rows, grid=grid, rules=rules, current=min(1, len(units))),
        overlay=Overlay(targets=((2, 5),), blocked=(3,), damage=((4, 0),), **areas),
        whole=draw_value(st.booleans()),
        around=draw_value(st.none() | cell),
    )


@settings(derandomize=True, deadline=None, max_examples=30)
@given(scenes())
def test_any_scene_can_be_drawn(shown):
    seen = Seen(shown)
    assert seen.image.width == seen.sheet.width
    assert 0 < len(seen.picture.alt) <= 1024
    assert 0 < len(text_board(shown, 400)) <= 400
