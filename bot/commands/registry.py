"""The one definition of each command, from which typed text, slash commands and help all work.

Its names and help are in the locale files: `command.<name>.names` (the first is the slash
command's, the rest are aliases) and `command.<name>.help`. A parameter has `param.<name>.name`
and `param.<name>.help`.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache, wraps
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.language.accounting import check_shape
from bot.language.text import Folded, fold, is_boundary, is_latin
from bot.model.call import Call, Completer
from bot.model.outcome import Outcome
from bot.words import LANGS, Lang, words_for

Handler = Callable[[Call], Awaitable[Outcome]]
Authority = Literal["unit", "answer", "anyone", "gm"]

_SHORTEST, _LONG = 3, 8


@dataclass(frozen=True)
class Param:
    """A slash option. The given ones, each after its `lead`, are joined into the typed form."""

    name: str
    required: bool = True
    kind: Literal["text", "user", "file"] = "text"
    lead: str = ""
    complete: Completer | None = None
    """Gives every candidate; `call.args` holds the options before this one."""
    quoted: bool = False
    """It is free text, which goes in quotes so that no word of it is taken for a keyword."""


@dataclass(frozen=True)
class Command:
    name: str
    authority: Authority
    handler: Handler
    params: tuple[Param, ...] = ()

    @property
    def declares(self) -> bool:
        """Whether its words are a declaration, which its own reader accounts for."""
        by_a_unit = self.authority == "unit" and self.name not in ("select", "endphase")
        return by_a_unit or any(param.name == "declaration" for param in self.params)

    def names(self, lang: Lang) -> list[str]:
        return words_for(lang)(f"command.{self.name}.names").split()

    def help(self, lang: Lang) -> str:
        return words_for(lang)(f"command.{self.name}.help")


COMMANDS: dict[str, Command] = {}
"""Complete once `bot.commands.everything` is imported."""


def command(name: str, authority: Authority, *params: Param) -> Callable[[Handler], Handler]:
    """However it is reached, a command first refuses what it has no place for."""

    def register(handler: Handler) -> Handler:
        @wraps(handler)
        async def checked(call: Call) -> Outcome:
            if not COMMANDS[name].declares:
                files = sum(param.kind == "file" for param in params)
                check_shape(call, name, takes_words=bool(params), files=files)
            return await handler(call)

        COMMANDS[name] = Command(name, authority, checked, params)
        return handler

    return register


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
