"""Drawing and encoding, beside a plain Pillow redraw. Run with `-s` to see the figures."""

import io
import random
import statistics
import time

import pytest
from noto_cjk_sans_jp_bold import FONT_PATH
from PIL import Image, ImageDraw, ImageFont

from bot.formats.exporting import export_scenario
from bot.present.overlays import turn_overlay
from bot.render.cache import SHELVES
from bot.render.layout import sheet_of
from bot.render.picture import draw
from bot.render.replay import animate
from bot.render.samples import crowd
from bot.render.window import window_of
from bot.scene import Scene
from engine.battle import Turn
from engine.board.cell import column_name
from tests.support.table import Chat

PLAIN_GROUND = {"wall": "#565a66", "water": "#7db4e2", "forest": "#65985a", "rough": "#d3bf98"}
PLAIN_TEAMS = {"blue": "#1560c8", "red": "#cf3615"}


class Plain:
    """The same cells at the same size, redrawn each time and saved with Pillow's defaults.

    It has no textures, outlines or legend and its font is loaded beforehand, all in its favour.
    """

    def __init__(self, scene):
        self.scene = scene
        self.sheet = sheet_of("square", window_of(scene), scene.theme)
        self.font = ImageFont.truetype(str(FONT_PATH), self.sheet.size // 2)

    def box(self, cell, inset=0):
        (x, y), half = self.sheet.centre(cell), self.sheet.size // 2 - inset
        return x - half, y - half, x + half, y + half

    def __call__(self):
        sheet, overlay = self.sheet, self.scene.overlay
        image = Image.new("RGB", (sheet.width, sheet.height), "white")
        pen, wash = ImageDraw.Draw(image), ImageDraw.Draw(image, "RGBA")
        for cell in sheet.window.cells():
            look = self.scene.battle.board.terrain(cell).look
            pen.rectangle(self.box(cell), PLAIN_GROUND.get(look, "#e9e2d0"), "#b9af98")
        for cells, colour in ((overlay.walk, "#35dba480"), (overlay.run, "#ffcc1f70")):
            for cell in cells:
                wash.rectangle(self.box(cell), colour)
        self.coordinates(pen)
        for unit in self.scene.battle.units:
            if sheet.window.holds(unit.at):
                self.token(pen, unit)
        return saved(image)

    def coordinates(self, pen):
        sheet, edge = self.sheet, self.sheet.margin // 2
        for x in sheet.window.columns:
            for y in (edge, sheet.height - edge):
                pen.text((sheet.centre((x, 0))[0], y), column_name(x), "black", self.font, "mm")
        for y in sheet.window.rows:
            for x in (edge, sheet.width - edge):
                pen.text((x, sheet.centre((0, y))[1]), str(y + 1), "black", self.font, "mm")

    def token(self, pen, unit):
        left, _, right, bottom = box = self.box(unit.at, 3)
        pen.ellipse(box, PLAIN_TEAMS[unit.team], "black", 2)
        pen.text(self.sheet.centre(unit.at), unit.name[0] + unit.name[-1], "white", self.font, "mm")
        end = left + (right - left) * unit.hp // unit.max_hp
        pen.rectangle((left, bottom - 4, end, bottom), "green")


def saved(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def milliseconds(work, *args, clock=time.process_time):
    """Processor time by default: drawing waits for nothing, and other programs do not count."""
    start = clock()
    work(*args)
    return 1000 * (clock() - start)


def turns(battle, whole, count=12):
    """Several units' turns, so that no picture is the one before."""
    views = (battle.changed(turns=(Turn(unit=unit.id),)) for unit in battle.units[:count])
    return [Scene(battle=view, overlay=turn_overlay(view), whole=whole) for view in views]


def played(battle, whole, count):
    """Each unit in turn is shown its range, walks somewhere in it, and wounds another."""
    chance, scenes = random.Random(1), []
    for turn in range(count):
        unit = battle.units[turn % len(battle.units)]
        battle = battle.changed(turns=(Turn(unit=unit.id),))
        overlay = turn_overlay(battle)
        scenes.append(Scene(battle=battle, overlay=overlay, whole=whole))
        victim = chance.choice([other for other in battle.units if other is not unit])
        battle = battle.with_units(
            unit.changed(at=chance.choice(overlay.walk or [unit.at])),
            victim.changed(hp=max(1, victim.hp - chance.randint(1, 6))),
        )
    return scenes


@pytest.mark.parametrize(
    ("side", "units", "whole", "times", "max_bytes"),
    [(20, 12, False, 10, 120_000), (20, 12, True, 10, 120_000), (60, 100, True, 15, 500_000)],
)
def test_drawing_beside_the_plain_way(side, units, whole, times, max_bytes):
    """Another battle warms the sprites. No board is drawn twice."""
    for scene in played(crowd(side, units, seed=2), whole, 36):
        draw(scene)
    title = f"{side}x{side}, {units} units, {'whole' if whole else 'cropped'}"
    ratio, size = beside_the_plain_way(title, played(crowd(side, units), whole, 84))
    assert ratio >= times
    assert size <= max_bytes


def beside_the_plain_way(title, scenes):
    """How many times quicker, and the largest file. They alternate, as a host's speed wanders."""
    ours, theirs, sizes = [], [], []
    for first in range(0, len(scenes), 12):
        some = scenes[first : first + 12]
        theirs.append(statistics.median(milliseconds(Plain(scene)) for scene in some[::4]))
        times = [milliseconds(lambda s: sizes.append(len(draw(s).data)), scene) for scene in some]
        ours.append(statistics.median(times))
    ratio = statistics.median(plain / fast for plain, fast in zip(theirs, ours, strict=True))
    print(
        f"\n{title}: {statistics.median(ours):.1f} ms, {max(sizes) // 1000} KB; "
        f"plain {statistics.median(theirs):.1f} ms; {ratio:.1f}x"
    )
    return ratio, max(sizes)


def test_a_thousand_tables_each_with_its_own_map_and_names():
    chance, tables = random.Random(1), []
    kana = [chr(code) for code in range(ord("ア"), ord("ン"))]
    for seed in range(1000):
        battle = crowd(20, 12, seed)
        party = (u.changed(name="".join(chance.choices(kana, k=4))) for u in battle.units[::2])
        tables.append(played(battle.with_units(*party), False, 2))
    for first, _ in tables:
        draw(first)
    ratio, _ = beside_the_plain_way("1,000 tables", [s for _, s in chance.sample(tables, 120)])
    assert ratio >= 7


@pytest.mark.parametrize(
    ("side", "units", "whole"), [(20, 12, False), (200, 200, False), (60, 100, True)]
)
def test_the_first_picture_of_a_new_map(side, units, whole):
    """A running bot has sprites from other maps. One that has just started has none."""
    started, running = [], []
    for seed in range(7):
        first, second = (turns(crowd(side, units, 2 * seed + i), whole, 1)[0] for i in (0, 1))
        for shelf in SHELVES:
            shelf.clear()
        started.append(milliseconds(draw, first))
        running.append(milliseconds(draw, second))
    print(
        f"\nnew {side}x{side} map, {'whole' if whole else 'cropped'}: "
        f"{statistics.median(running):.0f} ms; {statistics.median(started):.0f} ms with no sprites"
    )
    assert statistics.median(running) < 150


async def test_a_whole_command_takes_a_third_of_pillows_save_alone(tmp_path):
    """Each command ends a turn: it is parsed, ruled and committed, and the next turn is drawn."""
    ours, theirs = [], []
    async with Chat(tmp_path / "gunbai.db") as chat:
        await chat.load(export_scenario(crowd(20, 12)))
        await chat.say("!start")
        for _ in range(12 * 5):
            start = time.perf_counter()
            heard = await chat.say("!next")
            picture = await chat.draw(heard.scene)
            ours.append(1000 * (time.perf_counter() - start))
            assert heard.status == "ok"
            assert heard.scene.overlay.walk
            image = Image.open(io.BytesIO(picture.data)).convert("RGB")
            theirs.append(milliseconds(saved, image, clock=time.perf_counter))
    # The first round warms the caches.
    command, save = statistics.median(ours[12:]), statistics.median(theirs[12:])
    print(f"\nwhole command: {command:.1f} ms; Pillow's save {save:.1f} ms; {command / save:.2f}")
    assert command <= save / 3


def test_the_largest_map_whole():
    scene = Scene(battle=crowd(200, 200), whole=True)
    first, again = milliseconds(draw, scene), milliseconds(draw, scene)
    size = len(draw(scene).data)
    print(f"\n200x200, 200 units, whole: {first:.0f} ms, then {again:.0f} ms, {size // 1000} KB")
    assert first < 2000


def test_a_long_replay():
    scenes = turns(crowd(20, 12), whole=False) * 100
    start = time.process_time()
    size = len(animate(scenes, {}, 8 * 2**20).data)
    seconds = time.process_time() - start
    print(f"\nreplay of {len(scenes)} scenes: {seconds:.1f} s, {size // 1000} KB")
    assert seconds < 10
