import pytest

from bot.formats import shipped
from engine import corrections
from engine.actions import Dismount, Fly, Mount
from engine.combat.harm import hurt
from tests.support.boards import Fight, cell, walk

HORSE = {"seats": 2, "tags": ("mount",), "move": 4}
RIDER = {"at": "A1", "riding": "H", "move": 1}
TRACK = "H......\n......."


def test_one_mounts_from_the_mounts_cell_for_1_ap():
    fight = Fight("AH.", H=HORSE)
    assert fight.refusal(Mount()).reason == "mount_elsewhere"
    fight.do(walk("B1"), Mount())
    assert (fight["A"].riding, fight["A"].ap_left) == (fight["H"].id, 2)


def test_an_enemys_mount_or_a_full_one_takes_no_rider():
    fight = Fight("Ah", h=HORSE)
    assert fight.refusal(Mount()).reason == "cannot_ride"
    fight = Fight("HA", H=HORSE | {"seats": 1}, B=RIDER)
    assert fight.refusal(Mount()).reason == "cannot_ride"


def test_a_rider_moves_at_the_mounts_move_and_the_mount_has_no_turn():
    fight = Fight(TRACK, H=HORSE, A=RIDER)
    assert fight.refusal(walk("F1")).code == "unreachable"
    fight.do(walk("E1"))
    assert (fight.at("A"), fight.at("H"), fight.turns(2)) == ("E1", "E1", "AA")


def test_the_owner_steers_and_passengers_are_carried():
    fight = Fight(TRACK, H=HORSE | {"owner": "B"}, A=RIDER, B=RIDER)
    assert fight.refusal(walk("B1")).reason == "carried"
    fight.end()
    fight.do(walk("C1"))
    assert fight.at("A") == "C1"


def test_a_rider_passes_no_corner():
    fight = Fight("H#\n..", H=HORSE | {"move": 2}, A=RIDER)
    assert fight.plan(walk("B2")).steps[0].route.path == tuple(map(cell, ("A1", "A2", "B2")))


def test_a_flying_mount_takes_its_rider_up_and_must_land_to_let_it_off():
    fight = Fight(TRACK, H=HORSE | {"can_fly": True}, A=RIDER)
    fight.do(Fly(2))
    assert (fight["A"].altitude, fight["H"].altitude) == (2, 2)
    assert fight.refusal(Dismount()).reason == "land_first"


def test_whoever_is_forced_onto_a_flier_brings_its_passenger_up():
    fight = Fight("AH", A={"seats": 1}, B={"at": "A1", "riding": "A"}, H={"altitude": 1})
    fight.do(Mount(fight["H"].id), forced=True)
    assert (fight.at("B"), fight["B"].altitude) == ("B1", 1)


def test_a_rider_gets_off_beside_the_mount():
    fight = Fight(TRACK, H=HORSE, A=RIDER)
    assert fight.refusal(Dismount(cell("C1"))).code == "unreachable"
    fight.do(Dismount(cell("B2")))
    assert (fight.at("A"), fight["A"].riding) == ("B2", None)


def test_a_rider_fights_from_every_cell_of_a_large_mount():
    picture = """
        ....
        .H..
        ...g
        ....
        """
    rider = RIDER | {"at": "B2", "facing": "E"}
    fight = Fight(picture, H=HORSE | {"size": "large"}, A=rider, g={"facing": "W"})
    assert fight.strike(fight.attack("g")).distance == 1
    fight.end()
    assert fight.strike(fight.attack("A")).distance == 1


def test_a_rider_holds_an_enemy_at_any_side_of_a_large_mount():
    fight = Fight("H.g..\n.....", H=HORSE | {"size": "large"}, A=RIDER)
    fight.end()
    assert [strike.attacker for strike in fight.plan(walk("E1")).provoked] == [fight["A"].id]


def test_turning_to_attack_turns_the_mount_too():
    fight = Fight("H..\n.g.\n...", H=HORSE, A=RIDER, g={"facing": "N"})
    fight.do(walk("B1"), fight.attack("g"), rolls=[100])
    assert fight["H"].facing == fight["A"].facing == "S"


def test_a_rider_falls_with_its_flying_mount():
    fight = Fight(TRACK, H=HORSE | {"altitude": 2}, A=RIDER | {"altitude": 2})
    fight.play(hurt, fight["H"].id, 99)
    assert (fight["A"].riding, fight["A"].altitude, fight["A"].hp) == (None, 0, 20)
    assert fight.at("A") != fight.at("H")


def test_a_downed_rider_leaves_the_saddle_and_the_mount_acts_again():
    fight = Fight(TRACK, H=HORSE, A=RIDER)
    fight.play(hurt, fight["A"].id, 99)
    assert (fight["A"].riding, fight.turns(2)) == (None, "AH")


def test_riders_of_a_removed_mount_are_set_down_apart():
    fight = Fight(TRACK, H=HORSE, A=RIDER, B=RIDER)
    fight.play(corrections.remove, fight["H"].id)
    assert fight.at("A") != fight.at("B")


def test_where_only_golems_are_allowed():
    rules = {"mounts": "golems"}
    assert Fight("AH", H=HORSE, rules=rules).refusal(Mount()).reason == "golems_only"
    golem = HORSE | {"tags": ("mount", "golem")}
    assert Fight("AH", H=golem, rules=rules).plan(walk("B1"), Mount()).ap == 2


@pytest.mark.parametrize(
    ("names", "move"),
    [
        ("golem", 1),
        ("dog cat draught_horse", 2),
        ("tiger lion war_horse", 3),
        ("leopard riding_horse", 4),
    ],
)
def test_the_shipped_mounts_have_their_moves(names, move):
    sheets = [shipped.template(name, shipped.ruleset("tactics"), "en") for name in names.split()]
    assert {(sheet["move"], "mount" in sheet["tags"]) for sheet in sheets} == {(move, True)}
