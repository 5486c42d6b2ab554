"""A run of scenes as an animated GIF."""

import io
from collections.abc import Sequence
from typing import TypeVar

from PIL import Image

from bot.budget import in_thread
from bot.render.layout import Sheet, sheet_of
from bot.render.painting import paint
from bot.render.palette import Soil
from bot.render.photos import Images
from bot.render.picture import Picture
from bot.render.window import steady_window
from bot.scene import Scene
from bot.words import words_for
from engine.refusal import Refusal

Item = TypeVar("Item")

_WIDTHS = (720, 520, 360)
_MOST_FRAMES = 150
_MOST_PIXELS = 60_000_000
"""In all the frames together, which bounds both time and memory."""
_FEW_FRAMES = 24
"""Below this many, a smaller picture is better than fewer frames."""
_FRAME_MS, _LAST_FRAME_MS = 900, 3000


@in_thread
def animate(scenes: Sequence[Scene], images: Images, max_bytes: int) -> Picture:
    """Frames are thinned evenly, and then shrunk, until it fits. The last is always kept."""
    last, window = scenes[-1], steady_window(scenes)
    words, count = words_for(last.lang), min(len(scenes), _MOST_FRAMES)
    for width in _WIDTHS:
        sheet = sheet_of(last.battle.board.grid.kind, window, last.theme, width)
        count = max(1, min(count, _MOST_PIXELS // (sheet.width * sheet.height)))
        frames = _frames(_thinned(scenes, count), sheet, images)
        fewest = min(count, 2 if width == _WIDTHS[-1] else _FEW_FRAMES)
        while len(data := _gif(_thinned(frames, count))) > max_bytes and count > fewest:
            count = max(fewest, int(count * min(0.8, max_bytes / len(data))))
        if len(data) <= max_bytes:
            key = "explore.replay" if last.battle.exploring else "picture.alt.replay"
            alt = words(key, frames=count, round=last.battle.round)
            return Picture(data, "replay.gif", alt)
    raise Refusal("too_big", "replay_too_large", kilobytes=max_bytes // 1024)


def _thinned(items: Sequence[Item], count: int) -> list[Item]:
    if count == 1:
        return [items[-1]]
    return [items[i * (len(items) - 1) // (count - 1)] for i in range(count)]


def _frames(scenes: list[Scene], sheet: Sheet, images: Images) -> list[Image.Image]:
    """All are as tall as the one with the longest legend."""
    frames = [_frame(scene, sheet, images) for scene in scenes]
    height = max(frame.height for frame in frames)
    for i, frame in enumerate(frames):
        frames[i] = frame.crop((0, 0, frame.width, height))
        paper = frames[i].getpixel((0, 0)) or Soil.PAPER
        frames[i].paste(paper, (0, frame.height, frame.width, height))
    return frames


def _frame(scene: Scene, sheet: Sheet, images: Images) -> Image.Image:
    battle = scene.battle
    title = words_for(scene.lang)("picture.round", round=battle.round) if battle.started else ""
    image = paint(scene, sheet, images, title).image()
    return image if image.mode == "P" else image.quantize(method=Image.Quantize.FASTOCTREE)


def _gif(frames: list[Image.Image]) -> bytes:
    file, durations = io.BytesIO(), [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    first, *rest = frames
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()
