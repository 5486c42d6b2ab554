import pytest

from tests.support.boards import SWORD, Fight, armed

(BOW,), (MAGIC,), (CURE,) = armed("bow"), armed("magic"), armed("healing")
ARMS, SPELLS = (100, 80, 50, 20), (100, 90, 70, 50)


def facing_off(cells, weapons):
    rows = ["...", ".g.", *["..."] * (cells - 1), ".A."]
    return Fight("\n".join(rows), rules={"rating_cap": 100}, A={"weapons": weapons, "hit": 100})


@pytest.mark.parametrize(
    ("kind", "widths", "ratings"),
    [
        ("unarmed", (1, 1, 2), ARMS),
        ("dagger", (1, 1, 2), ARMS),
        ("one_handed", (1, 2, 1), ARMS),
        ("two_handed", (2, 2, 1), ARMS),
        ("gun1_one", (1, 2, 2), ARMS),
        ("gun1_two", (2, 3, 3, 2), ARMS),
        ("gun2_one", (3, 2, 3), ARMS),
        ("gun2_two", (4, 2, 3, 3), ARMS),
        ("bow", (4, 3, 3, 4), ARMS),
        ("magic", (3, 3, 3, 3), SPELLS),
    ],
)
def test_each_kind_has_its_bands_and_nothing_beyond(kind, widths, ratings):
    by_cell = [r for width, r in zip(widths, ratings, strict=False) for _ in range(width)]
    for cells, rating in enumerate(by_cell, start=1):
        fight = facing_off(cells, armed(kind))
        assert fight.strike(fight.shoot("g")).rating == rating
    fight = facing_off(len(by_cell) + 1, armed(kind))
    assert fight.refusal(fight.shoot("g")).code == "out_of_range"


@pytest.mark.parametrize("kind", ["wired", "bow"])
def test_a_weapon_may_give_its_own_bands(kind):
    fight = facing_off(6, armed(kind, bands=(2, 5, 6)))
    assert fight.strike(fight.shoot("g")).rating == 50


def test_melee_keeps_to_the_basic_band():
    fight = facing_off(2, armed("two_handed"))
    assert fight.plan(fight.attack("g")).ap == 2
    fight = facing_off(2, (SWORD,))
    assert fight.refusal(fight.attack("g")).code == "out_of_range"
    assert fight.plan(fight.shoot("g")).ap == 3


def test_distance_counts_diagonals_as_1_and_is_at_least_the_difference_in_levels():
    fight = Fight("...g\n....\n....\nA...", A={"weapons": (BOW,)})
    assert fight.strike(fight.shoot("g")).distance == 3
    fight = Fight("g.\nA.", g={"altitude": 2})
    assert fight.refusal(fight.attack("g")).facts["distance"] == 2


def test_distance_is_between_the_nearest_cells():
    fight = Fight("g..\n...\n.A.", g={"size": "large"})
    assert fight.strike(fight.attack("g")).distance == 1


@pytest.mark.parametrize(
    ("weapons", "verb", "kind", "ap"),
    [
        ((BOW, SWORD), "attack", "one_handed", 2),
        ((SWORD, BOW), "shoot", "bow", 3),
        ((SWORD, MAGIC), "cast", "magic", 3),
        ((BOW,), "attack", "bow", 3),
        ((MAGIC, CURE), "attack", "magic", 3),
        ((CURE,), "attack", "unarmed", 2),
    ],
)
def test_the_verb_chooses_the_weapon(weapons, verb, kind, ap):
    fight = facing_off(1, weapons)
    planned = fight.plan(fight.attack("g", verb=verb))
    assert (planned.strikes[0].weapon.kind, planned.ap) == (kind, ap)


@pytest.mark.parametrize(
    ("weapons", "verb", "name", "reason"),
    [
        ((SWORD,), "cast", None, "no_magic"),
        ((SWORD,), "cast", "sword", "wrong_weapon"),
        ((CURE,), "attack", "healing", "wrong_weapon"),
        ((SWORD,), "attack", "axe", "no_such_weapon"),
        ((BOW, MAGIC), "attack", None, "which_ranged"),
    ],
)
def test_an_attack_with_no_fitting_weapon(weapons, verb, name, reason):
    fight = facing_off(1, weapons)
    refusal = fight.refusal(fight.attack("g", verb=verb, weapon=name))
    assert (refusal.code, refusal.reason) == ("cannot", reason)
