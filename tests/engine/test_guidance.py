from engine import guidance
from tests.support.boards import Fight, armed, cell, walk

FIELD = """
    .....
    ..g..
    .....
    .....
    ..A..
    """


def test_a_unit_is_shown_its_next_turn_when_it_is_not_up():
    fight = Fight(FIELD)
    fight.do(walk("C4"))
    assert guidance.reach_for(fight.battle, fight["A"], "walk") is None
    fight.end()
    view = guidance.on_its_turn(fight.battle, fight["A"])
    assert cell("A4") in guidance.reach_for(view, view.current, "walk").stops


def test_a_swordsman_has_openings_after_a_walk_and_an_archer_only_where_it_stands():
    def openings(fight):
        view, unit = fight.battle, fight["A"]
        reach = guidance.reach_for(view, unit, "walk")
        later = guidance.openings_after_walk(view, unit, fight["g"], reach)
        return len(guidance.openings_here(view, unit)), [str(o.actions[0].to) for o in later]

    assert openings(Fight(FIELD))[1] == ["C3", "B3", "D3"]
    assert openings(Fight(FIELD, A={"weapons": armed("bow")})) == (1, [])


def test_approaching_goes_round_a_wall():
    fight = Fight("g....\n####.\nA....")
    assert guidance.approach(fight.battle, fight["A"], fight["g"]) == cell("D3")


def test_there_is_no_approaching_a_neighbour():
    fight = Fight("Ag.")
    assert guidance.approach(fight.battle, fight["A"], fight["g"]) is None


def test_behind_is_the_nearest_rear_cell():
    fight = Fight(FIELD, g={"facing": "W"})
    assert guidance.behind(fight.battle, fight["A"], fight["g"]) == cell("D3")
