from itertools import combinations

import pytest

from bot.render.gauges import EXTRA_HP
from bot.render.palette import BLUE, GOLD, GREEN, MINT, RED, WHITE
from bot.render.teams import NEUTRAL, liveries_of
from engine.terms import STATUSES
from engine.unit import Effect
from tests.support.pictures import Seen, field, greys_apart, scene, unit


def token(rules="tactics", **fields):
    return Seen(field(unit("Al", "D4", **fields), rules=rules))


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_a_token_is_on_its_cell_in_its_teams_colour(grid):
    seen = Seen(field(unit("Al", "B3", "青"), unit("Orc", "G8", "Red"), grid=grid))
    assert seen.changed(Seen(field(grid=grid))) == {"B3", "G8"}
    assert seen.count("B3", BLUE) > 500 < seen.count("G8", RED)


def test_teams_named_for_colours_get_them_whatever_their_order():
    teams = ("bored", "緑チーム", "ＲＥＤ", "blue", None)
    liveries = liveries_of(field(*(unit("A", "A1", team) for team in teams)))
    assert [liveries[team].colour for team in teams[:4]] == [GOLD, GREEN, RED, BLUE]
    assert liveries[None] == NEUTRAL


def test_ten_teams_differ_in_shape_and_thirty_in_shape_or_colour():
    liveries = list(liveries_of(field(*(unit("A", "A1", f"t{i}") for i in range(30)))).values())
    assert len({livery.shape for livery in liveries[:11]}) == 11
    assert len(set(liveries)) == 31


def test_only_the_current_unit_has_the_sunburst():
    seen = Seen(field(unit("Al", "B3"), unit("Bo", "G8"), current=2))
    assert seen.count("G8", GOLD, 0.7) > 500
    assert seen.count("B3", GOLD, 0.7) == 0


def test_the_wedge_points_the_way_and_only_where_facing_counts():
    assert token(facing="E").colour("D4", 0.52) == WHITE != token(facing="W").colour("D4", 0.52)
    assert token(facing="N").colour("D4", 0, -0.52) == WHITE
    assert token("d20", facing="E").picture.data == token("d20", facing="W").picture.data


def test_the_bar_shrinks_with_health_and_a_scratch_shows():
    lengths = [token(hp=hp, max_hp=100).count("D4", MINT) for hp in (100, 99, 60)]
    assert lengths[0] > lengths[1] > lengths[2] > 0


def test_troops_show_their_count():
    assert greys_apart(*(token("wargame", hp=hp).cell("D4", 0.6) for hp in (8, 7))) > 0.005


def test_every_state_looks_different_without_colour():
    states = [{}, {"hp": 0}, {"hidden": True}, {"altitude": 1}, {"altitude": 2}, {"depth": 5}]
    states += [{"veiled": True, "hp": 2, "max_hp": 4}, {"effects": (Effect(name="x"),)}]
    states += [{"statuses": (status,)} for status in STATUSES]
    looks = [token(**state).cell("D4", 0.7) for state in states]
    assert min(greys_apart(a, b) for a, b in combinations(looks, 2)) > 0.004


def test_a_big_unit_covers_its_footprint():
    assert token("d20", size="large").changed(Seen(field())) == {"D4", "E4", "D5", "E5"}
    hexes = Seen(field(unit("Al", "D4", size="large"), rules="d20", grid="hex_flat"))
    assert hexes.changed(Seen(field(grid="hex_flat"))) == {"D4", "D3", "D5", "C4", "C5", "E4", "E5"}


@pytest.mark.parametrize("above", [{"riding": 1}, {"altitude": 1}, {}])
def test_units_on_one_cell_are_both_seen(above):
    seen = Seen(field(unit("Horse", "D4"), unit("Orc", "D4", "red", **above)))
    assert min(seen.count("D4", BLUE, 0.6), seen.count("D4", RED, 0.6)) > 200


def test_a_small_unit_shows_on_top_of_a_big_one():
    seen = Seen(field(unit("Al", "E5"), unit("Ogre", "D4", "red", size="huge")))
    assert seen.count("E5", BLUE) > 300


def test_extra_hp_is_a_second_bar_and_is_in_the_alt_text():
    lengths = [token(extra_hp=extra).count("D4", EXTRA_HP, 0.6) for extra in (0, 2, 8)]
    assert lengths[0] < lengths[1] < lengths[2]
    assert "HP10/10+8" in token(extra_hp=8).picture.alt


def test_face_to_face_both_wedges_and_both_bars_show():
    orc = unit("Orc", "D3", "red", facing="S")
    melee = Seen(scene(field(unit("Al", "D4"), orc, current=1), targets=((2, None),)))
    assert melee.count("D3", MINT) == Seen(field(orc)).count("D3", MINT)
    assert melee.colour("D4", 0.17, -0.44) == WHITE == melee.colour("D3", -0.17, 0.57)


def test_a_far_target_does_not_shrink_its_token_with_the_cells():
    battle = field(unit("Al", "C3"), unit("Hulk", "AD3", "red"), side=40, current=1)
    seen = Seen(scene(battle, targets=((2, None),)))
    red = (seen.cell("AD3", 1) == RED).all(axis=2).any(axis=0).sum()
    assert seen.sheet.size < seen.image.width / 30 < red
