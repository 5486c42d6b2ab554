"""The GM's commands for NPCs."""

from bot.access import stamps
from bot.access.secrecy import is_secret_stamp
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.traits import playbook
from bot.language.keywords import keyword
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, refused, said
from bot.referee.change import Stage
from bot.referee.declaring import check_running
from bot.referee.npcs import echo, play_hidden, play_npc, set_auto
from bot.scene import Overlay
from engine import limits
from engine.ai.deciding import Decision, decide
from engine.ai.playing import next_to_act
from engine.battle import Battle
from engine.planning import check_no_defence, check_started
from engine.refusal import Refusal
from engine.unit import Unit
from engine.verdict import decided
from engine.views import public_view

_SWITCH = Param("npc_switch", required=False, complete=completion.worded("npc.on", "npc.off"))


@command("suggest", "gm")
async def suggest(call: Call) -> Outcome:
    battle = call.battle
    try:
        _check_waiting_for_nobody(battle)
        unit = next_to_act(battle, hidden=True) or _visible_npc(call)
    except Refusal as refusal:
        return refused(refusal, to="sender")
    decision = decide(battle, unit, playbook())
    planned = decision.plan
    shown = shows.Suggestion(planned) if planned else shows.Picture(Overlay(focus=unit.id))
    offer = shows.Offer("npc.carry_out", "auto", primary=True)
    return said(echo(decision), _reason(decision), shown, offer, about=(unit,), to="sender")


def _reason(decision: Decision) -> Note:
    trait, rule = Note(f"npc.trait.{decision.trait}"), Note(f"npc.rule.{decision.rule}")
    key = "npc.reason" if decision.goal is None else "npc.reason_with_goal"
    return Note(key, trait=trait, rule=rule, goal=decision.goal)


@command("auto", "gm", _SWITCH)
async def auto(call: Call) -> Outcome:
    if call.args:
        return _switch(call)
    stamps.check_turn(call)
    stamps.check_moment(call)
    check_running(call)
    _check_waiting_for_nobody(call.battle)
    stage, hidden = Stage.of(call), next_to_act(call.battle, hidden=True)
    if hidden and is_secret_stamp(call.message.stamp):
        play_npc(stage, hidden)
        return stage.close()
    # The channel gets the same answer whether or not a hidden NPC's turn is open too.
    try:
        unit = _visible_npc(call)
    except Refusal as refusal:
        if hidden is None:
            raise
        play_hidden(stage, set())
        # Silence after a typed `auto` would tell the channel that someone unseen has acted.
        return stage.close().but(if_silent="" if call.message.addressed else refusal)
    play_hidden(stage, set())
    if stage.play.battle.defence is None and stage.play.battle.turn_of(unit.id):
        play_npc(stage, stage.play[unit.id])
    return stage.close()


def _switch(call: Call) -> Outcome:
    word = keyword(call.args, "npc_on", "npc_off")
    if word is None:
        text = call.args[: limits.NAME_LENGTH]
        raise Refusal("not_understood", "npc.on_or_off", text=text, prefix=call.prefix)
    stage = Stage.of(call)
    set_auto(stage, on=word == "npc_on")
    return stage.close()


def _check_waiting_for_nobody(battle: Battle) -> None:
    check_started(battle)
    if battle.exploring:
        raise Refusal("not_now", "no_turns")
    check_no_defence(battle)


def _visible_npc(call: Call) -> Unit:
    if decided(public_view(call.battle)):  # What the channel knows, so that this gives nobody away.
        raise Refusal("not_now", "npc.decided")
    unit = next_to_act(call.battle)
    if unit is None:
        raise Refusal("not_now", "nobody_to_act")
    if unit.player is not None:
        raise Refusal("not_now", "npc.players_turn", unit=unit)
    return unit
