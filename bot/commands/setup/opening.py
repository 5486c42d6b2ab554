"""Opening, starting and finishing a battle."""

import re
import secrets

from bot.access.authority import check_gm, display_names, gm_only
from bot.access.secrecy import channel_view, secrets_among
from bot.commands import completion
from bot.commands.registry import Param, command, find_command
from bot.formats import catalog, shipped
from bot.formats.vocabulary import find
from bot.language.accounting import shortened
from bot.language.keywords import take_keywords
from bot.language.quoting import is_quoted, words_of
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.model.session import Session, Settings
from bot.referee import history, party
from bot.referee.change import Stage
from bot.referee.npcs import take_the_players_side
from bot.referee.setup_line import read_setup, read_title
from bot.referee.shelves import offering_shelf
from engine.battle import Battle
from engine.board.grid import GRIDS
from engine.corrections import contested
from engine.dice.sums import parse_sum
from engine.events import InitiativeRolled
from engine.fog import is_foggy
from engine.refusal import Refusal
from engine.systems.protocol.sides import overruled
from engine.systems.registry import system_of
from engine.turns import exploring, initiative, order

_CHAINED = re.compile("[,;、；，→]")
_EXPERIENCE = "3D6"
_EXPERIENCE_NEEDS = 5
"""Participants."""

_RULESETS = completion.offering(lambda call: shipped.ruleset_names())
_ARENAS = completion.offering(lambda call: catalog.arena_names())
_DEMOS = completion.offering(lambda call: catalog.scenario_names())
KEEP = Param("party", required=False, complete=completion.worded("keyword.shown.carry_on"))


def open_battle(call: Call, battle: Battle, *, lobby: bool = True, alone: bool = False) -> Stage:
    """Its opener is the GM. Until a battle starts, its GM can replace it, and undo that.

    One who plays `alone` is not shown what lies in wait.
    """
    session = call.open_session
    if session is None:
        settings = Settings(lang=call.words.lang)
        session = Session(
            id=secrets.randbits(62),
            gms=(call.user,),
            battle=battle,
            settings=settings,
            channel=call.message.channel,
            server=call.message.server,
        )
    elif not session.gms:
        raise gm_only(session)
    elif not call.is_gm:
        raise Refusal("not_allowed", "battle_open", gms=display_names(session, session.gms))
    elif session.battle.in_play and system_of(session.battle.rules).profile.fights:
        raise Refusal("not_now", "battle_running", prefix=call.prefix)
    stage, view = Stage.of(call, session), channel_view(battle)
    stage.play.battle = battle
    stage.session = stage.session.changed(requests=())
    gms = display_names(stage.session, session.gms)
    title = battle.title or Note("open.untitled")
    stage.tell(Note("open.opened", title=title, ruleset=battle.rules.name, gms=gms))
    if session.requests:
        stage.tell(Note("request.dropped", units=[r.unit for r in session.requests]))
    if lost := party.replaced(call, view):
        stage.tell(Note("party.replaced", units=lost, prefix=call.prefix))
    if lobby and not alone:
        stage.tell(shows.Order())
        stage.tell(Note(_next_step(view), prefix=call.prefix))
    if not alone and (hidden := secrets_among(battle, battle.units)):
        stage.tell(Note("open.hidden", units=hidden), secret=True)
    return stage


def _next_step(view: Battle) -> str:
    if not view.units:
        return "open.empty"
    if view.exploring:
        return "explore.begun"
    return "explore.ready" if _is_a_dungeon(view) else "open.ready"


def _is_a_dungeon(view: Battle) -> bool:
    """There is fog, and no enemy in sight."""
    return is_foggy(view) and not contested(view) and not view.suspended


@command(
    "new",
    "anyone",
    Param("ruleset", required=False, complete=offering_shelf("ruleset", _RULESETS)),
    Param("arena", required=False, complete=_ARENAS),
    Param("grid", required=False, complete=completion.offering(lambda call: GRIDS)),
    Param("title", required=False, quoted=True),
    KEEP,
)
async def new(call: Call) -> Outcome:
    _check_one_command(call.args)
    keeps, text = party.without_keep(call.args)
    if not keeps:
        return open_battle(call, await read_setup(call, text)).close()
    last = await party.last_battle(call)
    stage = open_battle(call, await read_setup(call, text, last.battle.rules), lobby=False)
    party.keep_settings(stage, last)
    party.carry_on(stage, last)
    stage.tell(Note("open.ready", prefix=call.prefix))
    return stage.close()


def _check_one_command(text: str) -> None:
    """In `new 10x10; spawn orc`, the second half is not meant for a title."""
    plain = " ".join(word for word in words_of(text) if not is_quoted(word))
    for piece in map(str.strip, _CHAINED.split(plain)[1:]):
        if find_command(piece)[0] and not piece[0].isupper():
            cause = Refusal("not_understood", "one_command_a_line", text=shortened(piece))
            raise Refusal("not_understood", "not_a_title", cause=cause)


