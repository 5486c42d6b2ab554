"""Finding the command that a line begins with."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.commands.registry import COMMANDS, Command
from bot.language.text import Folded, fold, is_boundary, is_latin
from bot.words import LANGS

_SHORTEST, _LONG = 3, 8


@cache
def spellings() -> dict[str, Command]:
    """Every name of every command, folded, the longest first."""
    names = {
        fold(name): command
        for command in COMMANDS.values()
        for name in (command.name, *(name for lang in LANGS for name in command.names(lang)))
    }
    return dict(sorted(names.items(), key=lambda item: -len(item[0])))


@cache
def _by_initial() -> dict[str, list[tuple[str, Command]]]:
    found: dict[str, list[tuple[str, Command]]] = {}
    for name, command in spellings().items():
        found.setdefault(name[0], []).append((name, command))
    return found


def after_prefix(text: str, prefix: str) -> str | None:
    """The rest of a line that starts with the prefix, in either width."""
    text = text.lstrip()
    for length in range(1, len(prefix) + 1):
        if fold(text[:length]) == fold(prefix):
            return text[length:].strip()
    return None


def find_command(line: str) -> tuple[Command | None, str]:
    """The command and its arguments. Japanese needs no space between them."""
    folded = Folded(line[:64])
    for name, command in _by_initial().get(folded.text[:1], ()):
        if folded.text.startswith(name) and _ends_here(folded.text, len(name)):
            args = line[len(folded.original(0, len(name))) :]
            return command, args.strip().removeprefix(":").removeprefix("：").strip()
    return None, line


def _ends_here(text: str, end: int) -> bool:
    """A letter such as `r` is a command only before a space, since `R5` is a cell."""
    if end == 1 and is_latin(text[0]):
        return text[1:2] in ("", " ")
    return is_boundary(text, end)


def near_commands(word: str) -> list[Command]:
    """One slip away, or two in a long word. In a short one a slip makes some other word."""
    typed = fold(word)
    shortest = _SHORTEST if typed.isascii() else _SHORTEST - 1
    slips = 0 if len(typed) < shortest else 1 if len(typed) < _LONG else 2
    names = [name for name in spellings() if len(name) >= shortest]
    found = process.extract(typed, names, scorer=OSA.distance, limit=None, score_cutoff=slips)
    return list({spellings()[name].name: spellings()[name] for name, _, _ in found}.values())
