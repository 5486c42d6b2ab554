import pytest

from engine.actions import Heal, Support, Ward
from engine.unit import Effect
from tests.support.boards import Fight, armed

HEALER = {"weapons": armed("healing", "2D6")}
HURT = {"hp": 10, "max_hp": 30}


def healing(picture, patient=HURT, **others):
    fight = Fight(picture, A=HEALER, B=patient, **others)
    return fight, Heal(fight["B"].id)


def test_healing_reaches_12_cells_in_any_arc_with_no_roll_to_hit():
    fight, heal = healing("A...........B")
    fight.do(heal, rolls=[3, 4])
    assert fight["B"].hp == 17


@pytest.mark.parametrize(
    ("picture", "code"), [("A............B", "out_of_range"), ("A#B", "no_line_of_sight")]
)
@pytest.mark.parametrize("strict", [True, False])
def test_healing_and_support_need_range_and_sight(picture, code, strict):
    fight, heal = healing(picture, rules={"strict": strict})
    assert fight.refusal(heal).code == code
    assert fight.refusal(Support((heal.target,), Effect(name="haste"))).code == code


def test_healing_stops_at_the_maximum():
    fight, heal = healing("AB", {"hp": 28, "max_hp": 30})
    fight.do(heal, rolls=[6, 6])
    assert fight["B"].hp == 30


def test_the_healed_get_up_and_take_their_turn():
    fight, heal = healing("AB", {"hp": 0, "max_hp": 30})
    fight.do(heal, rolls=[1, 1])
    assert fight.turns(2) == "AB"


def test_healing_takes_a_healing_spell():
    fight = Fight("AB")
    assert fight.refusal(Heal(fight["B"].id)).reason == "no_healing"
    assert fight.refusal(Heal(fight["B"].id, "sword")).reason == "wrong_weapon"


def test_interference_lands_on_an_enemy_with_no_roll():
    fight = Fight("A..g")
    fight.do(Support((fight["g"].id,), Effect(name="blind", changes={"hit": -20})), rolls=[])
    assert fight["g"].stat("hit") == 50


def test_support_has_as_many_targets_as_magic():
    fight = Fight("AB")
    assert fight.refusal(Support((1, 2), Effect(name="haste"))).code == "too_many_targets"


def warded(picture, radius=None):
    fight = Fight(picture)
    fight.do(Ward(Effect(name="veil"), radius))
    return "".join(unit.name for unit in fight.battle.units if unit.stat("blessing") == 2)


def test_a_ward_covers_allies_all_round_within_its_radius():
    assert warded("DB..A.C.E\n....g....") == "ABC"
    assert warded("DB..A.C.E", radius=4) == "ABCDE"


@pytest.mark.parametrize("screen", ["#", '"', "o", "g"])
def test_walls_glass_cover_and_enemies_stop_a_ward(screen):
    assert warded(f"A{screen}B") == "A"


def test_a_ward_passes_allies():
    assert warded("ABC") == "ABC"


def test_a_ward_is_no_wider_than_magic_reaches():
    assert Fight("A").refusal(Ward(Effect(name="veil"), 13)).code == "out_of_range"
