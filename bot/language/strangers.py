"""Telling a flawed order after the prefix from the command of another bot that shares it."""

import re

from bot.language.prose.ledger import PLAIN
from bot.language.prose.lexer import lex
from bot.language.prose.tokens import CONTENT, NOTHING
from bot.language.text import Folded
from bot.language.typed import starts_typed
from engine.unit import Unit
from engine.views import View

_FLAG = re.compile(r"(?<!\S)--?[a-z]")
_COMMAND_WORD = re.compile(r"(?!I )[A-Za-z][A-Za-z0-9_]*(?!\S)")
_ON_THE_BOARD = frozenset({"unit", "cell", "length", "heading", "weapon", "skill"})
_LOOKED_AT = 200


def may_be_foreign(text: str, view: View, actor: Unit) -> bool:
    """It has a flag, or names nothing on the board, or starts with a word that is none of ours."""
    folded = Folded(text[:_LOOKED_AT])
    if _FLAG.search(folded.text):
        return True
    if starts_typed(folded):
        return False
    tokens = lex(folded, view, actor).tokens
    first = next((token for token in tokens if token.kind not in PLAIN), NOTHING)
    strange = _COMMAND_WORD.match(text) is not None and first.kind not in CONTENT
    return strange or not any(token.kind in _ON_THE_BOARD for token in tokens)
