import pytest

from engine import actions as kinds
from engine.actions import Attack, Heal, Minor, Support, Ward
from engine.board.cell import Direction
from engine.unit import Effect
from tests.support.boards import SWORD, Fight, armed, run, step, walk

ARMS = (SWORD, *armed("bow"), *armed("magic"), *armed("healing"))
MELEE, SHOT, SPELL = (Attack(verb, (2,)) for verb in ("attack", "shoot", "cast"))
HEAL, SUPPORT, WARD = Heal(1), Support((1,), Effect(name="haste")), Ward(Effect(name="veil"))
COMBAT = [MELEE, SHOT, SPELL, HEAL]
FREELY = [Minor(verb, "rope") for verb in ("drop", "take_out", "crouch", "lie", "stand")]
ALONE = [Minor(verb, "sword", 2) for verb in ("equip", "sheathe", "hand_over", "use")]


@pytest.fixture
def fight():
    sheet = {"weapons": ARMS, "ap": 9, "can_fly": True, "detection": 1}
    return Fight(".....\n.....\n..g..\n..A..\n.....", A=sheet)


@pytest.mark.parametrize(
    ("action", "ap"),
    [
        (walk("B4"), 1),
        (run("A2"), 2),
        (kinds.Wait(), 0),
        (kinds.Face(Direction.S), 1),
        (kinds.Fly(1), 1),
        (kinds.Fly(2), 2),
        *zip(COMBAT, [2, 3, 3, 2], strict=True),
        (SUPPORT, 1),
        (WARD, 1),
        (kinds.Sense("magic"), 2),
        (kinds.Seek(), 1),
        (kinds.Do("kick the table", 5), 5),
        *((action, 1) for action in FREELY + ALONE),
    ],
)
def test_what_each_action_costs(fight, action, ap):
    fight.battle = fight.battle.with_options(zoc="none")
    fight.do(action)
    assert fight["A"].ap_left == 9 - ap


@pytest.mark.parametrize("first", COMBAT)
@pytest.mark.parametrize("second", COMBAT)
def test_one_combat_action_a_turn(fight, first, second):
    assert fight.refusal(first, second).code == "once_per_turn"


@pytest.mark.parametrize(
    "actions",
    [
        (walk("B4"), walk("A4")),
        (MELEE, step("B4"), step("A4")),
        (SUPPORT, SUPPORT),
        (SUPPORT, WARD),
        (kinds.Seek(), kinds.Seek()),
    ],
)
def test_what_is_done_once_a_turn(fight, actions):
    assert fight.refusal(*actions).code == "once_per_turn"


@pytest.mark.parametrize("movement", [walk("B4"), kinds.Fly(1)])
def test_only_melee_and_support_follow_movement(fight, movement):
    for action in (SHOT, SPELL, HEAL):
        assert fight.refusal(movement, action).code == "after_moving"
    assert fight.plan(movement, SUPPORT).ap == 2
    assert fight.plan(movement, MELEE).ap == 3


def test_turning_is_not_movement_and_a_shooter_may_move_afterwards(fight):
    assert fight.plan(kinds.Face(Direction.NE), SHOT, walk("B4")).ap == 5


def test_a_step_follows_only_a_combat_action(fight):
    assert fight.refusal(step("B4")).code == "not_now"
    assert fight.refusal(SUPPORT, step("B4")).code == "not_now"
    assert fight.plan(HEAL, step("B4")).ap == 2


def test_light_errands_combine_with_anything(fight):
    assert fight.plan(*FREELY, MELEE).ap == 7


@pytest.mark.parametrize("errand", ALONE)
def test_heavy_errands_exclude_everything_else(fight, errand):
    assert fight.refusal(errand, walk("B4")).reason == "alone"
    assert fight.refusal(kinds.Seek(), errand).reason == "alone"
    assert fight.plan(errand, kinds.End()).ap == 1


@pytest.mark.parametrize("status", ["paralysis", "sleep", "petrification"])
def test_the_helpless_neither_move_nor_fight(fight, status):
    fight.set("A", statuses=(status,))
    assert fight.refusal(walk("B4")).code == "unreachable"
    assert fight.refusal(MELEE).code == "cannot"
