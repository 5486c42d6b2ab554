"""Reading free text: lexing, moods, sentences, nouns, parts and clauses, in that order."""

from bot.language.clause import Clause
from bot.language.names import unknown_unit
from bot.language.prose.clauses import clauses_of
from bot.language.prose.lexer import lex
from bot.language.prose.mending import mended
from bot.language.prose.moods import with_moods
from bot.language.prose.nouns import with_nouns
from bot.language.prose.parts import Part
from bot.language.prose.phrases import parts_of
from bot.language.prose.sentences import sentences
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import UNREAD, Token
from bot.language.text import Folded
from engine import limits
from engine.battle import Battle
from engine.refusal import Refusal
from engine.unit import Unit

_DOUBTS = UNREAD | {"hedge", "condition", "negation", "retract"}
_OFF_TOPIC = UNREAD | {"hedge", "not"}
_CONTENT = frozenset(
    {"verb", "unit", "enemy", "ally", "anaphor", "self", "own", "weapon", "arm", "item", "door"}
    | {"skill", "cell", "heading", "arrow", "length", "farthest", "number", "degrees"}
)
_MOST_CONTENT = 10 * limits.CHAIN
"""More verbs and nouns than any declaration holds. The passes that compare them stop here."""
_TARGETING = frozenset({"attack", "shoot", "magic", "heal", "delay", "face", "mount", "cling"})


class Prose:
    def __init__(self, folded: Folded, view: Battle, actor: Unit, commanded: bool) -> None:
        self.folded, self.view, self.actor = folded, view, actor
        self.setting = Setting(folded, view, actor, commanded)
        self.tokens = with_moods(lex(folded, view, actor), folded)
        self.sentences = sentences(self.tokens, folded.text)

    def declared(self) -> list[Clause]:
        if sum(token.kind in _CONTENT for token in self.tokens) > _MOST_CONTENT:
            if self.setting.commanded:
                raise Refusal("too_big", "language.long_chain", limit=limits.CHAIN)
            return []
        parts = [part for s in self.sentences if not s.asks for part in self._parts(s.tokens)]
        tidy = not any(token.form == "offstage" for token in self.tokens) and all(
            tokens and not any(token.kind in _DOUBTS or token.form == "talk" for token in tokens)
            for tokens, _ in self.sentences
        )
        return clauses_of(mended(parts), self.setting, tidy)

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
        return clauses_of(mended(parts), self.setting, tidy=True)

    def complaint(self) -> Refusal | None:
        """Names the first word that could not be read, if there is one."""
        before = ""
        for token in self.tokens:
            if token.kind in UNREAD:
                word = self.folded.original(token.start, token.end)[: limits.NAME_LENGTH]
                if before in _TARGETING:
                    return unknown_unit(word, self.view)
                if before == "using":
                    return Refusal("cannot", "language.unknown_weapon", name=word)
                return Refusal("not_understood", "language.unknown_word", word=word)
            if token.kind not in ("unit", "filler", "toward"):
                before = token.value if token.kind == "verb" else token.kind
        return None

    def _parts(self, tokens: list[Token]) -> list[Part]:
        nouns = with_nouns(tokens, self.view, self.actor, self.folded.text)
        return parts_of(nouns, self.view, self.actor)
