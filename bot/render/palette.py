"""The 256 colours of a picture.

The first 32 are the ground's. Four more banks of 32 are the same colours under a tint, so a cell
is tinted by adding a number to its pixels. The rest are inks, for all that lies on the ground.
"""

import colorsys
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.scene import Theme

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]

BANK = 32
TINT_BANKS = 4
FIRST_INK = BANK * (TINT_BANKS + 1)


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


class Soil(IntEnum):
    """A colour of the ground: its index, and its value in the light and the dark theme."""

    colours: dict[Theme, Colour]

    def __new__(cls, light: str, dark: str) -> "Soil":
        soil = int.__new__(cls, len(cls.__members__))
        soil._value_ = int(soil)
        soil.colours = {"light": rgb(light), "dark": rgb(dark)}
        return soil

    PAPER = "f8f6f0", "16181d"
    FLOOR = "e9e2d0", "414753"
    FLOOR_ALT = "e2dac6", "3c414c"
    GRID = "c4bba5", "575e6c"
    RAISED = "dcc9a0", "55565a"
    RAISED_MORE = "cdb07c", "6b675f"
    RAISED_MOST = "bb9760", "827a68"
    SHADOW = "a39a86", "23262e"
    ROUGH = "d3bf98", "54493a"
    PEBBLE = "9c8660", "85745a"
    ROAD = "f6f0e0", "6a665e"
    WALL = "646978", "777d8c"
    JOINT = "545866", "676c7a"
    WALL_LIGHT = "8d92a1", "979dab"
    OUTLINE = "24262e", "0c0d11"
    SHALLOW = "95c5ec", "35668f"
    WATER = "76afe1", "295382"
    DEEP = "5892cf", "1d3d6b"
    FOAM = "e6f4fd", "86b4da"
    VOID = "17172b", "07070f"
    STAR = "77799f", "55577d"
    WOOD = "c08a4a", "b07e44"
    WOOD_DARK = "6e4520", "5c3a1b"
    GRASS = "c3d197", "39482f"
    GRASS_ALT = "bbca8e", "34432b"
    BLADE = "9fb271", "566b44"
    LEAF = "3f7443", "3f7a47"
    LEAF_LIGHT = "65985a", "66a15f"
    STONE = "9a9ca3", "7d818b"
    STONE_LIGHT = "d0d2d8", "b0b4bd"
    GLASS = "cdeff0", "4f8489"
    HAZARD = "b9b4ab", "2a2c33"


_DETAILS = frozenset(
    {Soil.DEEP, Soil.VOID, Soil.LEAF, Soil.LEAF_LIGHT, Soil.STONE, Soil.JOINT, Soil.OUTLINE}
    | {Soil.WOOD, Soil.WOOD_DARK, Soil.PEBBLE, Soil.FOAM}
)
"""These take little of a highlight, so that a tree in range still looks like a tree."""
_OVER_ART = {
    **dict.fromkeys((Soil.SHALLOW, Soil.WATER, Soil.GRASS, Soil.GRASS_ALT, Soil.ROAD), 60),
    **dict.fromkeys((Soil.ROUGH, Soil.RAISED, Soil.RAISED_MORE, Soil.RAISED_MOST), 60),
    **dict.fromkeys((Soil.DEEP, Soil.VOID, Soil.HAZARD, Soil.SHADOW, Soil.BLADE), 110),
}
"""The alpha of what covers whole cells, on a map whose picture already shows it."""

WHITE = rgb("ffffff")
BLACK = rgb("15161c")
GREY = mix(BLACK, WHITE, 0.5)
BLUE = rgb("1560c8")
RED = rgb("cf3615")
GREEN = rgb("08795a")
GOLD = rgb("ffcc1f")
PURPLE = rgb("7c3fb5")
ORANGE = rgb("f28c1c")
CYAN = rgb("5cc8ee")
PINK = rgb("f29ac4")
MINT = rgb("35dba4")
BROWN = rgb("a06a30")

_HUES = (BLUE, RED, GREEN, GOLD, PURPLE, ORANGE, CYAN, PINK, MINT, BROWN)
_SHADES = ((BLACK, 0.7), (BLACK, 0.45), (BLACK, 0.2), (BLACK, 0), (WHITE, 0.3), (WHITE, 0.55))
_GREYS = (0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 17, 18)
_OF_EMOJI = (
    "fcea2b f1b31c b1cc33 5c9e31 ea5a47 781e32 e27022 e67a94 6a462f fadcbc c19a65 61b2e4 8967aa"
)
"""OpenMoji's colours that no shade of a hue is near."""
# The steps between a hue and black or white are what smooth the edges of letters.
INKS = (
    *(mix(BLACK, WHITE, step / 18) for step in _GREYS),
    *map(rgb, _OF_EMOJI.split()),
    *(mix(hue, *shade) for hue in _HUES for shade in (*_SHADES, (WHITE, 0.8))),
)

