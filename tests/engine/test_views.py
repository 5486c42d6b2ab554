import re
from pathlib import Path
from random import Random

import pytest

from engine import views
from engine.actions import Delay, Dismount, End, Fly, Support
from engine.applying import answer, apply
from engine.dice.rolling import Dice
from engine.events import Downed, Revealed
from engine.planning import plan
from engine.play import Play
from engine.refusal import Refusal
from engine.setup import add_unit
from engine.space import nearest_room
from engine.turns import order
from engine.unit import Effect
from engine.views import hp_band, player_view, public_view, veiled, without_units
from tests.support.boards import Fight, cell, walk
from tests.support.brawl import ARENAS, random_battle, random_declaration, random_unit

HIDDEN = {"hidden": True}


def names(view):
    return "".join(unit.name for unit in view.units)


def test_a_player_sees_the_hidden_of_their_own_side_and_the_channel_none():
    battle = Fight("A.B.g", A={"player": "ann"}, B=HIDDEN, g=HIDDEN).battle
    assert (names(public_view(battle)), public_view(battle).order) == ("A", (1,))
    assert (names(player_view(battle, "ann")), names(player_view(battle, "zoe"))) == ("AB", "A")


def test_a_hidden_unit_cannot_be_targeted():
    fight = Fight("g.\nA.", g=HIDDEN)
    assert fight.refusal(fight.attack("g")).code == "unknown_unit"


def test_a_mover_stops_in_the_last_cell_where_it_may_and_reveals_what_it_met():
    fight = Fight("A.Bg..", A={"move": 6}, B={"hp": 0}, g=HIDDEN)
    fight.do(walk("F1"), End())
    assert (fight.at("A"), fight["g"].hidden, fight.current) == ("B1", False, "A")


def test_a_hidden_enemy_holds_nobody():
    fight = Fight("A...\n.g..", g=HIDDEN)
    fight.do(walk("D1"), rolls=[])
    assert (fight.at("A"), fight["g"].hidden) == ("D1", True)


def test_landing_on_one_meets_it():
    fight = Fight("g.", A={"at": "A1", "altitude": 1}, g=HIDDEN)
    fight.do(Fly(0))
    assert (fight["A"].altitude, fight["g"].hidden) == (1, False)


def test_dismounting_onto_one_meets_it():
    rider, horse = {"at": "A1", "riding": "H"}, {"seats": 1, "tags": ("mount",)}
    fight = Fight("Hg.", A=rider, H=horse, g=HIDDEN)
    fight.do(Dismount(cell("B1")))
    assert fight.at("A") != "B1" and not fight["g"].hidden


def test_a_hidden_rider_knows_its_mount_whatever_team_that_is_on():
    horse = {"seats": 1, "tags": ("mount",), "team": None, **HIDDEN}
    fight = Fight("H...g", A={"at": "A1", "riding": "H", "move": 1, **HIDDEN}, H=horse)
    fight.do(walk("C1"), by="A")
    assert (fight.at("H"), names(public_view(fight.battle))) == ("C1", "g")


def ambush():
    fight = Fight("A..g..h.\n........", g=HIDDEN | {"facing": "W"})
    fight.end()
    return fight


def test_its_turn_is_open_beside_the_next_visible_one_and_lapses_with_it():
    fight = ambush()
    assert public_view(fight.battle).current.name == "h"
    assert all(event.secret for event in fight.do(walk("C1"), by="g"))
    fight.end()
    assert (fight.current, fight.battle.turn_of(fight["g"].id)) == ("A", None)


def test_attacking_reveals_it_and_it_finishes_its_turn_first():
    fight = ambush()
    fight.do(walk("B1"), fight.attack("A"), by="g", rolls=[100])
    assert (fight["g"].hidden, fight.turns(3)) == (False, "ghA")


def test_it_can_help_itself_unseen_but_not_a_visible_unit():
    fight = ambush()
    fight.do(Support((fight["g"].id,), Effect(name="haste")), by="g")
    assert fight["g"].hidden
    fight = ambush()
    fight.do(Support((fight["h"].id,), Effect(name="haste")), by="g")
    assert not fight["g"].hidden


def test_a_hidden_last_unit_does_not_let_anyone_delay_further():
    assert Fight("A.B.g", g=HIDDEN).refusal(Delay()).reason == "delay_past_last"


def test_bands_blur_only_the_other_sides_hp():
    hurt = {"hp": 11, "max_hp": 30}
    fight = Fight("A.g", rules={"enemy_hp": "bands"}, A={"player": "ann", **hurt}, g=hurt)
    assert [(u.hp, u.veiled) for u in veiled(fight.battle).units] == [(11, False), (2, True)]
    assert [hp_band(hp, 30) for hp in (0, 1, 10, 11, 29, 30)] == [0, 1, 1, 2, 3, 4]


def public_record(battle, seed):
    """What the channel learns of a random battle, until someone is revealed."""
    rng, play = Random(seed), Play(battle, Dice(seed))
    order.start(play)
    for _ in range(120):
        view, told = public_view(play.battle), None
        if view.current is None:
            return
        try:
            if view.defence:
                answer(play, defends=True)
            else:
                apply(
                    play, plan(view, view.current.id, random_declaration(rng, view, view.current))
                )
        except Refusal as refusal:
            told = refusal.reason
        if any(isinstance(event, Revealed) for event in play.events):
            return
        seen = public_view(play.battle)
        yield told, [e for e in play.events if not e.secret], seen.units, seen.order, seen.turns


@pytest.mark.parametrize("arena", ARENAS)
def test_adding_a_hidden_unit_changes_nothing_public_until_it_is_met(arena):
    seed = 1
    rng = Random(seed)
    battle = random_battle(rng, arena)
    plain = without_units(battle, {unit.id for unit in battle.units if unit.hidden})
    lurker = random_unit(rng, "lurker", "red").changed(hidden=True)
    haunted = add_unit(plain, lurker.changed(at=nearest_room(plain, lurker, cell("M13"))))
    record = list(public_record(haunted, seed))
    assert len(record) > 50
    assert record == list(public_record(plain, seed))[: len(record)]


def test_no_other_module_makes_a_view():
    root = Path(views.__file__).parents[1]
    sources = [*root.glob("engine/**/*.py"), *root.glob("bot/**/*.py")]
    making = re.compile(r"""(?<![\w.])View\(|cast\(\s*["']?View\b""")
    makers = [file for file in sources if making.search(file.read_text(encoding="utf-8"))]
    assert makers == [Path(views.__file__)]


def test_the_channel_hears_of_no_secret_event():
    heard = Downed(1)
    assert views.public_events([Downed(2, secret=True), heard]) == [heard]
