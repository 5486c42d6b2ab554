"""Pictures from users, which are checked, shrunk and encoded again before anything keeps them."""

import base64
import hashlib
import io
import math
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageChops

from bot.budget import in_thread
from bot.formats.maps import check_size
from bot.formats.problems import excess, flaw
from bot.formats.text import check_upload
from engine import limits
from engine.board.grid import GridKind
from engine.refusal import Refusal

PORTRAIT_SIDE = 256
BACKGROUND_SIDE = 2048
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "AVIF")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
_OTHER_SIGNATURES = {
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"\xff\x0a": "JPEG XL",
    b"\0\0\0\x0cJXL ": "JPEG XL",
    b"8BPS\0": "PSD",
    b"%PDF-": "PDF",
}
_AVIF_BRANDS = {b"avif", b"avis"}
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_JPEG_PIXELS = 2 * limits.IMAGE_PIXELS
"""A JPEG this large is decoded at half its width or less."""
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""By EXIF orientation. From 5 up, width and height change places."""
_SQUARE_ENOUGH = 0.1
_MOST_BYTES = {PORTRAIT_SIDE: 300 * 2**10, BACKGROUND_SIDE: 5 * 2**20}
"""More than Gunbai's own encoding of pure noise at each size."""
_EXACT_BYTES = 2 * 2**20
"""A background is read for every board, so one that is larger than this loses a little colour."""
_COARSE_BYTES = 4 * 2**20
"""One that is still larger than this is shrunk."""
_DITHER = np.array([[1, 5], [7, 3]], np.uint8)
"""In eighths of a step."""

Picture = tuple[str, bytes]
"""A SHA-256 in hex, and the file."""


class GridSpec(NamedTuple):
    """The grid on a picture. `offset` is the pixel at the top left corner of A1."""

    columns: int
    rows: int
    offset: tuple[int, int] = (0, 0)
    kind: GridKind = "square"


def is_picture(data: bytes) -> bool:
    """Also true of a format that is only known well enough to be refused by its name."""
    bitmap = data.startswith(b"BM") and data[6:10] == bytes(4)
    boxed = bool(_brands(data) & (_AVIF_BRANDS | _HEIC_BRANDS))
    return bitmap or boxed or data.startswith((*_SIGNATURES, *_OTHER_SIGNATURES))


def _brands(data: bytes) -> set[bytes]:
    return {data[at : at + 4] for at in range(8, 40, 4)} if data[4:8] == b"ftyp" else set()


def _unread_format(data: bytes) -> str | None:
    if (brands := _brands(data)) & _HEIC_BRANDS and not brands & _AVIF_BRANDS:
        return "HEIC"
    return next((name for mark, name in _OTHER_SIGNATURES.items() if data.startswith(mark)), None)


def from_base64(text: object) -> bytes:
    if not isinstance(text, str):
        raise flaw("bad_picture")
    try:
        return base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise flaw("bad_picture") from None


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """Only the header has been read. Damage found later, inside the block, is refused too."""
    check_upload(data)
    if kind := _unread_format(data):
        raise flaw("picture_format", kind=kind)
    limit = _JPEG_PIXELS if data.startswith(b"\xff\xd8") else limits.IMAGE_PIXELS
    too_large = excess("picture_size", limit=limit // 10**6)
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > limit:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error):
        raise flaw("bad_picture") from None


def pixels(data: bytes) -> int:
    with _opened(data) as image:
        return image.width * image.height


def _hashed(data: bytes) -> Picture:
    return hashlib.sha256(data).hexdigest(), data


