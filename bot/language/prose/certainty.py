"""Messages that are read whole as an order, and yet are as often said in passing."""

import re
from collections.abc import Callable
from itertools import pairwise

from bot.language.prose.message import Prose
from bot.language.prose.parts import BLOWS, STANDARD, family
from bot.language.prose.signs import is_listed
from bot.language.prose.tokens import BREAKS, CONTENT, Token
from bot.language.text import is_kana
from bot.language.typed import parse_typed
from bot.language.vocabulary import after

_DIE = re.compile(r"d(?:4|6|8|10|12|20)")
_ECHO = re.compile(r"(?:[^ぁ-ゖ]|です|だ|や)よ?ね(?![ぁ-ゖ])")
_NAMES = frozenset({"unit", "cell", "weapon", "skill", "turn", "arrow", "degrees", "times"})
_MUSING = ("filler", "ending", "final", "thanks", "anaphor", "unit", "topic", "and", "therefore")
_ARTICLE = re.compile(r"\b(?:the|that|this|my) $")
_OATH = re.compile(r"(?:(?:oh|ah|aw|well),? )?(?:shoot|blast) ?[,.!]")
_CHOSEN = re.compile(r"[0-9]で[。!]?$")
_PLAIN_DEEDS = frozenset(
    {"stand", "lie", "crouch", "seek", "heal", "wait", "end", "turn", "about_face", "use"}
)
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


def _awaits_anothers_deed(prose: Prose) -> bool:
    """In "I get ready for the orc to attack", the orc attacks."""
    text = prose.folded.text
    return any(
        text[: unit.start].removesuffix("the ").endswith("for ")
        and text[unit.end : verb.start] == " to "
        for unit in _of(prose, "unit")
        for verb in _of(prose, "verb")
    )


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
    if _of(prose, "to", "toward", "please", "intent") or _CHOSEN.search(prose.folded.text):
        return False
    mused = _of(prose, *_MUSING) or prose.tokens[-1].kind == "link"
    return bool(mused) or all(_DIE.fullmatch(_text(prose, cell)) for cell in cells)


def _is_a_noun_phrase(prose: Prose) -> bool:
    """ "The bow on A" and E3への移動 name an action, as one does to discuss it."""
    if _of(prose, "intent", "please", "link", "and") or len(_of(prose, "verb")) > 1:
        return False
    first = next(token for token in prose.tokens if token.kind in CONTENT)
    if first.kind in ("verb", "weapon", "arm") and _ARTICLE.search(
        prose.folded.text, 0, first.start
    ):
        return True
    last = next(token for token in reversed(prose.tokens) if token.kind not in BREAKS)
    bare = last.kind == "verb" and not is_kana(prose.folded.original(last.end - 1, last.end))
    return bare and prose.folded.text.endswith(("への", "までの"), 0, last.start)


def _states_a_bound(prose: Prose) -> bool:
    """移動はE3まで and "from E5 to E3" may tell how far one could go."""
    verbs = _of(prose, "verb")
    if _of(prose, "intent", "please", "weapon", "arm") or len(verbs) > 1:
        return False
    if not verbs:
        return bool(_of(prose, "from", "leaving"))
    last = next(token for token in reversed(prose.tokens) if token.kind not in BREAKS)
    return prose.folded.text.startswith("は", verbs[0].end) and last.kind not in ("by", "ending")


def _trails_off(prose: Prose) -> bool:
    """ "Attack the orc..." is still being weighed, and "attacking the orc, really" scoffed at."""
    last = prose.tokens[-1]
    if is_listed("scoffing", last, prose.setting):
        return True
    decided = _of(prose, "intent", "please") or any(token.firm for token in prose.tokens)
    return _text(prose, last).endswith(("..", "・・")) and not decided


def _exclaims(prose: Prose) -> bool:
    """ "Shoot, the orc"."""
    return _OATH.match(prose.folded.text) is not None


def _tells_of_life(prose: Prose) -> bool:
    """電話なので待機で asks the table to wait."""
    leaves = any(token.value == "disengage" for token in prose.tokens) and any(
        is_listed("briefly", token, prose.setting) for token in prose.tokens
    )
    away = leaves or any(token.form == "offstage" for token in prose.tokens)
    return away and not _of(prose, *_NAMES)


def _is_plainly_an_order(prose: Prose) -> bool:
    """Short as it is, nobody says it in passing: "I stand up", "seek", 終わります."""
    if any(is_listed("idiom", token, prose.setting) for token in _of(prose, "filler", "anaphor")):
        return False
    words = [token for token in prose.tokens if token.kind not in BREAKS | {"filler"}]
    verbs = _of(prose, "verb")
    said = [prose.folded.text[verb.start : verb.end] for verb in verbs]
    if _of(prose, "mark") or any(verb.value in STANDARD or verb.mark == "dash" for verb in verbs):
        return True
    if _of(prose, "door") and _of(prose, "toward", "to", "intent"):
        return bool(verbs)
    if (
        any(verb.value == "drink" for verb in verbs)
        or any("turn" in word.split()[1:] for word in said)
        or any(map(_is_a_term, said))
    ):
        return True
    if not verbs or not all(verb.value in _PLAIN_DEEDS for verb in verbs):
        return False
    if verbs[0].form != "en":
        return verbs[0].firm and verbs[0].value != "wait" and said[0].endswith("ます")
    # The simple present after "I" is how players narrate, and how little else is said.
    narrated = _text(prose, words[0]) == "i" and words[1] is verbs[0]
    return narrated and not any(is_listed("idiom", verb, prose.setting) for verb in verbs)


def _is_a_term(verb: str) -> bool:
    end = after("signs", "term", verb, 0)
    return end is not None and (end == len(verb) or not verb.isascii())


def _names_nothing_here(prose: Prose) -> bool:
    """ "Turn around" and 以上です are said of much besides this board."""
    if _of(prose, *_NAMES) or _gives_a_way(prose) or _is_plainly_an_order(prose):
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
    healing = any(verb.value == "heal" for verb in verbs) or _of(prose, "arm")
    heals = healing and _of(prose, "self", "own", "ally")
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
    _awaits_anothers_deed,
    _tells_how_after,
    _only_names_a_cell,
    _is_a_noun_phrase,
    _states_a_bound,
    _trails_off,
    _exclaims,
    _tells_of_life,
    _names_nothing_here,
)
