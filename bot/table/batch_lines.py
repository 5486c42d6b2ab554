"""Where one command of a message ends and the next begins."""

import re
from typing import Literal, NamedTuple

from bot.commands.registry import Command, after_prefix, find_command, near_commands
from bot.language.accounting import is_a_form
from bot.model.call import Call
from bot.referee.dice_systems import COMMON, OFF, setting_in
from bot.referee.uploads import is_pasted
from bot.table.listening import is_bare_dice

Kind = Literal["command", "declaration", "narration", "file"]

_FENCE = "```"
_FENCED = re.compile(r"```\w*\n(.*?)\n?```", re.DOTALL)
_FORM_FIELD = re.compile(r"[^\s=]+\s*=")
_BULLET = re.compile(r"^(?:[-*] |[・•]|\d{1,2}[.．)）]) ?")
_REMARK = re.compile(r"\s*(?:[#＃]{1,3}|//)\s+[^\s#]")
FORM_KEY = "lines"


class Line(NamedTuple):
    number: int
    text: str
    """With no prefix, and with the lines that continue it."""
    command: Command | None
    kind: Kind

    @property
    def takes_files(self) -> bool:
        return self.command is not None and any(p.kind == "file" for p in self.command.params)


def lines_of(call: Call, command: Command | None) -> list[Line]:
    """The commands of a parsed message, numbered as its sender would count its lines."""
    text = call.line
    if command and command.name == "batch":
        text = call.args.removeprefix(f"{FORM_KEY}=")
        text = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    lines: list[Line] = []
    for number, raw in enumerate(text.split("\n"), 1):
        bare = after_prefix(raw, call.typed_prefix)
        if bare is None and raw.startswith("/") and find_command(raw[1:])[0]:
            bare = raw[1:]  # As prompts write a command where the prefix is not heard.
        line = _read(call, number, _unlisted(call, raw.strip()) if bare is None else bare)
        if _REMARK.match(raw) and not (lines and _holds_remarks(lines[-1])):
            continue
        if lines and _continues(call, lines[-1], line, prefixed=bare is not None):
            more = raw if bare is None or lines[-1].kind == "file" else bare
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text}\n{more}")
        elif line.text:
            lines.append(line)
    return [line._replace(text=line.text.strip()) for line in lines]


def _holds_remarks(line: Line) -> bool:
    """In a pasted file, `#` is a wall or the file's own comment."""
    args = find_command(line.text)[1]
    open_ended = line.text.count(_FENCE) != 2 and (not args or is_pasted(args))
    return line.kind == "file" and open_ended


def _unlisted(call: Call, text: str) -> str:
    """A command without the bullet or number of a list."""
    item = _BULLET.sub("", text)
    item = after_prefix(item, call.typed_prefix) or item
    return item if find_command(item)[0] else text


def _read(call: Call, number: int, text: str) -> Line:
    command, _ = find_command(text)
    line = Line(number, text, command, "command")
    if line.takes_files:
        return line._replace(kind="command" if call.message.files else "file")
    if command and command.name == "say":
        return line._replace(kind="narration")
    declares = command.declares if command else not _stands_alone(call, text)
    return line._replace(kind="declaration") if declares else line


def _stands_alone(call: Call, text: str) -> bool:
    """Dice, or a change to a counter."""
    setting = setting_in(call.server, call.message.channel)
    rolls = is_bare_dice(text, call.open_session, COMMON if setting == OFF else setting)
    return rolls or text.startswith((":", "："))


def _continues(call: Call, last: Line, line: Line, *, prefixed: bool) -> bool:
    if not line.text:
        return True
    if last.kind == "file":
        return _is_paste(last, line, prefixed=prefixed)
    if last.kind == "narration":
        return not prefixed and not _looks_typed(line)
    if (last.command and last.command.name == "menu") or is_a_form(last.text):
        return not prefixed
    if last.kind != "declaration":
        return False
    if line.kind == "declaration":
        # A player's actions are planned together, before any of their dice are rolled.
        return not prefixed or (not call.is_gm and _is_an_action(last) and _is_an_action(line))
    for_gms = line.command is not None and line.command.authority == "gm"
    return not prefixed and (not _looks_typed(line) or (for_gms and _is_a_player(call)))


def _is_a_player(call: Call) -> bool:
    return call.open_session is not None and not call.is_gm


def _is_an_action(line: Line) -> bool:
    return line.command is None or line.command.authority == "unit"


def _is_paste(last: Line, line: Line, *, prefixed: bool) -> bool:
    """With no fence round it, a pasted file runs on to the next command that has its prefix."""
    if fences := last.text.count(_FENCE):
        return fences % 2 == 1
    if prefixed and line.command:
        return False
    args = find_command(last.text)[1]
    if is_pasted(args) or (not args and last.command and last.command.name == "load"):
        return True
    return line.command is None or bool(_FORM_FIELD.match(line.text))


def _looks_typed(line: Line) -> bool:
    """As a command is, or a slip for one. Prose has capitals, or no space after its first word."""
    word, *more = line.text.split()
    if word[0].isupper():
        return line.command is None and line.kind == "command"
    if line.command:
        args = find_command(line.text)[1]
        return len(args) <= len(line.text) - len(word)
    return line.kind == "command" or bool(more and near_commands(word[:32]))
