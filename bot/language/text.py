"""Folding away the differences of width, case and kana that carry no meaning."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

_PLAIN = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)} | str.maketrans(
    "’‘´“”〝〟‐‑‒–—―−〜\t\r", '\'\'\'""""-------~ \n'
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u2060\ufeff\ufe0e\ufe0f"))
# A character with its accents or voicing marks, which NFKC may join into one.
_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f\u1160-\u11ff]{0,4}", re.DOTALL)


@lru_cache(maxsize=8192)
def _fold_cluster(cluster: str) -> str:
    plain = unicodedata.normalize("NFKC", cluster.translate(_PLAIN))
    return plain.lower().translate(_PLAIN).translate(_INVISIBLE)


def fold(text: str) -> str:
    """NFKC, in lower case, with katakana as hiragana and one form of each quote and dash."""
    return "".join(map(_fold_cluster, _CLUSTER.findall(text)))


class Folded:
    """Folded text that can give back the original characters of any part."""

    def __init__(self, source: str) -> None:
        self.source = source
        clusters = _CLUSTER.findall(source)
        parts = list(map(_fold_cluster, clusters))
        starts = accumulate(map(len, clusters), initial=0)
        self._origins = [at for part, at in zip([*parts, " "], starts, strict=True) for _ in part]
        self.text = "".join(parts)

    def original(self, start: int, end: int | None = None) -> str:
        return self.source[self._origins[start] : self._origins[-1 if end is None else end]]


def is_latin(character: str) -> bool:
    return "a" <= character <= "z" or "à" <= character <= "ž"


def is_kana(character: str) -> bool:
    return "ぁ" <= character <= "ゖ" or character == "ー"


def is_kanji(character: str) -> bool:
    return "一" <= character <= "鿿" or character == "々"


def is_boundary(text: str, at: int) -> bool:
    """Whether a word may end here: not inside a Latin word or a number."""
    if not 0 < at < len(text):
        return True
    before, after = text[at - 1], text[at]
    if before > "ž":
        return True
    return not (is_latin(before) and is_latin(after)) and not (before + after).isdecimal()


def skip(text: str, at: int, characters: str = " ") -> int:
    while at < len(text) and text[at] in characters:
        at += 1
    return at
