import pytest

from engine.unit import Effect
from tests.support.boards import Fight, armed


def shot(cells=1, attacker=None, target=None, **rules):
    archer = {"weapons": armed("bow"), "hit": 100, **(attacker or {})}
    picture = "\n".join(["g", *"." * (cells - 1), "A"])
    fight = Fight(picture, A=archer, g=target or {}, rules=rules)
    fight.set("A", statuses=archer.get("statuses", ()))
    return fight.strike(fight.shoot("g"))


@pytest.mark.parametrize(
    ("status", "against", "own"),
    [
        ("fallen", (20, 0), (-20, 0)),
        ("prone", (40, -40), (-40, 0)),
        ("invisible", (-60, -80), (60, 80)),
        ("running", (0, -20), (0, -30)),
        ("climbing", (20, 20), (-35, -35)),
        ("off_balance", (20, 20), (-45, -45)),
    ],
)
def test_each_status_near_and_far(status, against, own):
    def changes(side):
        sheet = {side: {"statuses": (status,)}}
        return tuple(shot(cells, **sheet, rating_cap=999).rating - 100 for cells in (1, 2))

    assert (changes("target"), changes("attacker")) == (against, own)


def test_percentages_round_down_and_come_before_flat_modifiers():
    assert shot(5, {"hit": 71, "statuses": ("climbing",)}).rating == 56 - 35


def test_an_effect_on_hit_counts_before_the_percentages():
    keen = Effect(name="keen", changes={"hit": 10})
    assert shot(8, {"hit": 70, "effects": (keen,)}).rating == 40


def test_the_rating_is_kept_between_0_and_the_cap():
    assert (shot().rating, shot(rating_cap=90).rating) == (95, 90)
    assert shot(1, {"hit": 10}, {"statuses": ("invisible",)}).rating == 0


def test_the_rear_adds_45_after_the_cap_and_the_floor_and_allows_no_defence():
    strike = shot(target={"facing": "N"})
    assert (strike.arc, strike.rating, strike.defence) == ("rear", 140, None)
    assert shot(1, {"hit": 10}, {"facing": "N", "statuses": ("invisible",)}).rating == 45


def test_the_flank_gives_nothing():
    strike = shot(target={"facing": "E"})
    assert (strike.arc, strike.rating, strike.defence) == ("flank", 95, 30)


@pytest.mark.parametrize(("facing", "armour"), [("S", 9), ("E", 9), ("N", 6)])
def test_a_demon_loses_armour_from_the_rear_rounding_the_armour_down(facing, armour):
    strike = shot(target={"facing": facing, "armour": 9, "rear_armour_loss": 30})
    assert [term.value for term in strike.damage_terms] == [-armour]
