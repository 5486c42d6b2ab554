"""Small files of each kind that Gunbai imports."""

import base64
import io
import json
import zipfile

import pytest
from PIL import Image

from bot.formats.importing import import_file
from bot.formats.shipped import ruleset
from bot.words import words_for
from engine.refusal import Refusal

SCENARIO = '''title = "橋の戦い"
ruleset = "tactics"

[rules]
rating_cap = 90

[map]
rows = """
..#..
.~~1.
"""

[[units]]
name = "アリス"
team = "blue"
at = "A1"
hp = 25
weapons = [{ name = "剣", kind = "one_handed", damage = "2D6" }]

[[units]]
name = "ゴブリン"
team = "red"
at = "E1"
hidden = false
'''
RULESET = 'name = "house"\nextends = "d20"\n[options]\ndiagonal = "one_two"\n'
ROSTER = "名前,チーム,HP,移動力,武器,種別,ダメージ\nアリス,青,30,3,剣,片手,2D6\n狼,赤,12,5,,,\n"
TEXT_MAP = "..#..\n.~~1.\nT.oOX\n"
CCFOLIA = json.dumps(
    {
        "kind": "character",
        "data": {
            "name": "アリス",
            "status": [{"label": "HP", "value": "10", "max": 12}],
            "params": [{"label": "MOV", "value": "8"}],
        },
    },
    ensure_ascii=False,
)


def picture(size=(40, 30), colour="red", kind="PNG"):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, kind)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def character(name, details="", place='location.name="table"', size=1):
    return f"""<character {place}><data name="character">
    <data name="image"><data type="image" name="imageIdentifier">face</data></data>
    <data name="common"><data name="name">{name}</data><data name="size">{size}</data></data>
    <data name="detail"><data name="group">{details}</data></data></data></character>"""


def terrain(x, y, width, depth, extra='mode="3"'):
    return f"""<terrain {extra} location.x="{x}" location.y="{y}"><data name="common">
    <data name="width">{width}</data><data name="depth">{depth}</data></data></terrain>"""


def room(terrains="", characters="", table='width="5" height="4"'):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <room><game-table name="広間" {table}>{terrains}</game-table>{characters}</room>"""


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def vtt(walls=(), portals=(), size=(4, 3), origin=(0, 0), image=b""):
    resolution = {"map_origin": points(origin)[0], "map_size": points(size)[0]}
    return json.dumps(
        {
            "format": 0.3,
            "resolution": resolution,
            "line_of_sight": walls,
            "portals": portals,
            "image": base64.b64encode(image).decode(),
        }
    )


def imported(data, rules="tactics", lang="en", **options):
    data = data.encode() if isinstance(data, str) else data
    return import_file("upload", data, rules=ruleset(rules), lang=lang, **options)


def notes(result):
    return "\n".join(note.worded(words_for("en")) for note in result.notes)


def refused(work, *arguments, code="bad_file", **options):
    """The English wording of the refusal that `work` must raise."""
    with pytest.raises(Refusal) as caught:
        work(*arguments, **options)
    assert caught.value.code == code
    assert words_for("ja").refusal(caught.value)
    return words_for("en").refusal(caught.value)
