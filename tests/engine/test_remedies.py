from engine.actions import Face
from engine.board.cell import Direction
from engine.remedies import remedies
from tests.support.boards import Fight, armed, run, walk

LANE = "\n".join(["...", ".g.", "...", "...", "...", "...", "...", "...", ".A."])


def offers(fight, *actions):
    return remedies(fight.battle, fight["A"], actions)


def test_what_is_legal_needs_none():
    assert offers(Fight(LANE), walk("B8")) == []


def test_a_walk_too_far_becomes_a_run_or_the_closest_cell():
    assert offers(Fight(LANE), walk("B4")) == [(run("B4"),), (walk("B6"),)]


def test_a_run_sideways_turns_first():
    assert offers(Fight("A....."), run("F1"))[0] == (Face(Direction.E), run("F1"))


def test_a_target_behind_is_turned_to():
    fight = Fight("A.\ng.")
    assert offers(fight, fight.attack("g")) == [(Face(Direction.S), fight.attack("g"))]


def test_a_target_out_of_reach_is_walked_to_or_approached():
    fight = Fight(LANE, A={"move": 6})
    assert offers(fight, fight.attack("g"))[0] == (walk("B3"), fight.attack("g"))
    fight = Fight(LANE)
    assert offers(fight, fight.attack("g")) == [(walk("B6"),)]


def test_an_archer_who_would_move_first_is_offered_either_half():
    fight = Fight(LANE, A={"weapons": armed("bow")})
    assert offers(fight, walk("B8"), fight.shoot("g")) == [(fight.shoot("g"),), (walk("B8"),)]


def test_a_fall_is_never_offered():
    fight = Fight("A_.g", A={"hp": 300})
    assert (walk("B1"),) not in offers(fight, walk("B1"), walk("A1"))
