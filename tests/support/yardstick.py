"""A far deeper search than the tactician's, to measure it by.

Each of several candidate turns is played out to the end of the battle, with dice of its own and
with every unit's true trait. Without dice that is exact, and it can only improve on the tactician.
With dice it needs many playouts to tell close turns apart.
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


def yardstick(playouts):
    """Plays a turn as `play_turn` does, and searches those of tacticians."""

    def player(play, unit, playbook):
        best = OWN_CHOICE
        if play[unit].trait == "tactician":
            best = _best(play.battle, unit, playbook, playouts)
        _take(play, unit, best, playbook)

    return player


def _best(battle, unit, playbook, playouts):
    def outlook(turn):
        return sum(_playout(battle, unit, turn, playbook, run) for run in range(playouts))

    own = outlook(OWN_CHOICE)
    if own >= playouts:
        return OWN_CHOICE
    others = [(outlook(turn), turn) for turn in _candidates(battle, battle.by_id[unit], playbook)]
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


def _playout(battle, unit, turn, playbook, run):
    """Every candidate meets the same dice, which are not the battle's."""
    play = Play(battle, Dice(f"yardstick {battle.round} {unit} {run}"))
    team = play[unit].team
    _take(play, unit, turn, playbook)
    while len(sides(play.battle)) > 1 and play.battle.round < battle.round + _ROUNDS:
        play_turn(play, play.battle.current.id, playbook)
    lead = sum(u.hp if u.team == team else -u.hp for u in play.battle.standing)
    return (sides(play.battle) == [(team,)]) + _MARGIN * lead
