"""From a message to the one handler that it is for."""

from dataclasses import replace as changed

import bot.commands.everything  # noqa: F401 - Importing a command registers it.
from bot.access import stamps
from bot.access.authority import check_gm, own_turn, question_for
from bot.access.secrecy import betrays, touches_secrets
from bot.commands.gm.resting import rest_first
from bot.commands.gm.timers import tick
from bot.commands.play import counting
from bot.commands.play.maneuvers import meant
from bot.commands.registry import COMMANDS, Command, after_prefix, find_command, near_commands
from bot.commands.sharing import (
    MAP_COMMANDS,
    is_short_roll,
    is_short_save,
    is_theirs,
    shares_channel,
)
from bot.language.accounting import is_filler
from bot.language.explorers import mover_in, said_of_everyone, starts_with_a_move
from bot.language.phases import ends_the_phase
from bot.language.reader import read
from bot.language.reading import Unreadable, is_whole
from bot.language.strangers import may_be_foreign
from bot.model.call import CLOCK, Call
from bot.model.messages import Message
from bot.model.outcome import SILENCE, Outcome, refused
from bot.model.session import Server, Session
from bot.referee.declaring import Heard, declare
from bot.referee.dice_systems import COMMON, OFF, setting_in
from bot.referee.explorers import is_worth_a_reply
from bot.referee.near_words import with_retries, with_spawning
from bot.table import requests
from bot.table.listening import (
    is_bare_change,
    is_bare_dice,
    is_listened_to,
    overhear,
    roll_as_said,
    roll_bare,
)
from engine.refusal import Refusal
from engine.views import public_view

_UNREAD = ("language.no_action", "language.unknown_word", "language.unused_word")
_WITHOUT_A_BATTLE = frozenset(
    {"new", "demo", "load", "help", "roll", "rules", "char", "encounters"}
)
_SUGGESTIONS = 3


def concerns(message: Message, session: Session | None, prefix: str, server: Server) -> bool:
    """Whether a message could be for the bot at all."""
    if message.addressed or after_prefix(message.text, prefix) is not None:
        return True
    if is_bare_dice(message.text, session, setting_in(server, message.channel)):
        return True
    return session is not None and (
        is_bare_change(message.text, session)
        or is_listened_to(session, message.user)
        or requests.awaits_leave_from(session, message.user)
    )


async def carry_out(call: Call) -> Outcome:
    """Parses one command, checks its sender's authority, and runs its handler."""
    call, command = parsed(call)
    answer = requests.answer_in(call, command)
    try:
        outcome = await (_answered(call, command, answer) if answer else _route(call, command))
    except Refusal as refusal:
        return turned_down(call, refusal)
    return requests.noting_questions(call, command, outcome) if answer is None else outcome


async def _answered(call: Call, command: Command | None, answer: str) -> Outcome:
    """A yes or no goes to a request to join only if no other question wants it."""
    if doubt := requests.doubt(call):
        return doubt
    try:
        outcome = await _route(call, command)
    except Refusal as refusal:
        if not requests.is_left_over(call, refusal):
            raise
        outcome = SILENCE
    if outcome.status == "ignored":
        return await requests.answer(call, agreed=answer == "yes")
    return requests.noting_questions(call, command, outcome)


def turned_down(call: Call, refusal: Refusal) -> Outcome:
    call, command = parsed(call)
    private = betrays(call, refusal) or touches_secrets(call)
    outcome = refused(refusal, to="sender" if private else "table")
    if command and command.name == "place" and refusal.code == "unknown_unit":
        return with_spawning(call, COMMANDS["spawn"].names(call.words.lang)[0], outcome)
    return with_retries(call, refusal, outcome)


def parsed(call: Call) -> tuple[Call, Command | None]:
    """With its `line` and `args`, which stay empty for text that is not addressed to the bot."""
    message = call.message
    line = after_prefix(message.text, call.typed_prefix)
    if message.addressed:
        line = (message.text.strip() if line is None else line) or "help"
    if not line:
        return call, None
    command, args = find_command("endphase" if ends_the_phase(line) else rest_first(line))
    call = changed(call, line=line, args=args)
    return call, meant(call, command)


async def _route(call: Call, command: Command | None) -> Outcome:
    if call.user == CLOCK:
        return await tick(call)
    if not call.line:
        return await overhear(call)
    if shares_channel(call.open_session) and not call.message.addressed:
        return await _if_about_the_map(call, command)
    if command is None or _may_be_a_sentence(call, command):
        return await _unlisted(call, command)
    return await _run(call, command)


