"""Who touches, holds and defends, what melee weapons need, and zones without teams."""

import pytest
from msgspec.structs import replace

from engine.actions import Fly, Minor, Mount, Move
from engine.board.terrain import Edge
from engine.lengths import lengthened, move_in_cells
from engine.rules import Options
from engine.terms import IMMOBILE
from engine.unit import Weapon
from tests.support.boards import Fight, cell
from tests.support.ranges import costs, free

CORRIDOR = "...g.. A....."
BOLT = (Weapon(name="bolt", kind="magic"),)


def fence(kind):
    """Between the two rows."""
    return {"edges": tuple(Edge(cell(f"{x}1"), cell(f"{x}2"), kind) for x in "ABCDEF")}


def walk(to):
    return Move("walk", cell(to))


def passes(fight):
    return "F2" in costs(fight)


def test_a_cast_may_follow_landing_but_not_taking_off():
    fight = Fight("g . A", A={"can_fly": True, "altitude": 1, "weapons": BOLT})
    assert fight.plan(Fly(0), fight.cast("g")).ap == 3
    assert fight.refusal(Fly(2), fight.cast("g")).code == "after_moving"


@pytest.mark.parametrize("status", sorted(IMMOBILE))
def test_the_helpless_hold_nobody_cover_nobody_and_roll_no_defence(status):
    mover, helpless = {"move": 6}, {"statuses": (status,)}
    assert not passes(Fight(CORRIDOR, A=mover))
    assert passes(Fight(CORRIDOR, A=mover, g=helpless))
    assert passes(Fight("...gB. A.....", A=mover))
    assert not passes(Fight("...gB. A.....", A=mover, B=helpless))
    fight = Fight("... .g. .A.", g=helpless)
    fight.do(fight.attack("g"), rolls=[1, 4])
    assert fight["g"].hp == 26


@pytest.mark.parametrize(
    ("kind", "parts"), [("wall", True), ("door", True), ("open_door", False), ("window", False)]
)
def test_a_wall_or_closed_door_on_the_edge_breaks_contact(kind, parts):
    assert passes(Fight(CORRIDOR, layout=fence(kind), A={"move": 6})) == parts


def test_a_diagonal_round_the_end_of_a_wall_is_contact():
    wall = {"edges": (Edge(cell("D1"), cell("D2")),)}
    assert not passes(Fight(CORRIDOR, layout=wall, A={"move": 6}))


def test_a_flier_holds_over_a_wall():
    flier = {"can_fly": True, "altitude": 1}
    assert not passes(Fight(CORRIDOR, layout=fence("wall"), A={"move": 6}, g=flier))


def test_an_ally_behind_a_wall_covers_nobody():
    wall = {"edges": (Edge(cell("D1"), cell("E1")),)}
    assert not passes(Fight("...gB. A.....", layout=wall, A={"move": 6}))


def test_nobody_clings_or_hands_things_through_a_wall():
    fight = Fight("g..... A.....", ruleset="d20", layout=fence("wall"))
    assert fight.refusal(Mount(fight["g"].id, cling=True)).reason == "walled_off"
    assert (
        fight.refusal(Minor("hand_over", item="sword", target=fight["g"].id)).reason == "walled_off"
    )


@pytest.mark.parametrize("verb", ["attack", "shoot"])
def test_a_melee_weapon_needs_room_and_misses_a_perch_by_any_verb(verb):
    fight = Fight(".g. #A#")
    assert fight.refusal(fight.attack("g", verb=verb)).code == "no_room"
    fight = Fight(".g. .A.", g={"can_fly": True, "altitude": 1})
    perch = replace(fight.battle.board.terrain(cell("B1")), perch=True)
    board = fight.battle.board.changed(legend={"s": perch}, rows=(".s.", "..."))
    fight.battle = fight.battle.changed(board=board)
    assert fight.refusal(fight.attack("g", verb=verb)).reason == "perched"


def test_a_bow_needs_no_room():
    fight = Fight(".g. #A#", A={"weapons": (Weapon(name="bow", kind="bow"),)})
    assert fight.strike(fight.shoot("g")).rating == 70


def test_without_teams_zones_set_players_against_the_gm():
    player, npc = {"team": None, "player": "ann"}, {"team": None}
    assert not passes(free(CORRIDOR, zoc="stop", A=player, g=npc))
    assert passes(free(CORRIDOR, zoc="stop", A=player, g=player))
    assert passes(free(CORRIDOR, zoc="stop", A=player, g={"team": "red"}))
    assert passes(Fight("...gB. A.....", A=player | {"move": 6}, B=player, g=npc))


def test_the_invisible_provoke_nothing_under_d20():
    assert Fight("gA...", ruleset="d20").plan(walk("E1")).provoked
    unseen = Fight("gA...", ruleset="d20", A={"statuses": ("invisible",)})
    assert not unseen.plan(walk("E1")).provoked


@pytest.mark.parametrize(("move", "cells"), [("3sq", 8), ("30ft", 7)])
def test_a_move_is_scaled_once_however_it_was_lengthened(move, cells):
    options = Options(cell_length="5ft", cell_scale=0.5)
    assert move_in_cells(move, options) == 6
    assert move_in_cells(lengthened(move, 1, options), options) == cells
