"""Reading free text: lexing, moods, sentences, nouns, parts and clauses, in that order."""

from bot.language.clause import Clause, Referent
from bot.language.prose.clauses import clauses_of
from bot.language.prose.ledger import PLAIN, Ledger, is_remark, is_weighty
from bot.language.prose.lexer import lex
from bot.language.prose.marks import with_marks
from bot.language.prose.mending import mended
from bot.language.prose.moods import with_moods
from bot.language.prose.nouns import with_nouns
from bot.language.prose.parts import BLOWS, Part
from bot.language.prose.phrases import parts_of
from bot.language.prose.pictures import is_illustration
from bot.language.prose.senses import settle_senses
from bot.language.prose.sentences import sentences
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import CONTENT, UNREAD, Token
from bot.language.text import Folded
from engine import limits
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import View

_DOUBTS = UNREAD | {"hedge", "condition", "negation", "retract"}
_OFF_TOPIC = UNREAD | {"hedge", "not"}
_COSTS = ("1", "2", "3", "4")
_MOST_CONTENT = 10 * limits.CHAIN
"""More verbs and nouns than any declaration holds. The passes that compare them stop here."""


class Prose:
    def __init__(self, folded: Folded, view: View, actor: Unit, commanded: bool) -> None:
        self.folded, self.view, self.actor = folded, view, actor
        self.ledger = Ledger(folded.text)
        self.setting = Setting(folded, view, actor, commanded, self.ledger)
        tokens, self.asides = lex(folded, view, actor)
        self.tokens = with_moods(tokens, folded)
        settle_senses(self.tokens, folded.text)
        self.sentences = sentences(self.tokens, folded.text, self.ledger)

    @property
    def is_too_long(self) -> bool:
        return sum(token.kind in CONTENT for token in self.tokens) > _MOST_CONTENT

    def declared(self) -> list[Clause]:
        """The likeliest reading. It is the whole message only if nothing is left `unread`."""
        if self.is_too_long:
            if self.setting.commanded:
                raise Refusal("too_big", "language.long_chain", limit=limits.CHAIN)
            return []
        parts = [part for s in self.sentences if not s.asks for part in self._parts(s.tokens)]
        tidy = not any(token.form == "offstage" for token in self.tokens) and all(
            tokens and not any(token.kind in _DOUBTS or token.form == "talk" for token in tokens)
            for tokens, _ in self.sentences
        )
        clauses = clauses_of(mended(parts, self.setting), self.setting, tidy)
        self._refer_back(clauses)
        clauses, marks = with_marks(clauses, self.tokens)
        self.ledger.spend(marks)
        self.ledger.settle(clauses)
        self.ledger.spend(aside for aside in self.asides if is_illustration(aside, clauses))
        return clauses

    def _refer_back(self, clauses: list[Clause]) -> None:
        """In "the orc is hurt, so I shoot it", "it" is the only other unit that is named."""
        named = {t.value for t in self.tokens if t.kind == "unit" and t.value != (self.actor.id,)}
        reasoned = any(token.kind == "therefore" for token in self.tokens)
        if not reasoned or len(named) != 1 or len(clauses) != 1:
            return
        referent, clause = Referent(*named), clauses[0]
        fits = clause.verb in BLOWS and self.setting.is_friend(referent) == (clause.verb == "heal")
        if fits and clause.units == [Referent(())]:
            clause.units = [referent]

    def unread(self) -> list[Token]:
        """The words that `declared` has not accounted for."""
        text = self.folded.text
        said = [t for t in self.tokens if t.value == "speech" and is_weighty(text, t.start, t.end)]
        asides = [aside for aside in self.asides if not self._is_idle(aside)]
        return sorted([*self.ledger.unspent(self.tokens), *said, *asides], key=lambda t: t.start)

    def _is_idle(self, aside: Token) -> bool:
        """Whether an aside is only a note of the cost, or a remark."""
        if aside.form == "picture":
            return self.ledger.is_spent(aside)
        if aside.value in _COSTS and not self.folded.text[aside.start - 1].isascii():
            return True  # 移動(1)E3
        tokens, nested = lex(Folded(aside.value.replace("(", " ")), self.view, self.actor)
        if nested or is_weighty(self.folded.text, aside.start, aside.end):
            return False
        return is_remark(tokens) or all(token.kind in PLAIN for token in tokens)

    def asked(self) -> list[Clause]:
        """The actions of the last question, if it is about nothing else."""
        tokens = next((s.tokens for s in reversed(self.sentences) if s.asks), [])
        if len(tokens) > _MOST_CONTENT or any(token.kind in _OFF_TOPIC for token in tokens):
            return []
        verbs = [token for token in tokens if token.kind == "verb"]
        for verb in verbs:
            verb.form = "declared" if verb.form in ("able", "talk") else verb.form
            if verb.value == "reach":
                at_unit = any(token.kind == "unit" for token in tokens)
                verb.value = "attack" if at_unit else "walk"
        for token in tokens:
            token.kind = "link" if token.kind == "condition" else token.kind
        parts = [part for part in self._parts(tokens) if part.nouns] if verbs else []
        return with_marks(clauses_of(mended(parts, self.setting), self.setting, tidy=True), tokens)[
            0
        ]

    def _parts(self, tokens: list[Token]) -> list[Part]:
        nouns = with_nouns(tokens, self.view, self.actor, self.folded.text)
        return parts_of(nouns, self.setting)
