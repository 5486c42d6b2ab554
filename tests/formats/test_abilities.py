"""An ability's keys, as a table and in the short form."""

import pytest

from bot.formats import gear
from engine.refusal import Refusal


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("Ice Lance/magic/3D6/MP3", {"cost": {"MP": 3}, "damage": "3D6"}),
        ("X/cost slot3 1 HP 2/range 6/circle 1", {"cost": {"slot3": 1, "HP": 2}, "range": "6"}),
        ("火球／２Ｄ６／消費ＭＰ３／射程６マス／半径１", {"area": "circle 1", "range": "6"}),
        ("X/range 80/320ft/1D8", {"range": "80ft/320ft", "damage": "1D8"}),
        ("X/range 6/3", {"range": "6", "damage": "3"}),
        ("X/15ft cone/2d6+{Str}", {"area": "cone 15ft", "damage": "2D6+{Str}"}),
        ("Sleep/magic/effect sleep 2 turns", {"damage": "0"}),
        ({"name": "X", "range": 4, "area": "line 6m"}, {"range": "4", "area": "line 6m"}),
    ],
)
def test_keys_are_read(written, keys):
    (weapon,) = gear.weapons([written])
    assert {key: weapon[key] for key in keys} == keys


@pytest.mark.parametrize(
    "written",
    ["X/circle 61", "X/circle 0", "X/area blob 2", "X/rnage 6", "X/cost MP", "X/1-2/range 3"],
)
def test_bad_keys_are_refused(written):
    with pytest.raises(Refusal):
        gear.weapons([written])