async def _if_about_the_map(call: Call, command: Command | None) -> Outcome:
    """The other bot has the same prefix, so a line that we do not know is no slip to correct."""
    if (
        is_theirs(call, command)
        if command
        else is_short_roll(call.line) or is_short_save(call.line)
    ):
        return SILENCE
    if command is None or _may_be_a_sentence(call, command):
        heard = await _as_declaration(call, command)
        moves = heard and starts_with_a_move(call.line, public_view(call.battle), heard.actor)
        if heard and (moves or is_worth_a_reply(call, heard.reading)):
            return await declare(call, call.line)
    return await _run(call, command) if command else SILENCE


def _may_be_a_sentence(call: Call, command: Command) -> bool:
    """`take the potion` may be one. `戦闘終了 お願いします` must not be read as ending a turn."""
    if command.params or command.authority == "unit" or is_filler(call.args, command.name):
        return False
    return command.authority != "gm" or not call.line[: -len(call.args)][-1:].isspace()


async def _run(call: Call, command: Command) -> Outcome:
    if call.message.stamp:
        stamps.check_battle(call)
    if shares_channel(call.open_session) and command.name not in MAP_COMMANDS:
        raise Refusal("not_now", "only_a_map")
    if command.authority == "gm":
        check_gm(call)
    return await command.handler(call)


async def _unlisted(call: Call, command: Command | None) -> Outcome:
    """A line that is no command's name and arguments: dice, a sentence, or another bot's word."""
    session, line = call.open_session, call.line
    setting = setting_in(call.server, call.message.channel)
    setting = COMMON if setting == OFF and call.message.addressed else setting
    if command is None and is_bare_dice(line, session, setting):
        return await roll_bare(call, line)
    if command is None and is_bare_change(line, session):
        return counting.overheard(call, line)
    if session and (rolled := await roll_as_said(call, line)):
        return rolled
    if session and (heard := await _as_declaration(call, command)):
        return await declare(call, line, heard=heard)
    if command and (session or call.line[: -len(call.args)][-1:].isspace()):
        return await _run(call, command)
    word = line.split()[0][:32]
    near = [near for near in near_commands(word) if _could_apply(call, near)][:_SUGGESTIONS]
    if not call.message.addressed and not (session and near):
        return SILENCE
    if session and find_command(word)[0] in near:
        # It is spelt right, and was set aside as a command of another game system.
        raise Refusal("cannot", "not_in_ruleset", deed=word, ruleset=session.battle.rules.name)
    names = [call.prefix + near.names(call.words.lang)[0] for near in near]
    reason = "near_command" if near else "unknown_command"
    raise Refusal("not_understood", reason, word=word, near=names, prefix=call.prefix)


def _could_apply(call: Call, command: Command) -> bool:
    session = call.open_session
    if session is None:
        return command.name in _WITHOUT_A_BATTLE
    if command.authority == "unit":
        return session.battle.in_play and (call.is_gm or own_turn(session, call.user) is not None)
    if command.authority == "answer":
        return bool(session.battle.defence or question_for(session, call.user))
    return command.authority == "anyone" or call.is_gm


def _is_near_a_command(call: Call) -> bool:
    return any(_could_apply(call, near) for near in near_commands(call.line.split()[0][:32]))


async def _as_declaration(call: Call, command: Command | None) -> Heard | None:
    """Judged on the public view, so that the answer is the same whoever is hidden."""
    view = public_view(call.battle)
    actor = view.current or next(iter(view.units), None)
    if actor is None:
        return None
    line = call.line
    if view.exploring:
        actor = next((unit for unit in view.units if unit.player == call.user), actor)
        subject, line = mover_in(said_of_everyone(line) or line, view, actor)
        actor = view.by_id[subject.unit] if subject else actor
    reading = read(line, view, actor, commanded=True)
    if is_whole(reading):
        return Heard(actor, reading)
    # With nothing to offer, a command's own complaint or a near one's name is of more help.
    lost = isinstance(reading, Unreadable) and reading.refusal.reason in _UNREAD
    if lost and (command or _is_near_a_command(call)):
        return None
    if not may_be_foreign(call.line, view, actor):
        return Heard(actor, reading)
    sentence = len(call.line.split()) > 1
    return Heard(actor, reading) if call.message.addressed and (sentence or not lost) else None
