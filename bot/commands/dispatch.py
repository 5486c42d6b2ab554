"""From a message to the one handler that it is for."""

import importlib
import pkgutil
from dataclasses import replace as changed

import bot.commands
from bot.commands import replacing, stamps
from bot.commands.accounting import is_filler
from bot.commands.audience import betrays, check_gm, touches_secrets, view_of
from bot.commands.call import CLOCK, Call, Outcome
from bot.commands.clockwork import tick
from bot.commands.declaring import Heard, declare
from bot.commands.listening import is_dice, is_listened_to, overhear
from bot.commands.lookup import after_prefix, find_command, near_commands
from bot.commands.posts import refused
from bot.commands.registry import COMMANDS, Command
from bot.commands.reports import state_report
from bot.commands.requests import awaits_leave_from, minding_requests
from bot.commands.rolling import roll_text
from bot.language.reader import read
from bot.language.reading import Chatter, Unreadable
from bot.messages import IGNORED, Message
from bot.session import Session
from engine.refusal import Refusal
from engine.views import public_view

_NOT_A_DECLARATION = ("language.no_action", "language.unknown_word")

# A module registers its commands by being imported.
for _module in pkgutil.iter_modules(bot.commands.__path__):
    importlib.import_module(f"{bot.commands.__name__}.{_module.name}")


def concerns(message: Message, session: Session | None, prefix: str) -> bool:
    """Whether a message could be for the bot at all."""
    if message.addressed or after_prefix(message.text, prefix) is not None:
        return True
    return session is not None and (
        is_dice(message.text, session)
        or is_listened_to(session, message.user)
        or awaits_leave_from(session, message.user)
    )


async def dispatch(call: Call) -> Outcome:
    """The outcome, with the battle's state in its reply's data."""
    outcome = await outcome_of(call)
    session = outcome.session or call.open_session
    state = state_report(view_of(session, call.user)) if session and not session.finished else None
    return outcome.reporting(state=state)


async def outcome_of(call: Call) -> Outcome:
    return await replacing.minding_question(*_parsed(call), _carry_out)


async def _carry_out(call: Call) -> Outcome:
    call, command = _parsed(call)
    try:
        return await minding_requests(call, command, lambda: _route(call, command))
    except Refusal as refusal:
        return refused(call, refusal, privately=betrays(refusal) or touches_secrets(call))


def _parsed(call: Call) -> tuple[Call, Command | None]:
    """With its `line` and `args`, which stay empty for text that is not addressed to the bot."""
    message = call.message
    line = after_prefix(message.text, call.typed_prefix)
    if message.addressed:
        line = (message.text.strip() if line is None else line) or "help"
    if not line:
        return call, None
    command, args = find_command(line)
    return changed(call, line=line, args=args), command


async def _route(call: Call, command: Command | None) -> Outcome:
    if call.user == CLOCK:
        return await tick(call)
    if not call.line:
        return await overhear(call)
    if command is None or _may_be_a_sentence(call, command):
        return await _unlisted(call, command)
    return await _run(call, command)


def _may_be_a_sentence(call: Call, command: Command) -> bool:
    """`take the potion` may be one. `戦闘終了 お願いします` must not be read as ending a turn."""
    if command.params or command.authority == "unit" or is_filler(call.args, command.name):
        return False
    return command.authority != "gm" or not call.line[: -len(call.args)][-1:].isspace()


async def _run(call: Call, command: Command) -> Outcome:
    if call.message.stamp:
        stamps.check_battle(call)
    if command.authority == "gm":
        check_gm(call)
    return await command.handler(call)


async def _unlisted(call: Call, command: Command | None) -> Outcome:
    """A line that is no command's name and arguments: dice, a sentence, or another bot's word."""
    session, line = call.open_session, call.line
    if command is None and is_dice(line, session):
        return roll_text(call, line)
    if session and (heard := await _as_declaration(call)):
        return await declare(call, line, heard=heard)
    if command and (session or call.line[: -len(call.args)][-1:].isspace()):
        return await _run(call, command)
    if not call.message.addressed and (session is None or not any(map(str.isalnum, line))):
        return Outcome(IGNORED)
    word = line.split()[0][:32]
    near = [call.prefix + COMMANDS[name].names(call.words.lang)[0] for name in near_commands(word)]
    reason = "near_command" if near else "unknown_command"
    raise Refusal("not_understood", reason, word=word, near=near, prefix=call.prefix)


async def _as_declaration(call: Call) -> Heard | None:
    """Judged on the public view, so that the answer is the same whoever is hidden."""
    view = public_view(call.battle)
    actor = view.current or next(iter(view.units), None)
    if actor is None:
        return None
    reading = read(call.line, view, actor, commanded=True)
    unread = isinstance(reading, Unreadable) and reading.refusal.reason in _NOT_A_DECLARATION
    return None if unread or isinstance(reading, Chatter) else Heard(actor, reading)
