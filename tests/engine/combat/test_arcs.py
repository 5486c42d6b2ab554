import pytest

from engine.board.cell import Cell
from engine.combat.arcs import arc_of
from tests.support.boards import Fight, armed


def arcs(side, **sheet):
    """The board with the initial of each cell's arc, as A in the middle faces."""
    fight = Fight("\n".join(["." * side] * side), A=sheet)
    other = fight.unit("g", at="A1")
    rows = [[Cell(x, y) for x in range(side)] for y in range(side)]
    marks = {"front": "F", "flank": "-", "rear": "R"}
    return [
        "".join(marks[arc_of(fight.battle, fight["A"], other.changed(at=at))] for at in row)
        for row in rows
    ]


def test_the_neighbours_are_three_front_two_flank_and_three_rear():
    assert arcs(3, at="B2") == ["FFF", "-F-", "RRR"]
    assert arcs(3, at="B2", facing="NE") == ["-FF", "RFF", "RR-"]


def test_further_out_the_flanks_widen():
    assert arcs(7, at="D4")[2:5] == ["-FFFFF-", "---F---", "-RRRRR-"]


def test_a_large_units_arcs_are_measured_from_its_centre():
    assert arcs(4, at="B2", size="large") == ["FFFF", "-FF-", "-FF-", "RRRR"]


@pytest.mark.parametrize("facing", ["E", "SE", "S"])
def test_the_target_must_be_in_front(facing):
    fight = Fight(".g.\n.A.\n...", A={"facing": facing})
    assert fight.refusal(fight.attack("g")).code == "not_in_front"


def test_directly_below_is_never_rear():
    fight = Fight("...\n.A.\n...", g={"at": "B2", "altitude": 1})
    assert fight.strike(fight.attack("g")).arc == "front"


@pytest.mark.parametrize(
    ("row", "open_flanks"),
    [(".A.", 2), ("#A.", 1), ("BA.", 1), ("A..", 1), ("_A~", 2), ("#AB", 0), ("A#.", 0)],
)
@pytest.mark.parametrize(("kind", "needed"), [("unarmed", 1), ("one_handed", 1), ("two_handed", 2)])
def test_melee_needs_room_at_its_flanks(row, open_flanks, kind, needed):
    fight = Fight(f".g.\n{row}", A={"weapons": armed(kind)})
    if open_flanks < needed:
        assert fight.refusal(fight.attack("g")).code == "no_room"
    else:
        assert fight.plan(fight.attack("g")).ap == 2


def test_the_downed_and_those_overhead_leave_room():
    sheets = {"A": {"weapons": armed("two_handed")}, "B": {"hp": 0}, "C": {"altitude": 1}}
    fight = Fight(".g.\nBAC", **sheets)
    assert fight.plan(fight.attack("g")).ap == 2


def test_a_shot_needs_no_room_nor_does_melee_where_the_option_is_off():
    fight = Fight("g\nA", A={"weapons": armed("bow")})
    assert fight.plan(fight.shoot("g")).ap == 3
    fight = Fight("g\nA", rules={"melee_room": False})
    assert fight.plan(fight.attack("g")).ap == 2
