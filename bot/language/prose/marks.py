"""Words such as "with advantage" and "as a bonus action", each put to the action that it is of."""

from collections.abc import Iterator
from dataclasses import replace

from bot.language.clause import Clause
from bot.language.prose.parts import BLOWS, CONTESTS, STANDARD
from bot.language.prose.tokens import BREAKS, Token, divided

_PHRASE_ENDS = BREAKS | {"and", "but", "therefore", "because"}
_DENIALS = frozenset({"not", "negation", "instead", "condition", "past", "hedge", "other"})
_STRIKES = (BLOWS - {"heal"}) | {"cast"}
_ROLLED = _STRIKES | CONTESTS | {"hide", "escape", "search", "stabilise"}
_TAKERS = {
    "bonus": BLOWS | STANDARD | {"cast", "run", "use"},
    "twice": _STRIKES,
    "thrice": _STRIKES,
}


def with_marks(clauses: list[Clause], tokens: list[Token]) -> tuple[list[Clause], list[Token]]:
    """The clauses, and the marks that they took. One that fits none, or several, is left over."""
    clauses, taken = list(clauses), []
    for mark, phrase in _asserted(tokens):
        takers = _TAKERS.get(mark.value, _ROLLED)
        fitting = [i for i, clause in enumerate(clauses) if clause.verb in takers]
        chosen = [i for i in _beside(mark, phrase, clauses) if i in fitting]
        if len(chosen) == 1 and mark.value not in (clause := clauses[chosen[0]]).marks:
            clauses[chosen[0]] = replace(clause, marks=(*clause.marks, mark.value))
            taken.append(mark)
    return clauses, taken


def _asserted(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    for phrase in divided(tokens, _PHRASE_ENDS):
        if not any(token.kind in _DENIALS or token.form == "negated" for token in phrase):
            yield from ((token, phrase) for token in phrase if token.kind == "mark")


def _beside(mark: Token, phrase: list[Token], clauses: list[Clause]) -> list[int]:
    """Those told in its phrase. Standing apart, "bonus action" leads and other marks follow."""
    places = [(place, i) for i, clause in enumerate(clauses) for place in clause.told_at]
    if inside := {i for place, i in places if phrase[0].start <= place < phrase[-1].end}:
        return sorted(inside)
    before = [i for place, i in sorted(places, reverse=True) if place < mark.start]
    following = [i for place, i in sorted(places) if place > mark.start]
    return (following + before if mark.value == "bonus" else before + following)[:1]
