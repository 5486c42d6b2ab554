import pytest

from bot.render.coordinates import coordinates
from bot.render.layout import sheet_of
from bot.render.lettering import caption
from bot.render.palette import RED
from bot.render.window import Window, picture_window, window_of
from bot.scene import Scene
from engine.board.cell import Cell
from tests.support.pictures import Seen, cells, field, scene, unit

FAR_APART = field(unit("Al", "T20"), unit("Orc", "AP20", "red"), side=60, current=1)


def test_a_small_map_is_shown_whole():
    assert window_of(scene(field(unit("Al", "A1"), side=16, current=1))) == Window(0, 0, 16, 16)


def test_a_big_map_is_cropped_around_the_current_unit():
    assert window_of(scene(FAR_APART)) == Window(13, 13, 25, 25)


def test_the_crop_grows_to_sixteen_for_ranges_and_no_further():
    near = window_of(scene(FAR_APART, walk=cells("M20 AA20")))
    assert near.columns == range(11, 27)
    assert window_of(scene(FAR_APART, walk=cells("A20 AZ20"))).span == 16


def test_the_crop_is_as_wide_as_a_target_needs():
    window = window_of(scene(FAR_APART, targets=((2, 10),)))
    assert all(window.holds(each.at) for each in FAR_APART.units)


def test_whole_and_around():
    assert window_of(Scene(battle=FAR_APART, whole=True)) == Window(0, 0, 60, 60)
    assert window_of(Scene(battle=FAR_APART, around=Cell(59, 30))) == Window(45, 23, 60, 38)


def test_the_locator_shows_units_outside_the_crop():
    assert (Seen(FAR_APART).legend == RED).all(axis=2).any()


def test_true_coordinates_are_on_all_four_edges():
    sheet = Seen(FAR_APART).sheet
    x, y = sheet.centre(cells("P22")[0])

    def places(name):
        sprite = caption(name, sheet.text, sheet.theme, 2 * sheet.text)
        return [(x, y) for name, x, y in coordinates(sheet) if name.image == sprite.image]

    (x0, top), (x1, bottom) = places("P")
    (left, y0), (right, y1) = places("22")
    assert (x0, x1, y0, y1) == (x, x, y, y)
    assert max(top, left) < sheet.margin < sheet.width - sheet.margin < min(bottom, right)
    assert places("A") == []


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_text_is_a_fortieth_of_the_width_in_any_usual_crop(grid):
    for left, side in ((left, side) for left in (0, 101) for side in range(1, 17)):
        sheet = sheet_of(grid, Window(left, left, left + side, left + side), "light")
        assert min(sheet.text, sheet.note) >= sheet.width / 40


def test_a_map_with_nobody_on_it_is_shown_whole():
    assert window_of(scene(field(side=30))) == Window(0, 0, 30, 30)


def test_a_picture_is_not_cropped_to_save_a_column_or_two():
    battle = field(unit("Al", "A1"), side=18, current=1)
    assert picture_window(scene(battle)) == Window(0, 0, 18, 18)


async def test_a_picture_in_fog_is_of_what_has_been_explored(chat):
    heard = await chat.say("!demo dungeon")
    assert picture_window(heard.scene) == Window(0, 0, 9, 9)
    [for_gm] = (post.scene for post in heard.reply.posts if post.to and post.scene)
    assert picture_window(for_gm) == Window(0, 0, 15, 13)
