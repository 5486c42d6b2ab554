"""The one definition of each command, from which typed text, slash commands and help all work.

Its names and help are in the locale files: `command.<name>.names` (the first is the slash
command's, the rest are aliases) and `command.<name>.help`. A parameter has `param.<name>.name`
and `param.<name>.help`.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from bot.language.accounting import check_shape
from bot.model.call import Call, Completer, Outcome
from bot.words import Lang, words_for

Handler = Callable[[Call], Awaitable[Outcome]]
Authority = Literal["unit", "answer", "anyone", "gm"]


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
        async def checked(call: Call) -> Outcome:
            if not COMMANDS[name].declares:
                files = sum(param.kind == "file" for param in params)
                check_shape(call, name, takes_words=bool(params), files=files)
            return await handler(call)

        COMMANDS[name] = Command(name, authority, checked, params)
        return handler

    return register
