"""Japanese words that we lack, which the lexer has cut round a word that we know."""

from bot.language.prose.tokens import Token
from bot.language.text import Folded, is_kana, is_kanji

_WORD_PARTS = frozenset(
    {"heading", "number", "filler", "intent", "arm", "item", "door", "self", "enemy", "later"}
    | {"turn", "again", "agreed"}
)
"""Kinds whose kanji turn up in other words."""


def with_compounds(tokens: list[Token], folded: Folded) -> list[Token]:
    """A known word inside an unknown one is no word: ホブゴブリン, 名前, 上げる."""
    glued: list[Token] = []
    for token in tokens:
        while glued and _one_word(glued[-1], token, folded):
            token = Token("unknown", None, glued.pop().start, token.end)
        glued.append(token)
    return [token for token in glued if token.kind != "drawl"]


def _one_word(left: Token, right: Token, folded: Folded) -> bool:
    if left.end != right.start:
        return False
    if "unknown" not in (left.kind, right.kind):
        prefixed = left.kind == "filler" and right.kind == "unit"  # ハイオーク
        return prefixed and all("ァ" <= c <= "ー" for c in folded.original(left.start, left.end))
    if left.kind == "unknown" and right.kind in ("unknown", "drawl"):
        return True
    known = left if right.kind == "unknown" else right
    last, first = folded.original(left.end - 1, left.end), folded.original(left.end, left.end + 1)
    if "ァ" <= last <= "ー" and "ァ" <= first <= "ー":
        return known.kind not in ("verb", "pause") or known.form != "noun"
    if known is left and known.kind in ("heading", "number") and is_kana(first):
        return last not in "東西南北"
    return is_kanji(last) and is_kanji(first) and known.kind in _WORD_PARTS