TEXT: dict[Theme, Colour] = {"light": mix(BLACK, WHITE, 2 / 18), "dark": mix(BLACK, WHITE, 16 / 18)}
BACKDROP: dict[Theme, Colour] = {"light": WHITE, "dark": BLACK}


class Tint(NamedTuple):
    colour: Colour
    strength: float
    shade: bool = False
    """It is less light, which falls alike on everything."""


@lru_cache(maxsize=256)
def palette(theme: Theme, tints: tuple[Tint, ...] = ()) -> bytes:
    """Red, green and blue for each index. The first tint has the bank after the plain ground."""
    soils = [soil.colours[theme] for soil in Soil]
    tinted = [_tinted(soil, tint, theme) for tint in tints for soil in Soil]
    unused = soils * (TINT_BANKS - len(tints))
    return bytes(part for colour in (*soils, *tinted, *unused, *INKS) for part in colour)


def _tinted(soil: Soil, tint: Tint, theme: Theme) -> Colour:
    own = soil.colours[theme]
    if tint.shade:
        level = round(0.3 * own[0] + 0.59 * own[1] + 0.11 * own[2])
        # Dark ground has less light to lose before it would pass for the fog.
        strength = tint.strength * (1 if theme == "light" else 0.8)
        return mix(mix(own, (level, level, level), 0.5), tint.colour, strength)
    colour = tint.colour if theme == "light" else _deepened(tint.colour)
    return mix(own, colour, tint.strength * (0.35 if soil in _DETAILS else 1))


def _deepened(colour: Colour) -> Colour:
    """A pastel's hue as a rich colour, since pastels turn grey on dark ground."""
    hue, _, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    parts = colorsys.hls_to_rgb(hue, 0.43 if saturation else 0.7, saturation * 0.5)
    red, green, blue = (round(255 * part) for part in parts)
    return red, green, blue


def see_through(theme: Theme, tints: Sequence[Tint]) -> bytes:
    """The palette with alpha, for laying over a photo, which takes the place of the floor."""
    colours = np.frombuffer(palette(theme, tuple(tints)), np.uint8).reshape(256, 3)
    table = np.column_stack([colours, np.full(256, 255, np.uint8)])
    for bank, tint in enumerate([Tint(BLACK, 0), *tints]):
        soils, alpha = (
            table[bank * BANK :][:BANK],
            round(tint.strength * (255 if tint.shade else 170)),
        )
        soils[Soil.PAPER + 1 :, 3] = 210
        for soil, own in _OVER_ART.items():
            soils[soil, 3] = max(own, alpha + own // 3)
        soils[[Soil.FLOOR, Soil.FLOOR_ALT]] = (*tint.colour, alpha)
        # A wall keeps only its rim, with a faint shade to tell its inside from the floor.
        soils[[Soil.WALL, Soil.JOINT]] = (*BLACK, max(alpha, 56))
        soils[Soil.WALL_LIGHT] = (*WHITE, 110 if tint.shade else 220)
        soils[Soil.GRID] = (*BLACK, max(alpha, 64))
    return table.tobytes()


def nearest_inks(colours: NDArray[np.uint32]) -> Pixels:
    """A colour is a little-endian word, red first."""
    steps = (colours << 7 & 0x7C00) | (colours >> 6 & 0x3E0) | (colours >> 19 & 0x1F)
    return _ink_table().take(steps)


@cache
def _ink_table() -> Pixels:
    """The nearest ink to each colour of five bits a channel."""
    inks = np.array(INKS, np.int32)
    gaps = (np.arange(4, 256, 8, dtype=np.int32)[:, None, None] - inks) ** 2
    green_blue = 4 * gaps[:, None, :, 1] + 2 * gaps[None, :, :, 2]
    table = np.array([(green_blue + 3 * red).argmin(axis=2) for red in gaps[:, :, 0]])
    table[tuple((inks >> 3).T)] = np.arange(len(inks))
    return np.asarray(table + FIRST_INK, np.uint8)


def ink(colour: Colour) -> int:
    """The index of one of `INKS`."""
    return FIRST_INK + INKS.index(colour)
