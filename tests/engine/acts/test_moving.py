import pytest

from engine.actions import Face, Wait
from engine.board.cell import Direction
from engine.events import Fell
from tests.support.boards import Fight, armed, run, step, walk

PLAIN = "\n".join(["." * 12] * 12)


def alone(at="A12", **sheet):
    return Fight(PLAIN, A={"at": at, **sheet})


def cost(fight, *actions):
    return fight.plan(*actions).steps[-1].route.cost / 2


def test_a_walk_takes_any_path_within_move_and_ends_facing_its_last_step():
    fight = Fight(".##\n...\nA##")
    assert fight.refusal(walk("C2"), walk("A1")).code == "once_per_turn"
    fight.do(walk("C2", "A2"))
    assert (fight.at("A"), fight["A"].facing) == ("C2", "E")


def test_too_far_gives_the_numbers():
    refusal = alone().refusal(walk("A8"))
    assert (refusal.code, refusal.facts["cost"], refusal.facts["budget"]) == ("unreachable", 4, 3)


def test_off_the_board_comes_before_out_of_reach():
    assert alone().refusal(walk("Z40")).code == "off_board"


def test_diagonals_total_2_3_5_6_8():
    fight = alone(move=8)
    assert [cost(fight, walk(to)) for to in ("B11", "C10", "D9", "E8", "F7")] == [2, 3, 5, 6, 8]


def test_the_diagonal_count_lasts_through_straight_steps_but_not_into_the_next_move():
    assert cost(alone(move=4), walk("C9", "B11", "B10")) == 4
    assert cost(alone(), walk("B11"), run("C10")) == 2


def test_move_1_has_no_diagonal():
    assert alone(move=1).refusal(walk("B11")).code == "unreachable"


def test_rough_ground_is_paid_for_going_in_and_coming_out():
    fight = Fight("A1..", A={"move": 5})
    assert [cost(fight, walk(to)) for to in ("B1", "C1", "D1")] == [2, 4, 5]


def test_a_diagonal_passes_one_corner_but_not_between_two():
    assert cost(Fight("#.\nA."), walk("B1")) == 2
    assert Fight("#.\nA#").refusal(walk("B1")).code == "unreachable"


def test_standing_units_block_and_the_downed_cost_1_to_cross():
    assert Fight("AB..").refusal(walk("C1")).code == "unreachable"
    fight = Fight("AB..", A={"move": 4}, B={"hp": 0})
    assert [cost(fight, walk(to)) for to in ("C1", "D1")] == [3, 4]
    assert fight.refusal(walk("B1")).reason == "occupied"


@pytest.mark.parametrize(("to", "facing"), [("F4", "N"), ("J6", "NE"), ("B6", "NW")])
def test_a_run_goes_twice_as_far_along_a_front_line(to, facing):
    fight = alone("F10")
    fight.do(run(to))
    assert (fight.at("A"), fight["A"].facing) == (to, facing)


@pytest.mark.parametrize("to", ["H10", "F12", "G7"])
def test_a_run_goes_neither_sideways_nor_back_nor_crooked(to):
    assert alone("F10").refusal(run(to)).code == "not_straight"


def test_a_run_goes_round_nothing():
    assert alone("F10").refusal(run("F3")).code == "unreachable"
    assert Fight("...\n.#.\n.A.").refusal(run("B1")).code == "unreachable"


def test_a_walk_and_a_run_combine_in_either_order_but_one_of_each():
    assert alone().plan(walk("A9"), run("A3")).ap == 3
    assert alone().plan(run("A6"), walk("A3")).ap == 3
    assert alone().refusal(run("A10"), run("A8")).code == "once_per_turn"


def test_a_runner_is_running_until_its_next_turn():
    fight = Fight("..\nAB")
    fight.do(run("A1"))
    fight.end()
    assert fight["A"].statuses == ("running",)
    fight.end()
    assert fight["A"].statuses == ()


@pytest.mark.parametrize(("to", "ap"), [("B3", 0), ("A3", 0), ("C2", 2)])
def test_a_step_goes_one_cell_any_way_paying_only_for_rough_ground(to, ap):
    fight = Fight(".g.\n.A2\n...", rules={"zoc": "none"})
    fight.do(fight.attack("g"), step(to), rolls=[100])
    assert (fight.at("A"), fight["A"].facing, fight["A"].ap_left) == (to, "N", 2 - ap)


def test_a_step_is_one_cell_and_needs_its_ap():
    fight = Fight("g..\nA3.", A={"weapons": armed("bow")})
    assert fight.refusal(fight.shoot("g"), step("C2")).code == "unreachable"
    assert fight.refusal(fight.shoot("g"), step("B2")).code == "no_ap"


def rested():
    fight = alone()
    fight.do(Wait())
    return fight


def test_waiting_ends_the_turn_and_adds_2_before_doubling():
    assert rested().battle.round == 2
    assert cost(rested(), walk("A7")) == 5
    assert cost(rested(), run("A2")) == 10


def test_the_waiting_bonus_serves_one_move_of_the_next_turn():
    assert rested().refusal(walk("A11"), run("A4")).code == "unreachable"
    fight = rested()
    fight.end()
    assert fight.refusal(walk("A8")).code == "unreachable"


def test_waiting_twice_adds_no_more():
    fight = rested()
    fight.do(Wait())
    assert fight.refusal(walk("A6")).code == "unreachable"


def test_no_waiting_after_movement_or_combat():
    fight = Fight("g.\nA.")
    assert fight.refusal(walk("B2"), Wait()).code == "not_now"
    assert fight.refusal(fight.attack("g"), Wait()).code == "not_now"
    assert fight.plan(Face(Direction.E), Wait()).ap == 1


def heights(*metres, **sheet):
    return Fight("A" + "." * (len(metres) - 1), layout={"elevation": metres}, A=sheet)


def test_a_ledge_costs_2_and_a_cliff_cannot_be_walked_up():
    assert [cost(heights(0, rise), walk("B1")) for rise in (1, 1.5, 2)] == [1, 2, 2]
    assert heights(0, 3).refusal(walk("B1")).code == "unreachable"


def test_a_fall_does_1_a_metre_less_armour_with_no_dice():
    fight = heights(6, 0, armour=2)
    assert fight.plan(walk("B1")).falls
    fight.do(walk("B1"), rolls=[])
    assert (fight["A"].hp, fight.happened(Fell)) == (26, [Fell(fight["A"].id, 6)])
