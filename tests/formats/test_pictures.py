"""Pictures as phones and scanners save them."""

import io
import random

import pytest
from PIL import ExifTags, Image, JpegImagePlugin

from bot.formats.pictures import BACKGROUND_SIDE, GridSpec, background, embedded, portrait
from tests.support.files import imported, picture, refused


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def opened(kept):
    return Image.open(io.BytesIO(kept[1]))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "exif", [b"junk" * 9, b"II*\0\xff\xff\xff\x7f", b"MM\0*\0\0\0\x08\0\x09", b"II*\0"]
)
def test_broken_exif_is_passed_over(kind, exif):
    data = saved(Image.new("RGB", (40, 30)), kind, exif=b"Exif\0\0" + exif)
    assert opened(portrait(data)).size == opened(background(data)).size == (40, 30)


def test_sixteen_bit_greys_keep_their_tones():
    data = saved(Image.new("I;16", (8, 8), 0x4000), "PNG")
    assert opened(portrait(data)).getpixel((0, 0)) == (64, 64, 64, 255)
    assert opened(background(data)).getpixel((0, 0)) == (64, 64, 64)


def test_a_48_megapixel_photo_is_decoded_small_turned_and_cropped(monkeypatch):
    photo, exif = Image.new("L", (8000, 6000)), Image.Exif()
    photo.paste(255, (0, 0, 4000, 6000))
    exif[ExifTags.Base.Orientation] = 6
    data, decoded = saved(photo, "JPEG", exif=exif), []
    load = JpegImagePlugin.JpegImageFile.load
    monkeypatch.setattr(
        JpegImagePlugin.JpegImageFile, "load", lambda me: decoded.append(me.size) or load(me)
    )
    kept = background(data, GridSpec(6, 5, (0, 3000)))
    assert max(decoded) == (4000, 3000)
    # The left half is now the top, of which the offset leaves a fifth of the map's height.
    assert opened(kept).size == (2048, 1707)
    assert [opened(kept).getpixel((9, y))[0] for y in (320, 360)] == [255, 0]


def test_avif_is_read():
    assert imported(picture(kind="AVIF"), grid=GridSpec(4, 3)).images


@pytest.mark.parametrize(
    ("data", "name"),
    [(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(40), "HEIC"), (picture(kind="TIFF"), "TIFF")],
    ids=["heic", "tiff"],
)
def test_a_format_that_is_not_read_is_named(data, name):
    assert name in refused(imported, data)
    assert name in refused(portrait, data)


def test_a_background_of_pure_noise_is_shrunk_until_it_is_light_and_survives_an_export():
    noise = Image.frombytes("RGB", (2048, 1536), random.Random(1).randbytes(3 * 2048 * 1536))
    name, data = kept = background(saved(noise, "BMP"))
    assert len(data) <= 4 * 2**20
    assert opened(kept).size == (1536, 1152)
    assert embedded(name, data, BACKGROUND_SIDE) == kept
