"""Messages that are read whole as an order, and yet are as often said in passing."""

import re
from collections.abc import Callable
from itertools import pairwise

from bot.language.prose.message import Prose
from bot.language.prose.parts import BLOWS, family
from bot.language.prose.signs import is_listed
from bot.language.prose.tokens import CONTENT, Token
from bot.language.typed import parse_typed

_DIE = re.compile(r"d(?:4|6|8|10|12|20)")
_ECHO = re.compile(r"(?:[^ぁ-ゖ]|です|だ|や)よ?ね(?![ぁ-ゖ])")
_NAMES = frozenset({"unit", "cell", "weapon", "skill", "turn", "arrow", "degrees", "times"})
_MUSING = ("filler", "ending", "final", "thanks", "anaphor", "unit", "topic", "and", "therefore")
_CLOSING = ("end", "wait", "delay")


def is_certain(prose: Prose) -> bool:
    return not any(doubt(prose) for doubt in _DOUBTS)


def _of(prose: Prose, *kinds: str) -> list[Token]:
    return [token for token in prose.tokens if token.kind in kinds]


def _text(prose: Prose, token: Token) -> str:
    return prose.folded.text[token.start : token.end]


def _acknowledges(prose: Prose) -> bool:
    """E3に移動ね and E3、了解 repeat what somebody else has said."""
    first = next(token.start for token in prose.tokens if token.kind in CONTENT)
    agrees = any(token.start > first for token in _of(prose, "agreed"))
    return agrees or _ECHO.search(prose.folded.original(first)) is not None


def _praises(prose: Prose) -> bool:
    """ "Solid hit on the orc" tells of one."""
    pairs = pairwise(prose.tokens)
    described = any(word.form == "adjective" and verb.kind == "verb" for word, verb in pairs)
    return described and not _of(prose, "intent")


def _tells_how_after(prose: Prose) -> bool:
    """In "I stab the orc, walking to E3", the walk may well come first."""
    verbs = _of(prose, "verb")
    return not _of(prose, "link", "and", "after") and any(
        blow.value == "attack" and move.value in family("move") and "ing" in _text(prose, move)
        for blow, move in pairwise(verbs)
    )


def _only_names_a_cell(prose: Prose) -> bool:
    """With no verb and no "to", any word besides makes it a remark: "yeah, E3". So may D6 be."""
    cells = _of(prose, "cell")
    if not cells or _of(prose, "verb", "weapon", "arm"):
        return False
    if any(is_listed("placing", token, prose.setting) for token in prose.tokens):
        return True
    if _of(prose, "length") and not _of(prose, "heading"):
        return True  # E3まで2マス tells how far it is.
    if _of(prose, "to", "toward", "please", "intent"):
        return False
    mused = _of(prose, *_MUSING) or prose.tokens[-1].kind == "link"
    return bool(mused) or all(_DIE.fullmatch(_text(prose, cell)) for cell in cells)


def _names_nothing_here(prose: Prose) -> bool:
    """ "I turn around" and 終わりです are said of much besides this board."""
    if _of(prose, *_NAMES) or _gives_a_way(prose):
        return False
    verbs = _of(prose, "verb")
    if verbs and all(verb.value == "end" for verb in verbs) and _has_acted(prose):
        return False
    terms = [verb for verb in verbs if verb.mark in ("", "please")]
    if any(verb.form != "en" or verb.value in _CLOSING for verb in terms):
        return False
    ahead = any(heading.value.value == "0" for heading in _of(prose, "heading"))
    if ahead and _of(prose, "anaphor", "enemy") and any(verb.value in BLOWS for verb in terms):
        return False
    told = any(_text(prose, word).isascii() for word in _of(prose, "intent"))
    if told and prose.view.exploring and _of(prose, "door"):
        return False
    japanese = not prose.folded.text.isascii() and all(verb.form != "en" for verb in verbs)
    heals = any(verb.value == "heal" for verb in verbs) and _of(prose, "self", "own", "ally")
    if (japanese and _of(prose, "enemy", "item", "door", "heading")) or (heals and not told):
        return False
    return parse_typed(prose.folded, prose.view, prose.actor) is None


def _gives_a_way(prose: Prose) -> bool:
    """ "Two down" is a tally, and "30 feet up" a height."""
    headings = [token.value for token in _of(prose, "heading")]
    if any(heading.frame == "compass" for heading in headings):
        return True
    counts = [t for t in _of(prose, "length", "number") if not str(t.value).endswith("ft")]
    counts = [count for count in counts if not _text(prose, count).startswith("a step")]
    goes = _of(prose, "verb", "length", "please") or any(h.value == "0" for h in headings)
    return bool(counts) and bool(goes)


def _has_acted(prose: Prose) -> bool:
    turn = prose.view.turn_of(prose.actor.id)
    return turn is not None and bool(turn.deeds)


_DOUBTS: tuple[Callable[[Prose], bool], ...] = (
    _acknowledges,
    _praises,
    _tells_how_after,
    _only_names_a_cell,
    _names_nothing_here,
)
