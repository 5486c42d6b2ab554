import math
from itertools import combinations

import pytest
from msgspec.structs import replace

from bot.present.overlays import turn_overlay
from bot.render.palette import GOLD, RED, WHITE
from engine.board.terrain import Terrain
from tests.support.pictures import Seen, cells, field, greys_apart, scene, unit

AREAS = ("walk", "run", "step", "provoking", "falls", "rear", "threat", "zones")
DUEL = field(unit("Al", "B2"), unit("Orc", "H2", "red"), unit("Imp", "H6", "red"))


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
@pytest.mark.parametrize("area", [*AREAS, "area"])
def test_exactly_the_given_cells_are_highlighted(area, grid):
    battle = field(grid=grid)
    seen = Seen(scene(battle, **{area: cells("A1 D4 E4 J10")}))
    assert seen.changed(Seen(battle)) == {"A1", "D4", "E4", "J10"}


def test_every_kind_of_area_differs_from_the_others_and_from_water_in_greyscale():
    overlays = [{area: cells("C3")} for area in (*AREAS, "area")]
    overlays += [{"bands": ((),) * band + (cells("C3"),)} for band in range(4)]
    looks = [Seen(scene(field(), **overlay)).cell("C3", 0.55) for overlay in overlays]
    looks += [Seen(field(rows=(symbol * 10,) * 10)).cell("C3", 0.55) for symbol in ".~"]
    assert min(greys_apart(a, b) for a, b in combinations(looks, 2)) > 0.02


def test_an_area_is_outlined_around_it_and_not_across_it():
    seen = Seen(scene(field(), walk=cells("C3 D3")))
    assert sum(seen.colour("C3", -0.45)) < 300 < sum(seen.colour("C3", 0.45))


def test_highlights_beyond_the_palettes_tints_still_show():
    places = dict(zip(AREAS, cells("A1 C1 E1 G1 A3 C3 E3 G3"), strict=True))
    bands = tuple((cell,) for cell in cells("A5 C5 E5 G5"))
    seen = Seen(scene(field(), bands=bands, **{area: (cell,) for area, cell in places.items()}))
    assert seen.changed(Seen(field())) == {f"{x}{y}" for x in "ACEG" for y in (1, 3, 5)}


def test_the_legend_names_only_what_is_in_use():
    walk = Seen(scene(field(), walk=cells("C3")))
    assert Seen(field()).legend.size == 0
    assert walk.count("C3", walk.colour("C3", 0.25)) > 0
    assert (walk.legend == walk.colour("C3", 0.25, 0.25)).all(axis=2).any()
    assert not (walk.legend == GOLD).all(axis=2).any()
    assert (Seen(scene(field(), walk=cells("C3"), run=cells("D3"))).legend == GOLD).all(2).any()


def test_a_target_is_framed_and_shows_its_own_chance():
    plain, framed = Seen(DUEL), Seen(scene(DUEL, targets=((2, None),)))
    assert framed.colour("H2", 0.51, 0.4) != plain.colour("H2", 0.51, 0.4)
    assert "H6" not in framed.changed(plain, 0.5)
    likely, unlikely = (Seen(scene(DUEL, targets=((2, chance),))) for chance in (85, 15))
    assert likely.changed(unlikely, 0.5) == {"H3"}


def test_blocked_sight_is_a_line_to_that_unit():
    focused = Seen(scene(DUEL, focus=1))
    assert {"D2", "E2", "F2"} <= Seen(scene(DUEL, focus=1, blocked=(2,))).changed(focused)


def test_a_path_runs_through_its_cells():
    assert Seen(scene(field(), path=cells("B2 C2 D3 G3"))).changed(Seen(field())) == {
        *("B2", "C2", "D3", "E3", "F3")
    }


def test_damage_is_red_and_healing_is_not():
    hurt, healed = (Seen(scene(DUEL, damage=((1, amount),))) for amount in (7, -7))
    assert hurt.count("B2", RED, 1.1) > 100 > healed.count("B2", RED, 1.1)
    assert healed.changed(Seen(DUEL))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("look", ["floor", "grass", "water"])
def test_a_walk_tints_any_ground_visibly_and_lightly(look, theme):
    battle = field(rows=("," * 4,) * 4, legend={",": Terrain(look=look)})
    plain, lit = (Seen(replace(scene(battle, walk=w), theme=theme)) for w in ((), cells("B2")))
    assert 20 < math.dist(plain.colour("B2", 0.25), lit.colour("B2", 0.25)) < 50


def test_a_stretch_that_provokes_has_one_warning():
    stretch = "C3 D3 E3 C4 D4 E4 C5 D5 E5"
    seen = Seen(scene(field(), provoking=cells(f"{stretch} H8")))
    assert {name for name in f"{stretch} H8".split() if seen.count(name, RED, 0.25)} == {"D4", "H8"}


def test_a_planned_path_is_red_if_it_provokes():
    plan = {"focus": 1, "path": cells("B2 C2 D2 E2 F2")}
    assert Seen(scene(DUEL, **plan)).colour("D2") == WHITE
    red, green, _ = Seen(scene(DUEL, provoking=cells("F2"), **plan)).colour("D2")
    assert red > green + 80


def test_a_caught_unit_is_ringed_and_named_and_a_far_area_is_in_the_crop():
    blast = {"area": cells("H2 H3")}
    caught = Seen(scene(DUEL, caught=(2,), **blast))
    assert greys_apart(caught.cell("H2", 0.7), Seen(scene(DUEL, **blast)).cell("H2", 0.7)) > 0.05
    assert "範囲内：Orc" in caught.picture.alt
    far = cells("Z20")
    assert Seen(scene(field(unit("Al", "B2"), side=40, current=1), area=far)).window.holds(*far)


def test_a_chance_keeps_off_a_warning():
    warned = {"provoking": cells("H5")}
    aimed = Seen(scene(DUEL, targets=((3, 70),), **warned))
    assert "H5" not in aimed.changed(Seen(scene(DUEL, **warned)))


def test_a_threat_is_not_outlined_around_the_enemy_in_its_midst():
    seen = Seen(scene(DUEL, threat=cells("G5 H5 I5 G6 I6 G7 H7 I7")))
    assert sum(seen.colour("G6", -0.45)) < 300 < sum(seen.colour("G6", 0.46, 0.05))


@pytest.mark.parametrize(("rules", "marked"), [("d20", True), ("free", False)])
def test_a_turn_marks_no_targets_where_the_table_rules_on_attacks(rules, marked):
    battle = field(unit("Al", "B2", move=3), unit("Orc", "C2", "red"), rules=rules, current=1)
    armed = battle.with_units(battle.units[0].changed(ap=1, ap_left=1))
    assert bool(turn_overlay(armed).targets) == marked


def test_a_walk_is_not_outlined_around_a_unit_in_its_midst():
    seen = Seen(scene(DUEL, walk=cells("G5 H5 I5 G6 I6 G7 H7 I7")))
    assert sum(seen.colour("G6", -0.45)) < 300 < sum(seen.colour("G6", 0.46, 0.05))
