"""Each limit, passed in chat: how soon it is refused, and in how much memory. Run with -s."""

import asyncio
import base64
import io
import threading
import time

import psutil
import pytest
from PIL import Image

from engine import limits
from tests.support.duel import DUEL
from tests.support.files import zipped
from tests.support.table import Chat


def scenario(side, units):
    rows = ("." * side + "\n") * side
    return f'[map]\nrows = """\n{rows}"""\n' + "".join(
        f'[[units]]\nname = "unit {n}"\n' for n in range(units)
    )


def picture(height=5001):
    file = io.BytesIO()
    Image.new("1", (8000, height)).save(file, "PNG")
    return file.getvalue()


def portraits(*heights):
    units = (f'[[units]]\nname = "unit {one}"\nportrait = "p{one}"\n' for one in heights)
    images = (f'p{one} = "{base64.b64encode(picture(one)).decode()}"\n' for one in heights)
    return f"{scenario(5, 0)}{''.join(units)}[images]\n{''.join(images)}"


def room(*heights):
    piece = '<character><data name="name">unit {0}</data><data name="imageIdentifier">{0}</data>'
    piece += "</character>"
    xml = f'<room><game-table width="5" height="5"/>{"".join(map(piece.format, heights))}</room>'
    return zipped({"data.xml": xml.encode()} | {f"{one}.png": picture(one) for one in heights})


PAST_THE_LIMIT = {
    "map": ("!resize 201x201", None, 200),
    "map in a file": ("!load", lambda: scenario(1000, 1), 200),
    "units": ("!spawn goblin x201", None, 200),
    "units in a file": ("!load", lambda: scenario(5, 20_000), 200),
    "name": ("!join " + "n" * 33, None, 32),
    "message": ("!roll " + "1" * 1_000_000, None, 4000),
    "chain": ("!" + ", ".join(["face N"] * 21), None, 20),
    "dice": ("!roll 999999999D6", None, 200),
    "sides": ("!roll 1D10001", None, 10_000),
    "repeats": ("!roll x101 1D6", None, 100),
    "choices": (f"!roll choice[{','.join(map(str, range(101)))}]", None, 100),
    "upload": ("!load", lambda: bytes(limits.UPLOAD_BYTES + 1), 20),
    "unpacked": ("!load", lambda: zipped({"data.xml": bytes(limits.UNPACKED_BYTES + 1)}), 64),
    "image": ("!load 20x12", picture, 40),
    "last image of a file": ("!load", lambda: portraits(4998, 4999, 5000, 5001), 40),
    "images of a file": ("!load", lambda: portraits(4997, 4998, 4999, 5000), 120),
    "last image of a zip": ("!load", lambda: room(4998, 4999, 5000, 5001), 40),
}


async def watched(work):
    """Its result, and the most that the whole process had resident, Pillow's buffers included."""
    done, process = threading.Event(), psutil.Process()

    def watch():
        peak = process.memory_info().rss
        while not done.wait(0.002):
            peak = max(peak, process.memory_info().rss)
        return peak

    watching = asyncio.get_running_loop().run_in_executor(None, watch)
    try:
        result = await work
    finally:
        done.set()
    return result, await watching


@pytest.mark.parametrize("name", PAST_THE_LIMIT)
async def test_it_is_refused_within_a_second_with_its_limit(name):
    text, make, limit = PAST_THE_LIMIT[name]
    files = make and {"file": make()}
    async with Chat() as chat:
        await chat.load(DUEL)
        if name == "chain":
            await chat.say("!start")
        before, began = await chat.session(), time.perf_counter()
        heard, peak = await watched(chat.say(text, files=files))
        seconds = time.perf_counter() - began
        assert (await chat.session()).battle == before.battle
    print(f"\n{name}: {seconds * 1000:.0f} ms, {peak / 2**20:.0f} MiB")
    assert heard.code == "too_big", heard
    assert str(limit) in heard.reply.posts[0].text.replace(",", "")
    assert seconds < 1 and peak < 2**31
