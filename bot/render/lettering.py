"""Text in the bundled font, without the characters that the font lacks."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate
from threading import RLock
from typing import NamedTuple

from noto_cjk_sans_jp_bold import FONT_PATH
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from bot.render.cache import MARKINGS, SPRITES
from bot.render.palette import BACKDROP, BLACK, TEXT, Colour
from bot.render.sprite import Pen, Sprite, Stamp
from bot.scene import Theme

_FREETYPE = RLock()
"""A FreeType face must not be used by two threads at once."""
_MIDLINE = 0.38
"""How far the middle of a capital or a kanji is above the baseline, in ems."""


@lru_cache(maxsize=24)
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the same on every host, with or without libraqm.
    return ImageFont.truetype(str(FONT_PATH), size, layout_engine=ImageFont.Layout.BASIC)


class _Glyph(NamedTuple):
    mask: Image.Image
    """With a pixel to spare on either side."""
    advance: float

    @property
    def nbytes(self) -> int:
        return self.mask.width * self.mask.height


@SPRITES.keep
def _glyph(character: str, size: int) -> _Glyph:
    with _FREETYPE:
        font = _font(size)
        advance = font.getlength(character)
        mask = Image.new("L", (round(advance) + 2, _line_height(size)))
        baseline = mask.height // 2 + round(size * _MIDLINE)
        ImageDraw.Draw(mask).text((1, baseline), character, 255, font, anchor="ls")
    return _Glyph(mask, advance)


def _line_height(size: int) -> int:
    return 2 * round(size * 0.7)


def _mask(text: str, size: int) -> Image.Image:
    """Set from cached glyphs, since a hundred tokens have only a dozen different characters."""
    glyphs = [_glyph(character, size) for character in text]
    *lefts, width = accumulate((glyph.advance for glyph in glyphs), initial=0.0)
    mask = Image.new("L", (round(width) + 2, _line_height(size)))
    for glyph, left in zip(glyphs, lefts, strict=True):
        mask.paste(255, (round(left), 0), glyph.mask)
    return mask


@cache
def _missing_glyph() -> bytes:
    return _mask("\U0010ffff", 16).tobytes()


@lru_cache(maxsize=8192)
def has_glyph(character: str) -> bool:
    if unicodedata.category(character)[0] in "CM":
        return False
    return _mask(character, 16).tobytes() != _missing_glyph()


def drawable(text: str) -> str:
    """The text less what the font lacks. A letter loses its accent rather than its place."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    plain = (c if has_glyph(c) else _unaccented(c) for c in spaced)
    return " ".join("".join(filter(has_glyph, plain)).split())


def _unaccented(character: str) -> str:
    """By its name, as letters such as Ł do not decompose."""
    name, accented, _ = unicodedata.name(character, "").partition(" WITH ")
    with suppress(KeyError):
        return unicodedata.lookup(name)[0] if accented else character
    return character


def lettering(
    text: str, size: int, colour: Colour, max_width: int, halo: Colour | None = None
) -> Image.Image:
    """Text that is too wide is condensed, so that it keeps its height."""
    mask = _mask(drawable(text), size)
    if mask.width > max_width:
        mask = mask.resize((max(1, max_width), mask.height), Image.Resampling.LANCZOS)
    if halo is None:
        return _inked(mask, colour)
    mask = mask.crop((-3, 0, mask.width + 3, mask.height))
    spread = mask.filter(ImageFilter.BoxBlur(size / 14)).point(lambda level: min(255, level * 6))
    return Image.alpha_composite(_inked(spread, halo), _inked(mask, colour))


def _inked(mask: Image.Image, colour: Colour) -> Image.Image:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return image


def centred(under: Image.Image, over: Image.Image, dx: int = 0, dy: int = 0) -> Image.Image:
    left, top = (under.width - over.width) // 2 + dx, (under.height - over.height) // 2 + dy
    layer = over.crop((-left, -top, under.width - left, under.height - top))
    return Image.alpha_composite(under, layer)


@SPRITES.keep
def caption(text: str, size: int, theme: Theme, max_width: int) -> Sprite:
    """Text for the picture's margins."""
    return Sprite(lettering(text, size, TEXT[theme], max_width), BACKDROP[theme])


class _Letter(NamedTuple):
    sprite: Sprite
    middle: int
    advance: float

    @property
    def nbytes(self) -> int:
        return self.sprite.nbytes


@SPRITES.keep
def _letter(character: str, size: int, theme: Theme) -> _Letter:
    mask, advance = _glyph(character, size)
    return _Letter(Sprite(_inked(mask, TEXT[theme]), BACKDROP[theme]), mask.width // 2, advance)


@MARKINGS.keep
def _condensed(text: str, size: int, theme: Theme, max_width: int) -> Sprite:
    return Sprite(lettering(text, size, TEXT[theme], max_width), BACKDROP[theme])


def spelled(text: str, size: int, theme: Theme, max_width: int, x: int, y: int) -> list[Stamp]:
    """A caption of drawable text that begins at `x`, stamped letter by letter.

    Tables share their letters, but have more names between them than could be kept.
    """
    stamps: list[Stamp] = []
    left, width = x, 0.0
    for character in text:
        sprite, middle, advance = _letter(character, size, theme)
        if not stamps:
            left += sprite.anchor[0] - middle
        stamps.append((sprite, left + round(width) + middle, y))
        width += advance
    if round(width) + 2 <= max_width:
        return stamps
    whole = _condensed(text, size, theme, max_width)
    return [(whole, x + whole.anchor[0], y)]


@SPRITES.keep
def plate(text: str, size: int, colour: Colour, fill: Colour) -> Sprite:
    """Text on a small sign, which reads over anything."""
    words = lettering(text, size, colour, round(size * (0.62 * len(text) + 0.5 * (len(text) == 1))))
    x, y = max(0.28, words.width / size / 2 - 0.06), 0.31
    pen = Pen(size, 2 * x + 0.7, 1.4)
    corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
    pen.loop(corners, 0.5, colour if fill == BLACK else BLACK)
    pen.shape(corners, fill, fill, 0.19)
    return Sprite(centred(pen.image(), words))


@lru_cache(maxsize=16384)
def shortened(text: str, size: int, max_width: int) -> str:
    """Cut to what can be condensed into this width and still be read."""
    text, room = drawable(text), max_width * 1.3
    widths = list(accumulate(_glyph(character, size).advance for character in text))
    if not widths or widths[-1] <= room:
        return text
    return text[: sum(width <= room - size for width in widths)] + "…"
