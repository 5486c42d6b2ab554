import io

import pytest
from PIL import Image, ImageSequence

from bot.render.layout import sheet_of
from bot.render.palette import BLUE
from bot.render.replay import animate
from bot.render.samples import on_photo, sample_images
from bot.render.window import steady_window
from engine.board.cell import Cell
from engine.refusal import Refusal
from tests.support.pictures import cells, field, scene, unit


def march(steps, side=40):
    return [
        scene(field(unit("Al", "A1") | {"at": Cell(5 + x, 9)}, side=side, current=1))
        for x in range(steps)
    ]


def frames(picture):
    return [f.convert("RGB") for f in ImageSequence.Iterator(Image.open(io.BytesIO(picture.data)))]


def test_the_unit_moves_and_the_map_does_not():
    scenes = march(14)
    sheet, shown = (
        sheet_of("square", steady_window(scenes), "light", 720),
        frames(animate(scenes, {}, 10**7)),
    )
    assert len(shown) == 14
    for step, frame in enumerate(shown):
        x, y = sheet.centre((5 + step, 9))
        assert BLUE in dict(map(reversed, frame.crop((x - 15, y - 15, x + 15, y + 15)).getcolors()))


def test_it_thins_to_fit_and_keeps_the_end():
    scenes = march(30)
    full = animate(scenes, {}, 10**7)
    thin = animate(scenes, {}, len(full.data) * 9 // 10)
    assert len(thin.data) <= len(full.data) * 9 // 10
    assert len(frames(thin)) < 30
    assert frames(thin)[-1] == frames(full)[-1]


def test_it_shrinks_when_thinning_is_not_enough():
    full = animate(march(3), {}, 10**7)
    assert frames(animate(march(3), {}, len(full.data) - 1))[0].width < frames(full)[0].width


def test_a_limit_that_nothing_fits_is_refused():
    with pytest.raises(Refusal, match="replay_too_large"):
        animate(march(2), {}, 500)


def test_the_map_may_change_in_the_middle():
    first, last = (scenes[0].battle for scenes in (march(1, side=10), march(1, side=14)))
    scenes = [scene(on_photo(first), walk=cells("A1")), scene(first), scene(last)]
    assert len(frames(animate(scenes, sample_images(), 10**7))) == 3
