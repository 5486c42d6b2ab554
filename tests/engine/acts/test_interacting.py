import pytest

from engine.actions import Do, Door, Minor, Seek, Sense
from engine.events import Did, Sought
from tests.support.boards import SWORD, Fight, armed, walk

HIDDEN = {"hidden": True}
(BOW,), (MAGIC,) = armed("bow"), armed("magic")


def test_sensing_and_anything_else_are_recorded_for_the_gm():
    fight = Fight("A")
    fight.do(Sense("footsteps"), Do("shout", 0))
    assert fight.events == [Did(1, "sense", "footsteps"), Did(1, "do", "shout")]


def test_nothing_has_a_negative_cost():
    assert Fight("A").refusal(Do("rest", -1)).reason == "negative_ap"


def test_seeking_takes_detection():
    assert Fight("A").refusal(Seek()).code == "cannot"


@pytest.mark.parametrize(
    ("picture", "tags", "found"),
    [
        ("A..g", (), True),
        ("A...g", (), False),
        ("A#.g", (), False),
        ("AB.g", (), False),
        ("AB.g", ("striker",), True),
    ],
)
def test_seeking_reveals_enemies_within_detection_and_sight(picture, tags, found):
    fight = Fight(picture, A={"detection": 3, "tags": tags}, g=HIDDEN)
    fight.do(Seek())
    assert (fight["g"].hidden, fight.happened(Sought)) == (not found, [Sought(1, int(found))])
    assert fight.refusal(Seek()).code == "once_per_turn"


def test_seeking_leaves_allies_hidden_and_sees_past_them():
    fight = Fight("ABg", A={"detection": 3}, B=HIDDEN, g=HIDDEN)
    fight.do(Seek())
    assert (fight["B"].hidden, fight["g"].hidden) == (True, False)


@pytest.mark.parametrize(
    ("verb", "statuses"), [("lie", ("prone",)), ("crouch", ("crouching",)), ("stand", ())]
)
def test_a_posture_replaces_the_one_before(verb, statuses):
    fight = Fight("A", A={"statuses": ("fallen",)})
    fight.do(Minor(verb))
    assert fight["A"].statuses == statuses


def test_a_sheathed_weapon_must_be_equipped_again():
    fight = Fight("g.\nA.")
    fight.do(Minor("sheathe"))
    fight.until("A")
    assert fight.refusal(fight.attack("g", weapon="sword")).reason == "not_in_hand"
    assert fight.strike(fight.attack("g")).weapon.kind == "unarmed"
    fight.do(Minor("equip"))
    assert fight["A"].weapons == (SWORD,)


def test_with_one_weapon_in_hand_equipping_changes_it():
    fight = Fight("g.\nA.", rules={"weapons_in_hand": "one"}, A={"weapons": (SWORD, BOW, MAGIC)})
    assert fight.refusal(fight.shoot("g", weapon="bow")).reason == "not_in_hand"
    assert fight.strike(fight.cast("g")).weapon == MAGIC
    fight.do(Minor("equip", "BOW"))
    fight.until("A")
    assert fight.strike(fight.shoot("g")).weapon == BOW


def test_only_a_weapon_that_is_carried_can_be_equipped():
    assert Fight("A").refusal(Minor("equip", "axe")).reason == "no_such_weapon"


def test_dropping_lets_go_of_the_weapon_in_hand_and_never_a_spell():
    fight = Fight("A", A={"weapons": (MAGIC, SWORD)})
    fight.do(Minor("drop"), Minor("drop"))
    assert fight["A"].weapons == (MAGIC,)


def test_a_weapon_is_handed_to_a_neighbour_sheathed():
    fight = Fight("ABC", B={"weapons": ()})
    assert fight.refusal(Minor("hand_over", "sword", fight["C"].id)).code == "out_of_range"
    fight.do(Minor("hand_over", "sword", fight["B"].id))
    assert (fight["A"].weapons, [w.stowed for w in fight["B"].weapons]) == ((), [True])


def test_a_door_is_opened_from_beside_it_and_not_shut_on_anyone():
    fight = Fight("A+.")
    assert fight.refusal(walk("C1")).code == "unreachable"
    assert fight.plan(Door(True), walk("C1"), Door(False)).after.board == fight.battle.board
    assert Fight("A/", B={"at": "B1"}).refusal(Door(False)).code == "no_room"
    assert Fight("A.+").refusal(Door(True)).code == "out_of_range"
