"""A far deeper search than the tactician's, to measure it by where no die is rolled.

Each of several candidate turns is played out to the end of the battle with every unit's true trait.
That is exact, so it can only improve on the tactician.
"""

from engine.ai import habits, tactician
from engine.ai.attacking import actions_of
from engine.ai.deciding import decide, has_more
from engine.ai.mind import Mind
from engine.ai.playing import pass_turn, play_turn, sides
from engine.applying import apply
from engine.dice.rolling import Dice
from engine.guidance import legal
from engine.play import Play
from engine.views import mover_view

OWN_CHOICE = None
_SEARCHED = 3
"""How many of the tactician's runners-up are tried."""
_ROUNDS = 30
_MARGIN = 0.001
"""What a hit point in hand is worth, against 1 for a win."""


def exact_yardstick(play, unit, playbook):
    """Plays a turn as `play_turn` does, and searches those of tacticians."""
    best = _best(play.battle, unit, playbook) if play[unit].trait == "tactician" else OWN_CHOICE
    _take(play, unit, best, playbook)


def _best(battle, unit, playbook):
    own = _playout(battle, unit, OWN_CHOICE, playbook)
    if own >= 1:
        return OWN_CHOICE
    turns = _candidates(battle, battle.by_id[unit], playbook)
    others = [(_playout(battle, unit, turn, playbook), turn) for turn in turns]
    return max([(own, OWN_CHOICE), *others], key=lambda pair: pair[0])[1]


def _candidates(battle, unit, playbook):
    """The tactician's runners-up, what the baselines would do, and standing still."""
    view = mover_view(battle, unit)
    mind = Mind(view, view.by_id[unit.id], playbook)
    ranked = sorted(tactician.options(mind), key=lambda option: -option.score)
    searched = [actions_of(habits.finished(mind, option.intent)) for option in ranked]
    minds = [unit.changed(trait=trait) for trait in ("tactician", "focus", "charge", "skirmish")]
    own, *simple = (decide(battle.with_units(each), each, playbook).actions for each in minds)
    runners_up = [turn for turn in dict.fromkeys(searched) if turn != own][:_SEARCHED]
    return [turn for turn in dict.fromkeys([*runners_up, *simple, ()]) if turn != own]


def _take(play, unit, turn, playbook):
    if turn is OWN_CHOICE:
        return play_turn(play, unit, playbook)
    planned = legal(mover_view(play.battle, play[unit]), play[unit], turn)
    apply(play, planned)
    if planned.steps and planned.steps[-1].ends_turn:
        return None
    if planned.strikes and has_more(play.battle, play[unit]):
        return play_turn(play, unit, playbook)
    return pass_turn(play, unit)


def _playout(battle, unit, turn, playbook):
    play = Play(battle, Dice(0))
    team = play[unit].team
    _take(play, unit, turn, playbook)
    while len(sides(play.battle)) > 1 and play.battle.round < battle.round + _ROUNDS:
        play_turn(play, play.battle.current.id, playbook)
    lead = sum(u.hp if u.team == team else -u.hp for u in play.battle.standing)
    return (sides(play.battle) == [(team,)]) + _MARGIN * lead
