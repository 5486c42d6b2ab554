"""Which unit a sentence is about, where its writer runs several: "tank to E5"."""

from typing import NamedTuple

from bot.language.prose.lexer import lex
from bot.language.prose.parts import family
from bot.language.prose.tokens import CONTENT, Token, token_at
from bot.language.text import Folded
from engine.unit import Unit, UnitId
from engine.views import View

_LOOKED_AT = 120
_ACTED_ON = frozenset({"to", "object", "of", "with", "from"})


class Subject(NamedTuple):
    unit: UnitId
    plain: bool
    """The grammar marks it as the one who acts. Otherwise only its place suggests that."""


def subject_of(text: str, view: View, actor: Unit) -> Subject | None:
    folded = Folded(text[:_LOOKED_AT])
    tokens = [token for token in lex(folded, view, actor).tokens if token.kind != "filler"]
    index = next((i for i, token in enumerate(tokens) if token.kind == "unit"), None)
    explains = any(token.kind in ("therefore", "but") for token in tokens)
    if index is None or len(tokens[index].value) != 1 or explains:
        return None
    before, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
    unit, leads = tokens[index].value[0], not any(t.kind in CONTENT for t in tokens[:index])
    if leads and following.kind not in _ACTED_ON:
        third_person = following.form == "en" and folded.text[following.end - 1] == "s"
        commanded = _has_its_own_object(tokens[index + 1 :])
        return Subject(unit, third_person or commanded or following.kind == "subject")
    sent = leads and following.kind == "object" and token_at(tokens, index + 2).kind == "cell"
    return Subject(unit, False) if sent or (_moves(before) and following.kind == "toward") else None


def _has_its_own_object(rest: list[Token]) -> bool:
    """In "Orc attack Bob" and オーク 移動 C3, the verb is not done to the unit before it."""
    verb, following = token_at(rest, 0), token_at(rest, 1 + (token_at(rest, 1).kind == "toward"))
    if verb.kind != "verb":
        return False
    if verb.form == "en":
        return following.kind in ("cell", "unit")
    return verb.value in family("move") and following.kind == "cell"


def _moves(token: Token) -> bool:
    return token.kind == "verb" and token.value in family("move") and token.form == "en"
