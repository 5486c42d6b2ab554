"""A save or a check that a player says they make: "I roll a Dex save", 敏捷力セーヴします."""

import re
from typing import NamedTuple

from bot.language.text import Folded
from bot.language.vocabulary import load

_LONGEST = 80


class Roll(NamedTuple):
    command: str
    args: str


def read_roll(text: str) -> Roll | None:
    """The whole message must say it. Whether the sheet has such a roll is for the command."""
    if len(text) > _LONGEST:
        return None
    folded = Folded(text.strip())
    for pattern in load("standard")["rolling"].values():
        if found := re.fullmatch(pattern, folded.text):
            parts = (folded.original(*found.span(part)) for part in ("marks", "name", "rest"))
            return Roll("savingthrow" if found["save"] else "check", " ".join(parts).strip())
    return None
