"""Who is to move, where no turn says: "walk Orc C3", "everyone go to the Altar"."""

from bot.language.prose.lexer import lex
from bot.language.prose.parts import family
from bot.language.prose.tokens import token_at
from bot.language.subjects import Subject, subject_of
from bot.language.text import Folded, is_boundary, skip
from bot.language.vocabulary import lookup
from engine.unit import Unit
from engine.views import View

_LOOKED_AT = 120


def mover_in(text: str, view: View, actor: Unit) -> tuple[Subject | None, str]:
    """The unit that the text names as acting, and the text as that unit would declare it."""
    folded = Folded(text[:_LOOKED_AT])
    tokens = lex(folded, view, actor).tokens
    for index, token in enumerate(tokens[:2]):
        if token.kind != "unit" or len(token.value) != 1:
            continue
        before, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
        sent = before.kind == "verb" and before.value in family("move") and following.kind == "cell"
        if sent or (index == 0 and following.kind == "verb" and following.form == "en"):
            rest = text[len(folded.original(0, token.end)) :].lstrip()
            return Subject(token.value[0], sent), folded.original(0, token.start) + rest
    return subject_of(text, view, actor), text


def said_of_everyone(text: str) -> str | None:
    """The rest of a text that begins with the whole party."""
    folded = Folded(text.strip()[:_LOOKED_AT])
    found = lookup("explorers", "words").longest(folded.text, 0)
    if found is None or not is_boundary(folded.text, found[0]):
        return None
    return text.strip()[len(folded.original(0, skip(folded.text, found[0], " ,、"))) :]


def starts_with_a_move(text: str, view: View, actor: Unit) -> bool:
    first = token_at(lex(Folded(text[:_LOOKED_AT]), view, actor).tokens, 0)
    return first.kind == "verb" and first.value in family("move")


def could_be_an_order(text: str, view: View, actor: Unit) -> bool:
    """Among people who are all talking, a bare cell is an answer, and a question is for them."""
    kinds = {token.kind for token in lex(Folded(text[:_LOOKED_AT]), view, actor).tokens}
    return "question" not in kinds and not kinds.isdisjoint(("verb", "to", "toward"))
