"""Sharing a channel and its prefix with the bot that runs the game, such as Avrae or BCDice."""

import re
from collections.abc import Callable

from bot.access.authority import question_for
from bot.access.secrecy import view_of
from bot.commands.registry import Command, find_command
from bot.formats.vocabulary import find
from bot.language.names import match_units
from bot.language.text import fold
from bot.model.call import Call
from bot.model.session import Session
from engine.rules import Options
from engine.systems.registry import system_of

_OURS = """
walk run step jump face fly land mode open close mount dismount party act menu yes no choose
board range measure area order status try why undo redo log replay battles help
new demo load save export encounters title finish forget config rule rules gm pause resume
join claim admit spawn place remove set effect ally hide reveal explore
paint resize label indoors batch
"""
MAP_COMMANDS = frozenset(_OURS.split())

_THEIR_ALIASES = frozenset({"init", "initiative", "import"})
_SAVES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma", "death")
_SHORT_ROLL = re.compile(r"s?d[0-9]+(?:$|[-+*/<>=\sans])")
_FLAG = re.compile(r"(?<!\S)--?[a-z]+(?!\S)")
_SHORTEST_SAVE = 3


def shares_channel(session: Session | None) -> bool:
    return session is not None and system_of(session.battle.rules).profile.shares_channel


def is_short_roll(text: str) -> bool:
    """Another bot's `d20` or `D66` is no cell, whatever is said after it."""
    return _SHORT_ROLL.match(fold(text).strip()) is not None


def is_short_save(text: str) -> bool:
    """Avrae's `s dex` is no turn to the south."""
    word, _, rest = fold(text).partition(" ")
    return word == "s" and _names_a_save(rest)


def is_theirs(call: Call, command: Command) -> bool:
    """Whether a line that starts with the name of a command of ours is for the other bot."""
    if command.name not in MAP_COMMANDS or fold(call.line.split()[0]) in _THEIR_ALIASES:
        return True
    if command.name in ("board", "status", "save", "help") and _FLAG.search(call.args):
        return True
    in_english = call.line[:1].isascii()
    return in_english and command.name in _BY_ARGUMENTS and _BY_ARGUMENTS[command.name](call)


def _first_word(call: Call) -> str:
    return next(iter(re.split(r"[\s=]", fold(call.args))))


def _is_a_saving_throw(call: Call) -> bool:
    return _names_a_save(fold(call.args))


def _names_a_save(text: str) -> bool:
    word = re.split(r"[\s=]", text)[0]
    return len(word) >= _SHORTEST_SAVE and any(save.startswith(word) for save in _SAVES)


def _looks_up_a_rule(call: Call) -> bool:
    return not find(_first_word(call), Options.__struct_fields__)


def _looks_up_a_condition(call: Call) -> bool:
    return bool(call.args) and not match_units(call.args, view_of(call.session, call.user))


def _joins_their_initiative(call: Call) -> bool:
    """A second token needs a name."""
    has_a_token = any(unit.player == call.user for unit in call.battle.units)
    return bool(_FLAG.search(call.args)) or (
        has_a_token and _first_word(call) in ("", "adv", "dis")
    )


def _answers_their_question(call: Call) -> bool:
    waiting = call.asked or question_for(call.session, call.user)
    return not (waiting or call.session.requests)


def _wants_their_help(call: Call) -> bool:
    about, _ = find_command(call.args)
    if about is None or _first_word(call) in _THEIR_ALIASES:
        return True
    return about.name in ("save", "rule", "status", "help") or about.name not in MAP_COMMANDS


_BY_ARGUMENTS: dict[str, Callable[[Call], bool]] = {
    "save": _is_a_saving_throw,
    "rule": _looks_up_a_rule,
    "status": _looks_up_a_condition,
    "help": _wants_their_help,
    "join": _joins_their_initiative,
    "yes": _answers_their_question,
    "no": _answers_their_question,
}
"""Avrae, or its usual aliases, has these names too."""