@command("title", "gm", Param("title"))
async def retitle(call: Call) -> Outcome:
    if not call.args:
        raise Refusal("not_understood", "title_how", prefix=call.prefix)
    stage, title = Stage.of(call), read_title(call.args)
    stage.play.change(title=title)
    stage.tell(Note("title.changed", title=title))
    return stage.close()


@command("demo", "anyone", Param("name", required=False, complete=_DEMOS))
async def demo(call: Call) -> Outcome:
    alone, name = take_keywords(call.args, "solo")
    name = "demo" if find(name, [shipped.DEFAULT_RULESET]) else name or "demo"
    stage = open_battle(call, catalog.shipped_scenario(name, call.words.lang), alone=bool(alone))
    return _play_alone(stage, leading=True) if alone else stage.close()


@command("solo", "anyone")
async def solo(call: Call) -> Outcome:
    """With no battle open, it opens the demo."""
    if call.open_session is None:
        battle = catalog.shipped_scenario("demo", call.words.lang)
        return _play_alone(open_battle(call, battle, alone=True), leading=True)
    check_gm(call)
    return _play_alone(Stage.of(call))


def _play_alone(stage: Stage, *, leading: bool = False) -> Outcome:
    take_the_players_side(stage)
    view = channel_view(stage.play.battle)
    if not view.in_play and _is_a_dungeon(view):
        exploring.explore(stage.play)
        stage.tell(Note("explore.begun", prefix=stage.call.prefix))
    if stage.play.battle.in_play:
        return stage.close()
    if leading:
        _take_the_lead(stage)
    return _start(stage)


def _take_the_lead(stage: Stage) -> None:
    """A newcomer's first choice should be a move of their own, and not how to take a blow."""
    play = stage.play
    initiative.roll(play)
    ranked = [play[unit] for unit in initiative.ranked(play.battle)]
    hero, best = next(unit for unit in ranked if unit.player), ranked[0]
    if hero is not best and best.initiative is not None:
        play.update(hero.id, initiative=best.initiative + 1)
        stage.pass_over(InitiativeRolled)
        stage.tell(Note("npc.head_start", unit=hero))


@command("start", "gm")
async def start(call: Call) -> Outcome:
    return _start(Stage.of(call))


def _start(stage: Stage) -> Outcome:
    resumes = stage.play.battle.suspended
    merged = overruled(stage.play.battle)
    order.start(stage.play)
    stage.pass_over(InitiativeRolled)
    for unit, leader in merged:
        shared = stage.play[leader.id].initiative
        note = Note("open.side_initiative", unit=unit, own=unit.initiative, shared=shared)
        stage.tell(note, secret=bool(secrets_among(stage.play.battle, [unit])))
    rolled = any(unit.initiative is not None for unit in channel_view(stage.play.battle).units)
    with_bonus = system_of(stage.play.battle.rules).profile.has_abilities
    opening = Note(
        ("throw.started" if with_bonus else "open.started") if rolled else "open.started_by_team"
    )
    stage.tell(Note("encounter.resumed", round=resumes.round) if resumes else opening)
    stage.tell_order()
    stage.tell(shows.Goals())
    return stage.close()


@command("finish", "gm")
async def finish(call: Call) -> Outcome:
    session, view = call.session, channel_view(call.battle)
    rounds, keeps_hp = view.past_rounds + view.round, system_of(view.rules).profile.keeps_hp
    lines: list[Part] = [
        Note("finish.heading", title=view.title or Note("open.untitled"), rounds=rounds)
    ]
    lines.append(shows.Winners())
    for unit in view.units if keeps_hp else ():
        facts = {"hp": shows.Hp(unit.id), "dealt": session.dealt.get(unit.id, 0)}
        lines.append(Note("finish.down" if unit.down else "finish.standing", unit=unit, **facts))
    participants = [unit for unit in view.units if "mount" not in unit.tags]
    if rounds and view.options.experience and len(participants) >= _EXPERIENCE_NEEDS:
        rolled = parse_sum(_EXPERIENCE).roll(call.dice)
        lines.append(Note("finish.experience", dice=rolled.shown, total=rolled.value))
    outcome = said(*lines, logged=True).telling(Note("finish.after", prefix=call.prefix))
    if view.in_play:
        # By its number, since the button outlasts the battle.
        page = f"replay html {await history.number_of(call.archive, session)}"
        outcome = outcome.telling(shows.Shortcut(page, key="replay.button"))
    if any(unit.player for unit in view.units):
        outcome = outcome.telling(Note("party.next", prefix=call.prefix))
    if await party.has_saved_characters(call, view):
        outcome = outcome.telling(shows.Shortcut("char update", key="party.take_up"))
    closed = session.changed(finished=True, question=None, secret_question=None).scheduled()
    return outcome.but(session=closed)
