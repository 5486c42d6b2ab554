"""Reading the largest files that are allowed, and refusing those that are not."""

import io

import pytest
from PIL import Image

from bot.formats.pictures import GridSpec
from engine import limits
from engine.refusal import Refusal
from tests.support import files


def scenario(side, units):
    rows = ("." * side + "\n") * side
    teams = ("blue", "red")
    heads = (f'[[units]]\nname = "unit {n}"\nteam = "{teams[n % 2]}"\n' for n in range(units))
    return f'[map]\nrows = """\n{rows}"""\n' + "".join(heads)


def blank_picture(width, height):
    buffer = io.BytesIO()
    Image.new("1", (width, height)).save(buffer, "PNG")
    return buffer.getvalue()


ALLOWED = {
    "usual scenario": lambda: files.SCENARIO,
    "200x200 with 200 units to place": lambda: scenario(200, 200),
    "roster of 200": lambda: "name,hp\n" + "".join(f"unit {n},9\n" for n in range(200)),
    "picture of 40 megapixels": lambda: blank_picture(8000, 5000),
}
TOO_BIG = {
    "map of 1000x1000": lambda: scenario(1000, 1),
    "map of 4000x4000": lambda: scenario(4000, 1),
    "20,000 units": lambda: scenario(5, 20_000),
    "roster of 80,000": lambda: "name,hp\n" + "".join(f"unit {n},9\n" for n in range(80_000)),
    "upload": lambda: bytes(limits.UPLOAD_BYTES + 1),
    "zip": lambda: files.zipped({"data.xml": bytes(limits.UNPACKED_BYTES + 1)}),
    "picture": lambda: blank_picture(8000, 5001),
}


@pytest.mark.parametrize("name", [*ALLOWED, *TOO_BIG])
def test_import(benchmark, name):
    data = (ALLOWED | TOO_BIG)[name]()

    def read():
        try:
            return files.imported(data, grid=GridSpec(20, 12)).kind
        except Refusal as refusal:
            return refusal.code

    outcome = benchmark.pedantic(read, rounds=3)
    assert outcome != "bad_file"
    assert (outcome == "too_big") == (name in TOO_BIG)
