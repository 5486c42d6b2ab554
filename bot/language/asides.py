"""Instructions inside free text, which must not pass for part of a name: "Trap, GM only"."""

import re
from functools import cache
from typing import Literal

from bot.language.quoting import is_quoted, words_of
from bot.language.vocabulary import load
from engine.refusal import Refusal

Kind = Literal["secrecy", "denial", "exception", "condition", "ending", "reckoning", "rolling"]

_LOOKED_AT = 500
_BEFORE, _AFTER = r"[,、;(（\[【\s-]*", r"[:：,、)）\]】\s]*"


@cache
def pattern(*kinds: Kind) -> re.Pattern[str]:
    return re.compile("|".join(form for kind in kinds for form in load("asides")[kind]))


def _unquoted_part(text: str) -> str:
    """With its quotations blanked out, letter for letter."""
    text = text[:_LOOKED_AT]
    for word in filter(is_quoted, words_of(text)):
        text = text.replace(word, "_" * len(word))
    return text


def aside_in(text: str, *kinds: Kind) -> str:
    """From the start of the word that holds the first one, to the end of the text."""
    found = pattern(*kinds).search(_unquoted_part(text))
    if found is None:
        return ""
    return text[len(re.sub(r"\S+$", "", text[: found.start()])) :].strip()


def not_a_name(aside: str) -> Refusal:
    return Refusal("not_understood", "aside_in_name", text=aside[:100])


def check_only_a_name(text: str) -> None:
    """One word alone is a name, whatever it says."""
    aside = aside_in(text, "denial", "exception", "condition")
    if aside and len(text.split()) > 1:
        raise not_a_name(aside)


def take_secrecy(text: str) -> tuple[bool, str]:
    """Whether the text asks to be kept from the players, and the rest of it."""
    asked = re.compile(rf"{_BEFORE}(?:{pattern('secrecy').pattern}){_AFTER}")
    found = list(asked.finditer(_unquoted_part(text)))
    for match in reversed(found):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return bool(found), text.strip()
