"""NPCs playing their own turns."""

from msgspec.structs import replace

from bot.budget import Overtime, keeping
from bot.formats.traits import playbook
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.sides import players_team
from engine.ai.deciding import Decision
from engine.ai.playing import next_to_act, pass_turn, play_turn
from engine.refusal import Refusal
from engine.sighting import dormant
from engine.unit import Unit, UnitId
from engine.verdict import fought_out
from engine.views import public_events, public_view

_CLOSING_SHARE = 0.4
"""Of a command's time, what a run of turns leaves for showing the next unit's range."""


def play_on(call: Call, outcome: Outcome) -> Outcome:
    """Adds to a change the turns that follow by themselves. Out of time, the whole ones stand."""
    change, session = outcome.change, outcome.session
    if change is None or change.rewinds or session is None:
        return outcome
    if not session.settings.auto or session.paused or session.finished:
        return outcome
    stage = Stage(call, session, change)
    try:
        with keeping(_CLOSING_SHARE):
            _play_until_needed(stage)
    except Overtime:
        waiting = next_to_act(stage.play.battle)
        only_hidden = waiting is None or waiting.player is not None
        stage.tell(Note("npc.out_of_time", prefix=call.prefix), secret=only_hidden)
    stage.undoable &= not public_events(stage.play.events[len(change.events) :])
    played = stage.close()
    return outcome.but(change=played.change, session=played.session)


def _play_until_needed(stage: Stage) -> None:
    """Until a player must act or answer. With no player left it stops after a round."""
    played: set[UnitId] = set()
    while not stage.play.battle.won:
        play_hidden(stage, played)
        battle = stage.play.battle
        unit = next_to_act(battle)
        if unit is None or unit.player or battle.defence or fought_out(public_view(battle)):
            return
        if unit.id in played:
            stage.tell(Note("npc.round_played", prefix=stage.call.prefix))
            return
        play_npc(stage, unit)
        if all(turn.unit != unit.id for turn in stage.play.battle.delayed):
            played.add(unit.id)


def play_hidden(stage: Stage, played: set[UnitId]) -> None:
    while stage.play.battle.defence is None:
        unit = next_to_act(stage.play.battle, hidden=True)
        if unit is None or unit.id in played:
            return
        played.add(unit.id)
        if dormant(stage.play.battle, unit):
            pass_turn(stage.play, unit.id)
        else:
            play_npc(stage, unit)


def play_npc(stage: Stage, unit: Unit) -> None:
    def announce(decision: Decision) -> None:
        turn = stage.play.battle.turn_of(unit.id)
        if decision.plan or not (turn and turn.deeds):
            secret = decision.plan is not None and stage.under_fog(decision.plan)
            stage.tell(echo(decision), decision.unit, secret=secret)

    resumed = stage.session.settings.auto
    rewind = stage.bookmark()
    try:
        play_turn(stage.play, unit.id, playbook(), announce, resumed=resumed)
    except Overtime:
        rewind()
        raise


def take_the_players_side(stage: Stage) -> None:
    """The sender plays every free unit of it, and the NPCs play themselves."""
    view, user = public_view(stage.play.battle), stage.call.user
    side = [unit for unit in view.units if unit.team == players_team(view)]
    own = [unit for unit in side if unit.player in (None, user)]
    if not own:
        raise Refusal("not_now", "npc.no_side")
    for unit in own:
        stage.play.update(unit.id, player=user)
    stage.tell(Note("npc.yours", units=own))
    set_auto(stage, on=True)


def set_auto(stage: Stage, *, on: bool) -> None:
    stage.session = stage.session.changed(settings=replace(stage.session.settings, auto=on))
    stage.tell(Note("npc.auto_on" if on else "npc.auto_off", prefix=stage.call.prefix))


def echo(decision: Decision) -> Note:
    if decision.plan is None:
        return Note("npc.stays", unit=decision.unit)
    return Note("action.echo", unit=decision.unit, actions=shows.Echo(decision.plan))
