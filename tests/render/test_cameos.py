import io

import numpy as np
import pytest
from PIL import Image

from bot.render.picture import draw
from bot.render.samples import crowd
from bot.scene import Scene
from tests.support.pictures import Seen, field, scene, unit


def png_of(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("side", [9, 12, 20])
def test_a_board_of_twelve_grainy_portraits_is_light(side):
    noise, battle = np.random.default_rng(1), crowd(side, 12)
    faces = (Image.fromarray(noise.integers(0, 256, (24, 24, 3), np.uint8)) for _ in battle.units)
    images = {str(i): png_of(face.resize((256, 256))) for i, face in enumerate(faces)}
    units = (each.changed(portrait=str(i)) for i, each in enumerate(battle.units))
    assert len(draw(Scene(battle=battle.with_units(*units)), images).data) <= 120_000


def test_each_portrait_keeps_its_own_colours_and_changes_nothing_else():
    colours = {"C3": (201, 17, 230), "E5": (90, 70, 10)}
    images = {at: png_of(Image.new("RGB", (40, 40), colour)) for at, colour in colours.items()}
    battle = field(*(unit(f"Ann {at}", at) | {"portrait": at} for at in colours))
    seen = Seen(scene(battle), images)
    for at, colour in colours.items():
        assert (seen.cell(at) == colour).all(axis=-1).mean() > 0.15
    assert seen.changed(Seen(scene(battle))) == set(colours)
