import asyncio

import psutil
import pytest

from bot.render import samples
from bot.render.picture import draw
from bot.scene import Overlay, Scene
from bot.table import drawing
from bot.table.drawing import Painters
from engine.board.cell import Cell
from engine.views import veiled

SMALL = Scene(battle=samples.crowd(8, 2))


@pytest.fixture
async def apart():
    opened = Painters(1)
    yield opened
    await opened.close()
    assert not workers()


def workers():
    children = psutil.Process().children()
    alive = (one for one in children if one.status() != psutil.STATUS_ZOMBIE)
    return [one for one in alive if "bot.render.worker" in one.cmdline()]


async def test_each_asker_gets_its_own_picture_whoever_fails_or_gives_up(apart):
    images = samples.sample_images()
    battles = (samples.every_terrain("hex_flat"), samples.on_photo(veiled(samples.every_token())))
    scenes = [Scene(battle=one, overlay=Overlay(walk=(Cell(1, 1),))) for one in battles]
    broken = Scene(battle=SMALL.battle, theme="plaid")
    asked = [asyncio.create_task(apart.draw(one, images)) for one in (SMALL, broken, *scenes)]
    await asyncio.sleep(0.05)
    asked[0].cancel()
    _, failure, *pictures = await asyncio.gather(*asked, return_exceptions=True)
    assert "plaid" in str(failure)
    assert pictures == [draw(scene, images) for scene in scenes]


async def test_a_process_that_dies_or_sticks_is_replaced_and_nothing_is_lost(apart, monkeypatch):
    expected = await apart.draw(SMALL, {})
    [first] = workers()
    first.suspend()
    waiting = asyncio.gather(apart.draw(SMALL, {}), apart.draw(SMALL, {}))
    await asyncio.sleep(0.05)
    first.kill()
    assert await waiting == [expected, expected]

    [second] = workers()
    second.suspend()
    monkeypatch.setattr(drawing, "PATIENCE", 0.2)
    waiting = asyncio.create_task(apart.draw(SMALL, {}))
    await asyncio.sleep(0.05)
    monkeypatch.undo()
    assert await waiting == expected and second not in workers()


async def test_a_huge_picture_is_not_in_the_way_of_small_ones(apart):
    huge = Scene(battle=samples.crowd(60, 2), whole=True)
    expected = await apart.draw(huge, {})
    [busy] = workers()
    busy.suspend()
    waiting = asyncio.create_task(apart.draw(huge, {}))
    assert await apart.draw(SMALL, {}) == draw(SMALL) and not waiting.done()
    busy.resume()
    assert await waiting == expected
