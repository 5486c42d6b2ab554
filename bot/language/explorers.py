"""Who is to move, where no turn says: "walk Orc C3", "everyone go to the Altar"."""

from bot.language.names import mention_at
from bot.language.places import place_at
from bot.language.prose.lexer import lex
from bot.language.prose.parts import family
from bot.language.prose.tokens import token_at
from bot.language.subjects import Subject, subject_of
from bot.language.text import Folded, fold, is_boundary, skip
from bot.language.typed import starts_typed
from bot.language.vocabulary import lookup
from engine.unit import Unit
from engine.views import View

_LOOKED_AT = 120


def mover_in(text: str, view: View, actor: Unit) -> tuple[Subject | None, str]:
    """The unit that the text names as acting, and the text as that unit would declare it."""
    folded = Folded(text[:_LOOKED_AT])
    first = token_at(lex(folded, view, actor).tokens, 0)
    sent = first.kind == "verb" and first.value in family("move")
    start = skip(folded.text, first.end) if sent else 0
    named = mention_at(folded, start, view, actor)
    if named and len(named.ids) == 1:
        rest = text[len(folded.original(0, named.end)) :].lstrip()
        if place_at(fold(rest), 0, view.board) if sent else starts_typed(Folded(rest)):
            return Subject(named.ids[0], sent), folded.original(0, start) + rest
    return subject_of(text, view, actor), text


def said_of_everyone(text: str) -> str | None:
    """The rest of a text that begins with the whole party."""
    folded = Folded(text.strip()[:_LOOKED_AT])
    found = lookup("explorers", "words").longest(folded.text, 0)
    if found is None or not is_boundary(folded.text, found[0]):
        return None
    return text.strip()[len(folded.original(0, skip(folded.text, found[0], " ,、"))) :]


def exception_in(text: str, view: View, actor: Unit) -> str:
    """The words with which a sentence about everyone leaves somebody out."""
    folded = Folded(text[:_LOOKED_AT])
    tokens = lex(folded, view, actor).tokens
    denials = [token for token in tokens if token.kind in ("not", "negation", "other")]
    units = [token for token in tokens if token.kind == "unit"]
    if not (denials and units):
        return ""
    first, last = sorted((denials[0], units[-1]), key=lambda token: token.start)
    return folded.original(first.start, last.end)


def starts_with_a_move(text: str, view: View, actor: Unit) -> bool:
    first = token_at(lex(Folded(text[:_LOOKED_AT]), view, actor).tokens, 0)
    return first.kind == "verb" and first.value in family("move")


def could_be_an_order(text: str, view: View, actor: Unit) -> bool:
    """Among people who are all talking, a bare cell is an answer, and a question is for them."""
    kinds = {token.kind for token in lex(Folded(text[:_LOOKED_AT]), view, actor).tokens}
    return "question" not in kinds and not kinds.isdisjoint(("verb", "to", "toward"))
