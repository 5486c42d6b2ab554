from engine.ai import motion
from tests.support.boards import Fight, armed, cell
from tests.support.minds import mind, stop, wargame

WAGON = {"seats": 1, "tags": ("transport",), "attack": 0}


def toward(advance, fight, target="p"):
    return advance(mind(fight), [fight[target]])


def test_the_movement_range_is_cut_by_zones_and_holds_a_transport():
    fight = wargame("BA.... ###p##", B=WAGON)
    assert list(map(str, motion.movement_range(mind(fight)))) == ["A1", "C1", "D1"]


def test_the_full_advance_goes_round_a_wall_and_the_straight_one_up_to_it():
    fight = wargame("""
        ..A.#.p
        .####..
        .......""")
    assert stop(toward(motion.full_advance, fight)) == "A3"
    assert stop(toward(motion.straight_advance, fight)) == "D1"


def test_the_roundabout_advance_keeps_out_of_other_zones():
    fight = wargame("""
        ...q.....
        A.......p
        .#######.
        .........""")
    assert stop(toward(motion.full_advance, fight)) == "D2"
    assert stop(toward(motion.roundabout_advance, fight)) == "C4"


def test_the_hopeful_advance_queues_behind_whoever_blocks_the_way():
    fight = wargame("A..B..p")
    assert toward(motion.full_advance, fight) is None
    assert stop(toward(motion.hopeful_advance, fight)) == "C1"


def test_with_no_nearer_cell_it_stays():
    fight = wargame(".AB..p")
    assert stop(toward(motion.hopeful_advance, fight)) is None
    assert motion.advance(mind(fight), [fight["p"]], ["move", "terrain", "board"]) is None


def test_an_advance_walks_and_runs_where_ap_allows():
    assert stop(toward(motion.full_advance, Fight("A" + "." * 14 + "p ................"))) == "J1"
    assert stop(toward(motion.full_advance, Fight("A" + "." * 14 + "p", ruleset="d20"))) == "M1"


def test_the_longest_range_is_the_furthest_cell_that_can_still_shoot():
    fight = wargame("....Ap", A={"max_range": 3})
    thinking = mind(fight)
    assert next(motion.longest_range(thinking, fight["p"], thinking.arms[0])).at == cell("C1")


def test_keeping_distance_closes_in_or_backs_off_to_the_edge_of_the_threat():
    slow = {"move": 2}
    assert stop(toward(motion.keep_distance, wargame("A......p", p=slow))) == "D1"
    assert stop(toward(motion.keep_distance, wargame(".....A.p", p=slow))) == "D1"


def test_keeping_distance_stays_when_nowhere_is_safe():
    assert stop(toward(motion.keep_distance, wargame("..A..p", p={"move": 9}))) is None


def test_an_npc_never_walks_off_a_cliff():
    heights = (6.0, 6.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    fight = Fight("A.....p", layout={"elevation": heights}, A={"weapons": armed("dagger")})
    assert stop(motion.advance(mind(fight), [fight["p"]], ["move", "terrain", "board"])) == "B1"
