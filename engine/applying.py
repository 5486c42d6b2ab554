"""Carrying out a plan on the true battle, with dice."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.actions import Action
from engine.acts.draft import Step
from engine.battle import Defence
from engine.combat.harm import put_party
from engine.events import CutShort, EffectBegan, Fell, Moved, Revealed
from engine.planning import Plan, pay, plan
from engine.play import Play
from engine.refusal import Refusal
from engine.sighting import look
from engine.space import body_of, has_room
from engine.strike import Strike
from engine.systems.registry import settle, system_of
from engine.turns.order import select
from engine.unit import UnitId
from engine.views import mover_view


class _Rest(NamedTuple):
    """What is left of a declaration, and the terms on which it was made."""

    actions: tuple[Action, ...]
    forced: bool
    dared: tuple[UnitId, ...]


def apply(play: Play, planned: Plan) -> None:
    """May stop early: at a hit that awaits a defence, a hidden unit, or the actor going down."""
    unit, steps = planned.unit, planned.steps
    if play.battle.defence:  # One that the actor's view does not show.
        raise Refusal("not_now", "nobody_to_act")
    if steps and play.battle.turns and not play[unit].hidden and not steps[0].ends_turn:
        _bring_forward(play, unit)
    dared = tuple(strike.attacker for strike in planned.provoked)
    for place, step in enumerate(steps, start=1):
        rest = _Rest(tuple(later.action for later in steps[place:]), planned.forced, dared)
        mark = len(play.events)
        _perform(play, unit, step, rest)
        happened = set(map(type, play.events[mark:]))
        if play.battle.defence or CutShort in happened:
            return
        if play.battle.exploring and rest.actions and Revealed in happened:
            play.emit(CutShort(unit))
            return
        # Dice and discoveries may have changed what the remaining actions cost or risk.
        rolled = step.strikes or step.provoked or step.deed == "heal" or step.uncertain
        if rolled or Revealed in happened or EffectBegan in happened or Fell in happened:
            _go_on(play, unit, rest)
            return


def answer(play: Play, *, defends: bool) -> None:
    """The awaited target defends or takes the hit, and the attacker's declaration goes on."""
    waiting = play.battle.defence
    if waiting is None:
        raise Refusal("not_now", "nothing_to_defend")
    play.change(defence=None)
    if not play[waiting.strike.target].down:
        system_of(play.battle.rules).attacks.defend(play, waiting.strike, rolls=defends)
    rest = _Rest(waiting.actions, waiting.forced, waiting.dared)
    _strike_all(play, waiting.strikes, rest)
    if play.battle.defence is None:
        _go_on(play, waiting.strike.attacker, rest)


def _bring_forward(play: Play, unit: UnitId) -> None:
    """In a team's phase, whoever acts becomes the current unit. Secret turns keep their place."""
    first = next(turn.unit for turn in play.battle.turns if not play[turn.unit].hidden)
    if first != unit:
        select(play, unit)


def _perform(play: Play, unit: UnitId, step: Step, rest: _Rest) -> None:
    pay(play, unit, step)
    if _survives_free_attacks(play, unit, step):
        step.change(play)
        if not (step.strikes or step.unseen):
            look(play, unit)
        step.sequel(play)
        settle(play)
        strikes = step.unseen(play.battle) if step.unseen else step.strikes
        _strike_all(play, system_of(play.battle.rules).attacks.volley(play, strikes), rest)
    else:
        play.emit(CutShort(unit))


def _survives_free_attacks(play: Play, mover: UnitId, step: Step) -> bool:
    places = dict(step.route.provoked) if step.route else {}
    for strike in step.provoked:
        if play.battle.options.opportunity_attacks:
            play.change(reacted=(*play.battle.reacted, strike.attacker))
        body = body_of(play.battle, play[mover])
        system_of(play.battle.rules).attacks.resolve(play, strike)
        settle(play)
        if play[mover].down:
            if step.route and body.id == mover:
                _fall_on_the_way(play, mover, step, places[strike.attacker])
            return False
    return True


def _fall_on_the_way(play: Play, mover: UnitId, step: Step, place: int) -> None:
    """An opportunity attack can come in mid-walk, and leaves the mover where it had got to."""
    assert step.route is not None
    path = step.route.path[: place + 1]
    while len(path) > 1 and not has_room(play.battle, play[mover], path[-1]):
        path = path[:-1]
    if len(path) > 1:
        put_party(play, play[mover], path[-1])
        play.emit(Moved(mover, "walk", path, 0))


def _strike_all(play: Play, strikes: Sequence[Strike], rest: _Rest) -> None:
    """An area has already been loosed, so it goes on though it has downed its own caster."""
    attacks = system_of(play.battle.rules).attacks
    for place, strike in enumerate(strikes):
        target = play.battle.by_id.get(strike.target)
        if target is None or not attacks.can_be_struck(target):
            continue
        if play[strike.attacker].down and not strike.weapon.area:
            continue
        roll = attacks.resolve(play, strike)
        settle(play)
        if roll is not None:
            later = tuple(strikes[place + 1 :])
            play.change(defence=Defence(strike=strike, roll=roll, strikes=later, **rest._asdict()))
            return


def _go_on(play: Play, unit: UnitId, rest: _Rest) -> None:
    """Drops what is no longer legal, or would now draw a blow that nobody was asked about."""
    if not rest.actions:
        return
    try:
        planned = plan(mover_view(play.battle, play[unit]), unit, rest.actions, forced=rest.forced)
    except Refusal:
        planned = None
    if planned and all(strike.attacker in rest.dared for strike in planned.provoked):
        apply(play, planned)
    else:
        play.emit(CutShort(unit))
