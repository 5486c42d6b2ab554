"""Every word of a command is used, is plain filler, or is refused by name."""

import re
from collections.abc import Iterable
from functools import cache

from bot.language.text import fold
from bot.model.call import Call
from bot.words import LANGS, words_for
from engine.refusal import Refusal

_QUOTED_LENGTH = 100
_FORM = re.compile(r"ability [^\n]+ form(?:\n|$)")


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…"


def unused(text: str) -> Refusal:
    return Refusal("not_understood", "unused_words", text=shortened(text))


def misused(text: str, usage: Refusal) -> Refusal:
    """How to write a command, after what was written instead."""
    if not text.strip():
        return usage
    return Refusal("not_understood", "misused_words", text=shortened(text), usage=usage)


def nothing_more(rest: str, command: str = "any") -> None:
    """Refuses whatever a parser has left over, unless it is filler."""
    if not is_filler(rest, command):
        raise unused(rest)


def is_filler(text: str, command: str = "any") -> bool:
    return not _filler(command).sub("", fold(text))


def at_most_one(words: Iterable[str]) -> None:
    """Of words that exclude one another."""
    if len(given := list(words)) > 1:
        raise Refusal("not_understood", "one_of_these", words=[shortened(w) for w in given[:5]])


@cache
def _filler(command: str) -> re.Pattern[str]:
    entries = (words_for(lang).entries for lang in LANGS)
    lists = [each.get(f"filler.{key}", "") for each in entries for key in ("any", command)]
    words = sorted(fold(" ".join(lists)).split(), key=len, reverse=True)
    spelt = (rf"(?<![a-z]){word}(?![a-z])" if word.isascii() else word for word in words)
    return re.compile("|".join([*spelt, r"[\W_]"]))


def is_a_form(text: str) -> bool:
    """An ability's form, whose fields come back a line each."""
    return _FORM.match(text) is not None


def check_shape(call: Call, command: str, *, takes_words: bool, files: int) -> None:
    """Only a command that reads a file goes past its first line, since the file may be pasted."""
    if not call.line:  # An answer overheard in the channel, already read whole.
        return
    one_line = not (files or command == "say" or is_a_form(call.line))
    if not takes_words:
        nothing_more(call.args, command)
    elif one_line and (later := " ".join(call.line.splitlines()[1:]).strip()):
        raise Refusal("not_understood", "one_line", text=shortened(later))
    if extra := [shortened(file.name) for file in call.message.files[files:]]:
        raise Refusal("not_understood", "one_file" if files else "no_file", names=extra)
