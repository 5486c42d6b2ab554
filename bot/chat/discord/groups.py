"""Where each command is in Discord's list: at the top level, or under a group.

A command's group follows from its folder and its authority, unless it is named here. A group's
name and help are `slash.<group>.name` and `slash.<group>.help` in the locale files.
"""

import re
from functools import cache

import bot.table.dispatch  # noqa: F401 - fills COMMANDS.
from bot.commands.registry import COMMANDS, Command
from bot.words import LANGS, Lang, words_for

_NAMED = {
    "": "act walk attack end board range status roll undo join demo help",
    "move": "run step jump face fly land dive surface mode lie stand mount dismount dash disengage",
    "fight": "shoot cast heal support ward skill ability dodge ready grapple shove",
}
_GROUP_OF = {name: group for group, names in _NAMED.items() for name in names.split()}
_FOLDERS = ("gm", "library", "look", "setup")


def group_of(command: Command) -> str:
    """Empty for the dozen that a player needs most."""
    if command.name in _GROUP_OF:
        return _GROUP_OF[command.name]
    if command.authority == "answer":
        return "answer"
    folder = command.handler.__module__.split(".")[-2]
    if folder in _FOLDERS:
        return folder
    return "gm" if command.authority == "gm" else "action"


def group_name(group: str, lang: Lang) -> str:
    return words_for(lang)(f"slash.{group}.name")


def own_name(command: Command, lang: Lang) -> str:
    return command.name if lang == "en" else command.names(lang)[0].lower()


def path_of(command: Command, lang: Lang = "en") -> str:
    """What follows the slash."""
    group, name = group_of(command), own_name(command, lang)
    return f"{group_name(group, lang)} {name}" if group else name


def with_groups(text: str) -> str:
    """Prompts put a slash before a command's typed name. This makes `/start` `/setup start`."""
    paths, taught = _paths()
    return taught.sub(lambda found: f"/{paths[found[1]]}", text)


@cache
def _paths() -> tuple[dict[str, str], re.Pattern[str]]:
    paths = {
        name: path_of(command, lang)
        for lang in LANGS
        for command in COMMANDS.values()
        for name in command.names(lang)
    }
    names = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    return paths, re.compile(rf"(?<![^\s(（、。「：])/({names})(?![\w/])")
