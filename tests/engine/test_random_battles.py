"""What holds in every battle, whatever is declared."""

from itertools import combinations
from random import Random
from typing import get_args

import msgspec
import pytest

from bot.present.overlays import range_overlay
from engine.actions import End, Gait, Move
from engine.applying import answer, apply
from engine.dice.rolling import Dice
from engine.guidance import legal
from engine.planning import plan
from engine.play import Play
from engine.refusal import Refusal
from engine.remedies import remedies
from engine.space import cells_of
from engine.turns import order
from engine.views import actor_view
from tests.support.brawl import ARENAS, interfere, random_battle, random_declaration


def fight_at_random(arena, seed, declarations, highlights_every):
    """Checks every moment of one battle, and gives the actions that were carried out."""
    rng, done = Random(seed), []
    play = Play(random_battle(rng, arena), Dice(seed))
    order.start(play)
    for count in range(declarations):
        if rng.random() < 0.04:
            interfere(play, rng)
        elif play.battle.defence:
            answer(play, defends=rng.random() < 0.8)
        elif play.battle.turns:
            done += take_a_turn(play, rng, highlights=count % highlights_every == 0)
        check_state(play.battle)
    return done


def take_a_turn(play, rng, *, highlights):
    actor = play[rng.choice(play.battle.turns).unit]
    view = actor_view(play.battle, actor)
    if highlights and legal(view, actor, [End()]):
        check_highlights(view, actor)
    actions, before = random_declaration(rng, view, actor), snapshot(view)
    try:
        planned = plan(view, actor.id, actions, forced=rng.random() < 0.03)
    except Refusal:
        offers = remedies(view, actor, actions) if rng.random() < 0.3 else []
        plans = [plan(view, actor.id, offer) for offer in offers]
        assert not any(each.falls for each in plans)
        assert snapshot(view) == before
        if not plans:
            return []
        planned = rng.choice(plans)
    assert planned.forced or planned.ap <= actor.ap_left
    apply(play, planned)
    return [step.action for step in planned.steps]


def snapshot(battle):
    return msgspec.to_builtins(battle, enc_hook=lambda board: board.digest)


def check_highlights(view, unit):
    """Tries every highlighted cell, and all within a jump of one."""
    overlay = range_overlay(view, unit)
    shown = {*overlay.walk, *overlay.run, *overlay.step}
    around = {near for cell in (unit.at, *shown) for near in view.board.grid.within(cell, 2)}
    safe, falling, provoking = set(), set(), set()
    for cell in around:
        plans = [p for gait in get_args(Gait) if (p := legal(view, unit, [Move(gait, cell)]))]
        if plans:
            (falling if all(each.falls for each in plans) else safe).add(cell)
        if plans and all(each.provoked for each in plans):
            provoking.add(cell)
    assert shown == safe
    assert set(overlay.falls) == falling
    assert provoking - falling <= set(overlay.provoking)


def check_state(battle):
    for unit in battle.units:
        assert unit.ap_left >= 0
        assert 0 <= unit.hp <= max(1, unit.stat("max_hp"))
        assert all(cell in battle.board for cell in cells_of(battle, unit))
        if unit.riding is not None:
            mount = battle.by_id[unit.riding]
            assert (unit.at, unit.altitude, unit.hidden) == (mount.at, mount.altitude, mount.hidden)
            assert not unit.down and not mount.down
        assert not (unit.down and unit.altitude)
    afoot = [unit for unit in battle.units if unit.riding is None]
    for a, b in combinations(afoot, 2):
        assert set(cells_of(battle, a)).isdisjoint(cells_of(battle, b)) or may_overlap(a, b)
    assert sorted(battle.order) == sorted(battle.by_id)
    assert len(set(battle.queue)) == len(battle.queue)
    if any(order.takes_turns(battle, unit) and not unit.hidden for unit in battle.units):
        assert any(not battle.by_id[turn.unit].hidden for turn in battle.turns)


def may_overlap(a, b):
    """At different heights, or a unit in the cell of a mount of its own side."""
    return a.altitude != b.altitude or (bool(a.seats) != bool(b.seats) and a.team == b.team)


@pytest.mark.parametrize("arena", ARENAS)
def test_random_battles_keep_the_rules(arena):
    done = [action for seed in range(3) for action in fight_at_random(arena, seed, 160, 80)]
    assert len(set(map(type, done))) >= 8
