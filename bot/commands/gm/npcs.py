"""NPCs that play themselves."""

from msgspec.structs import replace

from bot.access import stamps
from bot.access.audience import is_secret_stamp
from bot.budget import Overtime, keeping
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.traits import playbook
from bot.language.keywords import keyword
from bot.model.call import Call, Outcome
from bot.present import controls
from bot.present.actions import worded_plan
from bot.present.arithmetic import strike_heading, strike_prospect
from bot.present.overlays import plan_overlay
from bot.present.posts import lines_of, post_for, refused, scene_of, shown
from bot.referee.change import FOLLOW_UPS, Stage
from bot.referee.declaring import check_running
from bot.referee.sides import players_team
from bot.scene import Overlay
from bot.words import Words
from engine import limits
from engine.ai.deciding import Decision, decide
from engine.ai.playing import next_to_act, play_turn
from engine.battle import Battle
from engine.planning import check_no_defence, check_started
from engine.refusal import Refusal
from engine.unit import Unit, UnitId
from engine.views import gm_view, public_view

_CLOSING_SHARE = 0.4
"""Of a command's time, what a run of turns leaves for showing the next unit's range."""
_SWITCH = Param("npc_switch", required=False, complete=completion.worded("npc.on", "npc.off"))


@command("suggest", "gm")
async def suggest(call: Call) -> Outcome:
    battle, words = call.battle, call.words
    try:
        _check_waiting_for_nobody(battle)
        unit = next_to_act(battle, hidden=True) or _visible_npc(call)
    except Refusal as refusal:
        return refused(call, refusal, privately=True)
    decision = decide(battle, unit, playbook())
    planned, view = decision.plan, gm_view(battle)
    lines = [_echo(decision, words), _reason(decision, words)]
    for strike in (*planned.provoked, *planned.strikes) if planned else ():
        lines += [strike_heading(strike, view, view.by_id, words)]
        lines += [strike_prospect(strike, view, words)]
    overlay = plan_overlay(planned) if planned else Overlay(focus=unit.id)
    return shown(
        post_for(
            call.session,
            lines_of(*lines),
            to=call.user,
            scene=scene_of(call.session, view, overlay),
            offers=[controls.button(words("npc.carry_out"), "auto", primary=True)],
            secret=unit.hidden,
        )
    )


@command("auto", "gm", _SWITCH)
async def auto(call: Call) -> Outcome:
    if call.args:
        return await _switch(call)
    stamps.check_turn(call)
    stamps.check_moment(call)
    check_running(call)
    _check_waiting_for_nobody(call.battle)
    stage, hidden = Stage.of(call), next_to_act(call.battle, hidden=True)
    if hidden and is_secret_stamp(call.message.stamp):
        await _play(stage, hidden)
        return await stage.close()
    # The channel gets the same answer whether or not a hidden NPC's turn is open too.
    try:
        unit = _visible_npc(call)
    except Refusal as refusal:
        if hidden is None:
            raise
        await _play_hidden(stage, set())
        return _as_if_refused(call, await stage.close(), refusal)
    await _play_hidden(stage, set())
    if stage.play.battle.defence is None and stage.play.battle.turn_of(unit.id):
        await _play(stage, stage.play[unit.id])
    return await stage.close()


def _as_if_refused(call: Call, outcome: Outcome, refusal: Refusal) -> Outcome:
    """Silence after a typed `auto` would tell the channel that someone unseen has acted."""
    posts = outcome.reply.posts
    if call.message.addressed or any(post.to is None for post in posts):
        return outcome
    return outcome.replying(posts=(*refused(call, refusal).reply.posts, *posts))


async def _switch(call: Call) -> Outcome:
    word = keyword(call.args, "npc_on", "npc_off")
    if word is None:
        text = call.args[: limits.NAME_LENGTH]
        raise Refusal("not_understood", "npc.on_or_off", text=text, prefix=call.prefix)
    stage = Stage.of(call)
    _set_auto(stage, on=word == "npc_on")
    return await stage.close()


def _set_auto(stage: Stage, *, on: bool) -> None:
    stage.session = stage.session.changed(settings=replace(stage.session.settings, auto=on))
    stage.tell(stage.words("npc.auto_on" if on else "npc.auto_off", prefix=stage.call.prefix))


def take_the_players_side(stage: Stage) -> None:
    """The sender plays every free unit of it, and the NPCs play themselves."""
    view, user = public_view(stage.play.battle), stage.call.user
    side = [unit for unit in view.units if unit.team == players_team(view)]
    own = [unit for unit in side if unit.player in (None, user)]
    if not own:
        raise Refusal("not_now", "npc.no_side")
    for unit in own:
        stage.play.update(unit.id, player=user)
    stage.tell(stage.words("npc.yours", units=own))
    _set_auto(stage, on=True)


async def _play_on(stage: Stage) -> None:
    """If time runs out, the command and the whole turns after it stand."""
    session = stage.session
    if not session.settings.auto or session.paused or session.finished:
        return
    try:
        with keeping(_CLOSING_SHARE):
            await _play_until_needed(stage)
    except Overtime:
        waiting = next_to_act(stage.play.battle)
        only_hidden = waiting is None or waiting.player is not None
        stage.tell(stage.words("npc.out_of_time", prefix=stage.call.prefix), secret=only_hidden)


async def _play_until_needed(stage: Stage) -> None:
    """Until a player must act or answer. With no player left it stops after a round."""
    played: set[UnitId] = set()
    while True:
        await _play_hidden(stage, played)
        battle = stage.play.battle
        unit = next_to_act(battle)
        if unit is None or unit.player or battle.defence or controls.decided(public_view(battle)):
            return
        if unit.id in played:
            stage.tell(stage.words("npc.round_played", prefix=stage.call.prefix))
            return
        played.add(unit.id)
        await _play(stage, unit)


FOLLOW_UPS.append(_play_on)


async def _play_hidden(stage: Stage, played: set[UnitId]) -> None:
    while stage.play.battle.defence is None:
        unit = next_to_act(stage.play.battle, hidden=True)
        if unit is None or unit.id in played:
            return
        played.add(unit.id)
        await _play(stage, unit)


async def _play(stage: Stage, unit: Unit) -> None:
    def announce(decision: Decision) -> None:
        turn = stage.play.battle.turn_of(unit.id)
        if decision.plan or not (turn and turn.deeds):
            stage.tell(_echo(decision, stage.words), decision.unit)

    resumed = stage.session.settings.auto
    rewind = stage.bookmark()
    try:
        play_turn(stage.play, unit.id, playbook(), announce, resumed=resumed)
    except Overtime:
        rewind()
        raise


def _check_waiting_for_nobody(battle: Battle) -> None:
    check_started(battle)
    check_no_defence(battle)


def _visible_npc(call: Call) -> Unit:
    unit = next_to_act(call.battle)
    if unit is None:
        raise Refusal("not_now", "nobody_to_act")
    if unit.player is not None:
        raise Refusal("not_now", "npc.players_turn", unit=unit)
    return unit


def _echo(decision: Decision, words: Words) -> str:
    if decision.plan is None:
        return words("npc.stays", unit=decision.unit)
    return words("action.echo", unit=decision.unit, actions=worded_plan(decision.plan, words))


def _reason(decision: Decision, words: Words) -> str:
    trait, rule = words(f"npc.trait.{decision.trait}"), words(f"npc.rule.{decision.rule}")
    key = "npc.reason" if decision.goal is None else "npc.reason_with_goal"
    return words(key, trait=trait, rule=rule, goal=decision.goal)
