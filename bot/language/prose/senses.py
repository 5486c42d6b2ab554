"""Words whose sense is settled by another word of the message."""

from itertools import pairwise

from bot.language.prose.parts import ON_A_UNIT, family
from bot.language.prose.tokens import BREAKS, Token, divided
from bot.language.vocabulary import lookup

_PUSHED = frozenset({"unit", "enemy", "anaphor"})
_SOUGHT = frozenset({"hidden", "enemy", "anaphor", "whereabouts"})


def settle_senses(tokens: list[Token], text: str) -> None:
    _settle_searches(tokens)
    _settle_favours(tokens, text)
    for verb, whom in pairwise(tokens):
        if verb.kind == "verb" and verb.value in ON_A_UNIT and whom.kind == "self":
            verb.kind, verb.value = "unknown", None  # "Help me."
    for phrase in divided(tokens, BREAKS | {"and"}):
        _settle_shoves(phrase, text)


def _settle_searches(tokens: list[Token]) -> None:
    """To look for what is hidden is to seek. To look for anything else is no action."""
    looks = [token for token in tokens if token.value in ("look_for", "seek")]
    seeks = bool(looks) and any(token.kind in _SOUGHT - {"anaphor"} for token in tokens)
    for token in tokens:
        if token.value == "look_for" and not seeks:
            token.kind, token.value, token.form = "unknown", None, ""
        elif token.value in ("look_for", "seek") and seeks:
            token.value, token.mark = "seek", ""
        elif token.kind in _SOUGHT and seeks:
            token.kind, token.form = "filler", "sought"
        elif token.kind in ("hidden", "whereabouts"):
            token.kind = "unknown"


def _settle_favours(tokens: list[Token], text: str) -> None:
    """Only the referee can answer "could you move me to E3?", so it is an order."""
    for index, token in enumerate(tokens):
        if token.kind != "favour":
            continue
        rest = [word for word in tokens[index + 1 :] if word.kind != "filler"]
        moves_me = any(
            verb.value in family("move") and "me" in text[verb.start : whom.end].split()
            for verb, whom in pairwise(rest[:2])
        )
        token.kind = "intent" if moves_me else "hedge"
        if moves_me and (mark := next((word for word in rest if word.kind == "question"), None)):
            mark.kind = "stop"


def _settle_shoves(phrase: list[Token], text: str) -> None:
    """A shove knocks prone, unless it is "away" or "back". A push with no unit is an advance."""
    verb = next((token for token in phrase if token.value in ("shove", "push")), None)
    if verb is None:
        return
    if verb.form == "en" and not any(token.kind in _PUSHED for token in phrase):
        verb.value = "advance" if verb.value == "push" else verb.value
        return
    for token in phrase:
        way = lookup("standard", "ways").get(text[token.start : token.end])
        if way and token is not verb:
            verb.value, token.kind, token.value = way[0], "filler", None
