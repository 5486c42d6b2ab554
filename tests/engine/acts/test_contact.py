"""Being held, shifting, and the free attacks that leaving draws."""

import pytest

from engine.events import CutShort, Defended, Struck
from engine.unit import Effect
from tests.support.boards import Fight, armed, run, step, walk

PASSAGE = """
    A.....
    ##g###
    ##.###
    """
ENGAGED = """
    .....
    ..g..
    ..A..
    .....
    .....
    """


def strikers(fight, *actions):
    return "".join(fight.battle.by_id[s.attacker].name for s in fight.plan(*actions).provoked)


def test_coming_next_to_an_enemy_ends_the_move_and_no_move_is_cut_short():
    fight = Fight(PASSAGE)
    assert fight.refusal(walk("C1")).reason == "stopped_by_enemy"
    assert strikers(fight, walk("B1")) == ""


def test_an_enemy_that_an_ally_covers_holds_nobody():
    assert strikers(Fight(PASSAGE, B={"at": "C3"}), walk("D1")) == ""
    assert strikers(Fight(ENGAGED, B={"at": "D1"}), walk("C5")) == ""


def test_the_downed_neither_hold_nor_cover():
    assert Fight(PASSAGE, B={"at": "C3", "hp": 0}).refusal(walk("D1")).code == "unreachable"
    assert strikers(Fight(PASSAGE, g={"hp": 0}), walk("D1")) == ""


@pytest.mark.parametrize("zoc", ["none", "cost"])
def test_any_other_zone_rule_turns_holding_off(zoc):
    assert strikers(Fight(ENGAGED, rules={"zoc": zoc}), walk("C5")) == ""


def test_one_shift_a_turn_is_safe_as_the_walk_or_the_step():
    fight = Fight(ENGAGED)
    hit = fight.attack("g")
    assert strikers(fight, walk("B3")) == strikers(fight, hit, step("B2")) == ""
    assert fight.refusal(walk("B3"), hit, step("B2")).code == "once_per_turn"
    assert fight.refusal(walk("B1")).code == "unreachable"


def test_leaving_provokes_by_walk_run_or_step():
    fight = Fight(ENGAGED, A={"facing": "S"})
    assert strikers(fight, walk("C5")) == strikers(fight, run("C5")) == "g"
    fight = Fight(ENGAGED)
    assert strikers(fight, fight.attack("g"), step("C4")) == "g"


def test_each_enemy_that_is_left_strikes_once():
    fight = Fight(ENGAGED, h={"at": "D3"})
    assert strikers(fight, walk("A3")) == "gh"
    assert strikers(fight, walk("C4")) == "g"


def test_a_table_can_keep_the_held_to_one_cell():
    fight = Fight(ENGAGED, rules={"engaged_move": "one_cell"})
    assert fight.refusal(walk("C5")).reason == "held_to_one_cell"
    assert strikers(fight, walk("C4")) == "g"


def test_a_free_attack_comes_in_any_arc_is_never_rear_and_allows_no_defence():
    fight = Fight(ENGAGED, A={"facing": "S", "player": "ann"}, g={"facing": "N"})
    fight.do(walk("C5"), rolls=[70, 4])
    (strike,) = (event.strike for event in fight.happened(Struck))
    assert (strike.free, strike.rating, strike.arc) == (True, 70, "flank")
    assert (fight.at("A"), fight["A"].hp, fight.happened(Defended)) == ("C5", 26, [])


def test_resistance_armour_and_blessings_count_against_it():
    ward = Effect(name="ward", changes={"blessing": 1})
    mover = {"armour": 2, "resist": {"fire": 50}, "effects": (ward,)}
    fight = Fight(ENGAGED, A=mover, g={"weapons": armed("dagger", "10", element="fire")})
    fight.do(walk("C5"), rolls=[1])
    assert fight["A"].hp == 28


def test_an_archer_strikes_with_bare_hands():
    fight = Fight(ENGAGED, g={"weapons": armed("bow")})
    assert fight.plan(walk("C5")).provoked[0].weapon.kind == "unarmed"


def test_a_mover_that_is_downed_stays_where_it_stood_and_the_rest_is_dropped():
    fight = Fight(ENGAGED, A={"hp": 3}, h={"at": "D3"})
    fight.do(walk("A3"), rolls=[1, 6])
    assert (fight.at("A"), fight["A"].down, len(fight.happened(CutShort))) == ("C3", True, 1)


@pytest.mark.parametrize(
    ("sheet", "needed"),
    [
        ({"size": "large"}, 2),
        ({"size": "huge"}, 4),
        ({"size": "gargantuan"}, 6),
        ({"size": "large", "held_by": 3}, 3),
    ],
)
def test_how_many_it_takes_to_hold_a_big_unit(sheet, needed):
    def leaving(count):
        cells = ["A1", "B1", "C1", "D1", "A2", "A3"][:count]
        foes = {name: {"at": at} for name, at in zip("ghijkl", cells, strict=False)}
        fight = Fight("\n".join(["." * 8] * 8), A={"at": "B2", **sheet}, **foes)
        return len(strikers(fight, walk("D4")))

    assert (leaving(needed - 1), leaving(needed)) == (0, needed)
