"""Reused rows must be exactly those that would have been painted."""

import io
import random

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from bot.render import bands, png
from bot.render.cache import BANDS
from bot.render.layout import sheet_of
from bot.render.painting import Layers
from bot.render.picture import draw
from bot.render.samples import crowd
from bot.render.window import picture_window
from bot.scene import Overlay, Scene
from engine.battle import Turn
from engine.board.cell import Cell
from engine.board.map import Label
from engine.board.masks import mask_of


def changes(scene, chance):
    """Scenes that differ from it in one small thing each."""
    battle, board = scene.battle, scene.battle.board
    cell = Cell(chance.randrange(board.width), chance.randrange(board.height))
    near = tuple(c for c in board.grid.within(cell, chance.randrange(3)) if c in board)
    unit = chance.choice(battle.units)
    for fields in (
        {"at": cell},
        {"hp": chance.randrange(20)},
        {"facing": chance.choice(board.grid.directions)},
        {"hidden": not unit.hidden},
        {"name": chance.choice(["Ann", "Anna", "狼"])},
        {"size": chance.choice(["medium", "huge"])},
        {"statuses": () if unit.statuses else ("prone",)},
    ):
        yield {"battle": battle.with_units(unit.changed(**fields))}
    yield {"battle": battle.changed(turns=(Turn(unit=unit.id),))}
    yield {"battle": battle.changed(board=board.painted({cell: chance.choice(".#~T1")}))}
    yield {"battle": battle.changed(board=board.changed(labels=(Label(cell, "Well"),)))}
    yield {"overlay": Overlay(**{chance.choice(["walk", "threat", "path", "area"]): near})}
    yield {"overlay": Overlay(bands=((), (), near), targets=((unit.id, 50),))}
    yield {"unseen": mask_of(board, near)}
    yield {"remembered": mask_of(board, near)}
    yield {"fog_as_tint": not scene.fog_as_tint}
    yield {"around": None if scene.around else cell}
    yield {"whole": not scene.whole}
    yield {"theme": "dark" if scene.theme == "light" else "light"}


@pytest.mark.parametrize("side", [9, 22])
@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_a_board_drawn_after_others_is_the_one_painted_in_one_piece(grid, side):
    battle, chance = crowd(side, 6), random.Random(side)
    scene = Scene(battle=battle.changed(board=battle.board.changed(grid=grid)))
    for change in chance.sample([*range(18)] * 2, 36):
        scene = replace(scene, **list(changes(scene, chance))[change])
        layers = Layers(scene, sheet_of(grid, picture_window(scene), scene.theme), {})
        pixels = np.asarray(Image.open(io.BytesIO(bands.encode(layers))))
        assert np.array_equal(pixels, layers.whole().pixels), change


def test_only_the_rows_that_changed_are_compressed_and_the_bytes_are_the_same(monkeypatch):
    battle, rows, compressed = crowd(50, 6), [], png.compressed
    hurt = Scene(battle=battle.with_units(battle.units[0].changed(hp=0)), whole=True)
    BANDS.clear()
    cold = draw(hurt)
    BANDS.clear()
    draw(Scene(battle=battle, whole=True))
    monkeypatch.setattr(png, "compressed", lambda part: rows.extend(part) or compressed(part))
    assert draw(hurt) == cold
    assert 0 < len(rows) < Image.open(io.BytesIO(cold.data)).height / 4
