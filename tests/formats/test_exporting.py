import hashlib
import io
import random
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from bot.formats.catalog import arena
from bot.formats.exporting import export_scenario
from bot.formats.fields import set_option
from bot.formats.pictures import PORTRAIT_SIDE, background, embedded, portrait
from bot.formats.rulesets import load_ruleset
from bot.formats.scenario import load_scenario
from bot.formats.shipped import ruleset, ruleset_names, templates
from bot.formats.units import add_sheets
from engine.battle import Base
from engine.board.cell import Cell
from engine.board.map import Background
from engine.board.terrain import EdgeKind
from engine.terms import STATUSES, Stat
from tests.support.files import RULESET, imported, picture

labels = st.text("aZ9 '\"\\#=,/@あゴ🙂{}[]", min_size=1, max_size=8).filter(str.strip)
effects = st.fixed_dictionaries(
    {"name": labels},
    optional={
        "turns": st.integers(0, 5),
        "changes": st.dictionaries(st.sampled_from(get_args(Stat)), st.integers(-9, 9), max_size=2),
        "resist": st.just({"fire": -50}),
    },
)
FIELDS = {
    "team": st.sampled_from(["blue", "red", "勇者"]),
    "current_hp": st.integers(0, 8),
    "move": st.sampled_from([0, 2.5, "30ft", None]),
    "hidden": st.booleans(),
    "initiative": st.integers(-5, 100),
    "mode": st.sampled_from(["walk", "fly", "swim", "crawl"]),
    "statuses": st.lists(st.sampled_from(STATUSES), max_size=2),
    "effects": st.lists(effects, max_size=2),
    "weapons": st.sampled_from([[], ["糸/wired/1D6/1-2/3-5/stowed"], [{"name": "bow"}]]),
    "load": st.sampled_from([0, 4.5]),
    "squad": labels,
}


@st.composite
def battles(draw):
    name = draw(st.sampled_from(ruleset_names()))
    battle = arena(draw(st.sampled_from(["open", "field"])), "ja", ruleset(name))
    sheet = st.fixed_dictionaries(
        {"name": labels, "template": st.sampled_from(templates(name, "en"))}, optional=FIELDS
    )
    sheets = draw(st.lists(sheet, max_size=4))
    sheets = [one | {"name": f"{n}.{one['name']}"} for n, one in enumerate(sheets)]
    battle = add_sheets(battle, sheets, "ja")
    edge = {(Cell(0, 0), Cell(0, 1)): draw(st.sampled_from([None, *get_args(EdgeKind)]))}
    cells = battle.board.width * battle.board.height
    height = draw(st.sampled_from([(), (1.5,) * 20 + (0.0,) * (cells - 20)]))
    return battle.changed(board=battle.board.with_edges(edge).changed(elevation=height))


def again(battle):
    return load_scenario(export_scenario(battle).encode())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(battles())
def test_an_export_loads_again_unchanged(battle):
    assert again(battle) == battle


def test_riders_bases_alliances_and_an_uploaded_ruleset_survive():
    rules = load_ruleset((RULESET + '[unit]\nweapons = "bow/1D8"\n').encode())
    battle = arena("open", "en", set_option(rules, "diagonal", "equal"))
    sheets = [
        {"name": "Al", "riding": "Roc", "weapons": []},
        {"name": "Roc", "seats": 1, "altitude": 1},
    ]
    battle = add_sheets(battle, sheets, "en").changed(
        bases=(Base(at=Cell(1, 1), team="red"), Base(at=Cell(2, 2))), alliances=(("red", "green"),)
    )
    assert again(battle) == battle


def test_units_that_the_gm_forced_into_one_cell_survive():
    battle = add_sheets(arena("open", "en"), [{"name": "Al"}, {"name": "Bo"}], "en")
    battle = battle.with_units(battle.units[0].changed(at=battle.units[1].at))
    assert again(battle) == battle


def test_a_picture_with_something_else_in_its_file_is_encoded_again():
    noise = io.BytesIO()
    Image.frombytes("RGBA", (256, 256), random.Random(1).randbytes(2**18)).save(noise, "PNG")
    honest = portrait(noise.getvalue())
    assert embedded(*honest, PORTRAIT_SIDE) == honest
    stuffed = honest[1] + bytes(2**20)
    assert embedded(hashlib.sha256(stuffed).hexdigest(), stuffed, PORTRAIT_SIDE) == honest


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif, photo = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "a real name"
    Image.new("RGBA", (40, 30)).save(photo, "PNG", exif=exif)
    for _, kept in (portrait(photo.getvalue()), background(photo.getvalue())):
        assert Image.open(io.BytesIO(kept)).size == (30, 40) and b"a real name" not in kept


def test_pictures_keep_their_hashes():
    face, floor = portrait(picture()), background(picture(colour="blue"))
    battle = add_sheets(arena("open", "en"), [{"name": "Al", "portrait": face[0]}], "en")
    battle = battle.changed(board=battle.board.changed(background=Background(floor[0])))
    result = imported(export_scenario(battle, dict([face, floor])).encode())
    assert (result.battle, result.images) == (battle, dict([face, floor]))
    assert again(battle) == battle