def _encoded(image: Image.Image, kind: str, side: int, **options: int) -> Picture:
    image.thumbnail((side, side))
    image.info = {}  # A photo's metadata can say where it was taken.
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return _hashed(buffer.getvalue())


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    """A needless copy of the largest picture is 160 MB."""
    if image.mode.startswith("I"):
        image = _in_eight_bits(image)
    return image if image.mode == mode else image.convert(mode)


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip 16-bit greys to white rather than scale them."""
    tones = np.asarray(image)
    grey = Image.fromarray((tones >> 8).astype(np.uint8))
    if (clear := image.info.get("transparency")) is not None:
        grey.putalpha(Image.fromarray((tones != clear) * np.uint8(255)))
    return grey


def _orientation(image: Image.Image) -> int:
    """Phones and editors damage EXIF often, and the picture is none the worse."""
    with suppress(OSError, ValueError, SyntaxError, TypeError, KeyError, struct.error):
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _decoded(image: Image.Image, side: int, grid: GridSpec | None = None) -> Image.Image:
    """Upright and cropped. A JPEG is decoded no larger than it takes to fill `side`."""
    turn = _orientation(image)
    size = (image.height, image.width) if 5 <= turn <= 8 else image.size
    left, top, right, bottom = _grid_box(size, grid) if grid else (0, 0, *size)
    shrink = max(right - left, bottom - top) / side
    shrink = max(shrink, 2.01 if math.prod(size) > limits.IMAGE_PIXELS else 1)
    width = image.width
    image.draft(None, (math.ceil(width / shrink), math.ceil(image.height / shrink)))
    scale = image.width / width
    if turn in _UPRIGHT:
        with closing(image):
            image = image.transpose(_UPRIGHT[turn])
    if grid:
        x, y = round(left * scale), round(top * scale)
        box = x, y, max(x + 1, round(right * scale)), max(y + 1, round(bottom * scale))
        with closing(image):
            image = image.crop(box)
    return image


@in_thread
def portrait(data: bytes) -> Picture:
    with _opened(data) as opened:
        image = _decoded(opened, PORTRAIT_SIDE * 2)
        return _encoded(_in_mode(image, "RGBA"), "PNG", PORTRAIT_SIDE)


@in_thread
def background(data: bytes, grid: GridSpec | None = None) -> Picture:
    with _opened(data) as opened:
        image = _decoded(opened, BACKGROUND_SIDE, grid)
        image = _in_mode(image, "RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((BACKGROUND_SIDE, BACKGROUND_SIDE), Image.Resampling.BOX)
        paper = Image.new("RGB", image.size, "white")
        paper.paste(image, mask=image if image.mode == "RGBA" else None)
        exact = _encoded(paper, "PNG", BACKGROUND_SIDE, compress_level=1)
        return exact if len(exact[1]) <= _EXACT_BYTES else _lightened(paper)


def _lightened(image: Image.Image) -> Picture:
    """Never by a lossy codec, whose blocks would smear art from under the fog into sight."""
    if len((kept := _rounded(image, 4))[1]) <= _EXACT_BYTES:
        return kept
    while len((kept := _rounded(image, 8))[1]) > _COARSE_BYTES:
        side = max(image.size) * 3 // 4
        image.thumbnail((side, side), Image.Resampling.BOX)
    return kept


def _rounded(image: Image.Image, step: int) -> Picture:
    """Each pixel goes up or down to a step by its place alone, so gradients show no bands."""
    nudges = np.tile(_DITHER * step // 8, (image.height // 2 + 1, image.width // 2 + 1))
    nudged = Image.fromarray(nudges[: image.height, : image.width]).convert("RGB")
    rounded = ImageChops.add(image, nudged).point(lambda v: v if v == 255 else v // step * step)
    return _encoded(rounded, "WEBP", BACKGROUND_SIDE, lossless=True, method=0, quality=0)


def _grid_box(size: tuple[int, int], grid: GridSpec) -> tuple[int, int, int, int]:
    """Squares are as large as fit. A margin left over on one side is cut off."""
    check_size(grid.columns, grid.rows)
    left, top = grid.offset
    width, height = size[0] - left, size[1] - top
    if min(left, top) < 0 or width < grid.columns or height < grid.rows:
        raise flaw("grid_off_picture", width=size[0], height=size[1])
    across, down = width / grid.columns, height / grid.rows
    pitch = min(across, down)
    # Cells far from square mean a picture that is to be stretched, not one with a margin.
    if grid.kind == "square" and max(across, down) <= pitch * (1 + _SQUARE_ENOUGH):
        width, height = round(pitch * grid.columns), round(pitch * grid.rows)
    return left, top, left + width, top + height


@in_thread
def embedded(name: str, data: bytes, side: int) -> Picture:
    """A scenario's picture. One that Gunbai exported keeps its bytes, and so its hash."""
    with _opened(data) as image:
        small = max(image.size) <= side and len(data) <= _MOST_BYTES.get(side, 0)
        if small and image.mode in ("RGB", "RGBA") and _hashed(data)[0] == name:
            image.load()
            return name, data
    return portrait(data) if side == PORTRAIT_SIDE else background(data)


class Album:
    """The pictures of one file. Their pixels are bounded in all, as those of one picture are."""

    def __init__(self) -> None:
        self.images: dict[str, bytes] = {}
        self._digests: dict[tuple[str, int], str] = {}
        self._pixels: dict[tuple[str, int], int] = {}

    def weigh(self, data: bytes, side: int) -> None:
        """Reads only its header. With all weighed first, a file past a limit is refused at once."""
        try:
            self._pixels[_hashed(data)[0], side] = pixels(data)
        except Refusal as refusal:
            # Damage is left for `add` to report.
            if refusal.code == "too_big":
                raise
        if sum(self._pixels.values()) > 3 * limits.IMAGE_PIXELS:
            raise excess("album_size", limit=3 * limits.IMAGE_PIXELS // 10**6)

    def add(self, name: str, data: bytes, side: int) -> str:
        """Gives the hash of the picture as it is kept."""
        key = _hashed(data)[0], side
        if key not in self._digests:
            self.weigh(data, side)
            digest, kept = embedded(name, data, side)
            self.images[digest] = kept
            self._digests[key] = digest
        return self._digests[key]
