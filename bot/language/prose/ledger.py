"""Accounting for every word of a message.

A word is accounted for if it is only grammar or courtesy, or if some pass says that it used it.
So a word that a pass overlooks is never lost: it stays here, and nothing is done at once.
"""

from collections.abc import Iterable

from bot.language.clause import Clause
from bot.language.prose.parts import family, family_of
from bot.language.prose.tokens import BREAKS, CONTENT, Token
from bot.language.vocabulary import lookup

PLAIN = frozenset(
    {"pause", "stop", "link", "and", "or", "te", "later", "after", "because", "therefore", "but"}
    | {"to", "object", "by", "of", "topic", "subject", "from", "with", "via"}
    | {"toward", "using", "leaving", "through", "belonging", "instead", "instead_after", "amend"}
    | {"filler", "ending", "final", "please", "intent", "turn", "apology", "thanks", "anaphor"}
    | {"agreed", "again", "first"}
)
"""The kinds of word that say nothing of their own about what is to be done."""
_DENIABLE = frozenset({"verb", "unit", "cell", "not", "negation"})
_COURTESIES = frozenset({"apology", "thanks", "offstage"})


class Ledger:
    def __init__(self, text: str) -> None:
        self._text = text
        self._spent: set[int] = set()
        self._denials: list[list[Token]] = []

    def spend(self, tokens: Iterable[Token]) -> None:
        for token in tokens:
            self._spent.update(range(token.start, token.end))

    def refund(self, token: Token) -> None:
        self._spent.difference_update(range(token.start, token.end))

    def is_spent(self, token: Token) -> bool:
        return token.start in self._spent

    def excuse(self, tokens: list[Token]) -> None:
        """For words that only explain. Even there, a figure or "advantage" may be meant."""
        if tokens and not is_weighty(self._text, tokens[0].start, tokens[-1].end):
            self.spend(tokens)

    def deny(self, tokens: list[Token]) -> None:
        """For what is said not to be done, which `settle` holds against what is."""
        self._denials.append(tokens)

    def settle(self, clauses: list[Clause]) -> None:
        for tokens in self._denials:
            if _is_honoured(tokens, clauses):
                self.spend(token for token in tokens if token.kind in _DENIABLE)

    def unspent(self, tokens: list[Token]) -> list[Token]:
        repeat = _out_of_turn(tokens)
        spent = (t.kind in PLAIN or (self.is_spent(t) and t.kind != "other") for t in tokens)
        return [t for t, done in zip(tokens, spent, strict=True) if t is repeat or not done]


def _is_honoured(denial: list[Token], clauses: list[Clause]) -> bool:
    """Of a unit, that nothing can be aimed at it. Of a cell, that another is the goal.

    Of a verb, that nothing like it is done.
    """
    if spared := {id_ for token in denial if token.kind == "unit" for id_ in token.value.ids}:
        if any(token.kind == "cell" for token in denial):
            return False
        aimed = [referent.ids for clause in clauses for referent in clause.units]
        unaimed = any(family_of(c.verb) == "strike" and not c.units for c in clauses)
        return not unaimed and all(ids and spared.isdisjoint(ids) for ids in aimed)
    if avoided := [token for token in denial if token.kind == "cell"]:
        goals = [cell for clause in clauses for cell in (*clause.cells, *clause.via)]
        elsewhere = all(cell.mark != "via" and cell.value not in goals for cell in avoided)
        return bool(goals) and elsewhere
    verbs = [token.value for token in denial if token.kind == "verb"]
    denied = {verb if verb in ("magic", "shoot") else family_of(verb) for verb in verbs}
    done = {name for clause in clauses for name in (clause.verb, family_of(clause.verb))}
    return bool(denied) and denied.isdisjoint(done)


def _out_of_turn(tokens: list[Token]) -> Token | None:
    """After an action, "and again" asks for another, and "moving first" for another order."""
    acted = closed = False
    for token in tokens:
        if token.kind in ("again", "first") and closed:
            return token
        acted = acted or (token.kind == "verb" and token.value in family("strike"))
        closed = closed or (acted and (token.kind in BREAKS or token.kind == "and"))
    return None


def is_weighty(text: str, start: int, end: int) -> bool:
    """Whether a stretch holds a signed figure, dice, or a word that would change a roll."""
    modifiers = lookup("words", "modifiers")
    for at in range(start, min(end, len(text))):
        before = text[at - 1] if at > start else " "
        if text[at].isdigit() and (before in "+-×*" or text[at + 1 : at + 2] == "d"):
            if text.endswith("ap", 0, at - 1):
                continue
            return True
        if not (before.isascii() and before.isalpha()) and modifiers.words(text, at):
            return True
    return False


def is_remark(tokens: list[Token]) -> bool:
    """An apology, thanks or news from away from the table, with nothing of the game in it."""
    polite = any(token.kind in _COURTESIES or token.form in _COURTESIES for token in tokens)
    return polite and not any(
        token.kind in CONTENT - {"self", "anaphor"} or token.kind in ("retract", "question")
        for token in tokens
    )
