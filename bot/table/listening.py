"""Text with no prefix: anyone's dice and counters, and the words of whoever is awaited."""

import re
from dataclasses import replace as changed

from bot.access.authority import defender, own_turn, question_for
from bot.access.secrecy import channel_view, is_secret
from bot.access.stamps import check_turn
from bot.commands.play import counting
from bot.commands.play.rolling import is_dice, roll_text
from bot.commands.registry import COMMANDS
from bot.commands.sharing import is_short_roll, shares_channel
from bot.language.changes import is_change
from bot.language.explorers import could_be_an_order
from bot.language.phases import ends_the_phase
from bot.language.reader import read, read_answer
from bot.language.reading import Chatter, Reading
from bot.language.rolls import read_roll
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import SILENCE, Outcome
from bot.model.session import Session
from bot.referee.declaring import act_on, spoken_for
from bot.referee.dice_systems import OFF, setting_in
from bot.referee.explorers import explorer, is_worth_a_reply, move_party, party_bound_for
from engine.dice.games.registry import SYSTEMS
from engine.dice.lexer import spelt_plainly
from engine.dice.spacing import split_comment
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import actor_view

_SPEECH_MARKS = frozenset('「『"“')
_PERCENTILE = re.compile(r"1?D100(?:[<>=].+)?")


def is_bare_dice(text: str, session: Session | None, setting: str) -> bool:
    return (
        setting != OFF
        and not shares_channel(session)
        and is_dice(text, session, SYSTEMS.get(setting))
    )


def is_bare_change(text: str, session: Session | None) -> bool:
    """Only the counters that the channel may know of make a mistyped change more than talk."""
    if session is None or shares_channel(session) or text.lstrip()[:1] not in (":", "："):
        return False
    units = (unit for unit in channel_view(session.battle).units if not unit.veiled)
    return is_change(text, {name for unit in units for name in unit.counters})


async def roll_bare(call: Call, text: str) -> Outcome:
    """A defender's own 1D100 is their defence roll, whatever they compare it with."""
    session = call.open_session
    percentile = _PERCENTILE.fullmatch(spelt_plainly(split_comment(text)[0]))
    if percentile and session and not session.paused and defender(session) == call.user:
        return await COMMANDS["defend"].handler(changed(call, line="", args=""))
    return await roll_text(call, text)


def is_listened_to(session: Session, user: UserId) -> bool:
    if not session.settings.listen or session.paused:
        return False
    if session.battle.defence:
        return defender(session) == user
    return question_for(session, user) is not None or own_turn(session, user) is not None


async def overhear(call: Call) -> Outcome:
    session, text = call.open_session, call.message.text
    setting = setting_in(call.server, call.message.channel)
    if is_bare_dice(text, session, setting) or _is_short_defence(call, setting):
        return await roll_bare(call, text)
    if session is None or not text.strip():
        return SILENCE
    if is_bare_change(text, session):
        return counting.overheard(call, text)
    if session.settings.listen and (rolled := await roll_as_said(call, text)):
        return rolled
    if not is_listened_to(session, call.user):
        return SILENCE
    if name := _answer(session, call.user, heard := read_answer(text)):
        return await COMMANDS[name].handler(changed(call, args=str(heard)))
    actor = None if session.battle.defence else own_turn(session, call.user)
    if actor is None:
        return SILENCE
    if session.battle.exploring:
        return await _overhear_explorer(call, actor)
    return await _overhear_turn(call, actor)


async def _overhear_turn(call: Call, actor: Unit) -> Outcome:
    session, text = call.session, call.message.text
    if system_of(session.battle.rules).turns.by_team and ends_the_phase(text):
        return await COMMANDS["endphase"].handler(changed(call, args=""))
    try:
        actor = spoken_for(call, text, actor)
    except Refusal:
        return SILENCE  # It tells of a unit that cannot act now.
    reading = read(text, actor_view(session.battle, actor), actor, commanded=False)
    return await _heed(call, actor, reading)


async def roll_as_said(call: Call, text: str) -> Outcome | None:
    """A save is made on anyone's turn. The GM runs many units, and so must say whose it is."""
    session = call.session
    if session.paused or shares_channel(session) or call.is_gm:
        return None
    roll = system_of(session.battle.rules).maneuvers.offered and read_roll(text)
    if not roll:
        return None
    try:
        return await COMMANDS[roll.command].handler(changed(call, args=roll.args))
    except Refusal as refusal:
        if refusal.reason == "whose_roll":
            raise
        return None  # "I make a quick check", or the speaker has no sheet.


async def _heed(call: Call, actor: Unit, reading: Reading) -> Outcome:
    session, text = call.session, call.message.text
    if isinstance(reading, Chatter):
        spoke = not _SPEECH_MARKS.isdisjoint(text) and not is_secret(session.battle, actor)
        return SILENCE.but(session=session, speech=text) if spoke else SILENCE
    check_turn(call)
    return await act_on(call, actor, reading)


async def _overhear_explorer(call: Call, own: Unit) -> Outcome:
    """Every player is listened to at once, so it takes more to be heard."""
    text = call.message.text
    if is_short_roll(text) or not could_be_an_order(text, actor_view(call.battle, own), own):
        return await _heed(call, own, Chatter())
    if cell := party_bound_for(call, text, commanded=False):
        return move_party(call, cell)
    try:
        actor, text = explorer(call, text)
    except Refusal:
        return SILENCE  # It tells of someone else's unit.
    reading = read(text, actor_view(call.battle, actor), actor, commanded=False)
    return await _heed(call, actor, reading if is_worth_a_reply(call, reading) else Chatter())


def _is_short_defence(call: Call, setting: str) -> bool:
    """`d100` alone is a cell to anyone else."""
    session, word = call.open_session, spelt_plainly(split_comment(call.message.text)[0])
    waits = session is not None and not session.paused and defender(session) == call.user
    return waits and setting != OFF and word == "D100"


def _answer(session: Session, user: UserId, heard: str | int | None) -> str | None:
    """The command that an answer stands for, if it is one to what was asked."""
    question = question_for(session, user)
    if session.battle.defence:
        return str(heard) if heard in ("defend", "take") else None
    if question is None:
        return None
    if question.kind != "confirm" and isinstance(heard, int):
        # After an offer, a number that is none of its own is only talk.
        return "choose" if question.kind == "choose" or 0 < heard <= len(question.choices) else None
    return str(heard) if heard == "no" or (heard == "yes" and question.kind != "choose") else None
