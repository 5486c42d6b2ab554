"""Naming back the words of a message that could not be used."""

from itertools import chain, pairwise

from rapidfuzz import fuzz, process

from bot.language.prose.gear import fitting
from bot.language.prose.ledger import is_weighty
from bot.language.prose.message import Prose
from bot.language.prose.parts import BLOWS
from bot.language.prose.tokens import BREAKS, NOTHING, UNREAD, Token
from bot.language.text import fold
from bot.language.translations import by_name
from engine import limits
from engine.refusal import Refusal

_TARGETING = BLOWS | {"delay", "face", "mount", "cling"}
_AIMS = frozenset({"unit", "cell"})
_ALIKE = 70
"""Out of 100."""
_BEFORE_A_NAME = frozenset({"unit", "toward"})
_NAME_ENDS = BREAKS | {"unit", "enemy", "anaphor", "self", "cell", "toward", "using", "and"}


def quoted(prose: Prose, unread: list[Token]) -> str:
    """The first stretch of unread words. Words that we lack are likelier the cause than ours."""
    if not unread:
        return ""
    first = last = _culprit(prose, unread)
    for token in unread:
        if token.start >= last.end and not prose.folded.text[last.end : token.start].strip():
            alike = (token.kind in UNREAD) == (first.kind in UNREAD or first.kind == "number")
            last = token if alike else last
    return prose.folded.original(first.start, last.end)[: limits.NAME_LENGTH]


def _culprit(prose: Prose, unread: list[Token]) -> Token:
    weighty = (token for token in unread if is_weighty(prose.folded.text, token.start, token.end))
    foreign = (token for token in unread if token.kind in UNREAD or token.kind == "aside")
    figures = (token for token in unread if token.kind == "number")
    unnamed = (token for token in unread if token.kind != "unit")
    return next(chain(weighty, foreign, figures, unnamed, unread))


def lacked(prose: Prose, unread: list[Token]) -> str:
    """What an offer leaves out, for its writer to see: above all, what might change a roll."""
    text = prose.folded.text
    weighty = [token for token in unread if is_weighty(text, token.start, token.end)]
    special = [
        token for token in unread if token.mark == "special" or token.kind in ("again", "mark")
    ]
    foreign = [token for token in unread if token.kind in ("unknown", "aside")]
    arms = [t for t in unread if t.kind == "arm" and not _is_carried(prose, t)]
    figures = [token for token in unread if token.kind == "number"]
    return quoted(prose, weighty or special or arms or foreign or figures)


def _is_carried(prose: Prose, arm: Token) -> bool:
    return bool(fitting(arm.value, prose.folded.text[arm.start : arm.end], prose.actor.weapons))


def rules_out_a_guess(prose: Prose, unread: list[Token], refusal: Refusal) -> bool:
    """It asks plainly for what cannot be had, so any offer would be something else."""
    weighty = any(is_weighty(prose.folded.text, token.start, token.end) for token in unread)
    special = any(token.mark == "special" for token in unread)
    absent = missing_namesake(prose, unread) is not None
    return weighty or special or absent or refusal.code in ("cannot", "too_big")


def complaint(prose: Prose, unread: list[Token]) -> Refusal:
    if not unread:
        return Refusal("not_understood", "language.no_action")
    token, word = _culprit(prose, unread), quoted(prose, unread)
    earlier = [t for t in prose.tokens if t.end <= token.start and t.kind != "filler"]
    before = earlier[-1] if earlier else NOTHING
    if is_weighty(prose.folded.text, token.start, token.end):
        return Refusal("not_understood", "language.unused_word", word=word)
    if name := _lacked_spell(prose, token) or _lacked_weapon(prose, unread, token, before):
        return _not_carried(prose, name[: limits.NAME_LENGTH])
    if missing := missing_namesake(prose, unread):
        return missing
    verbs = [t.value if t.kind == "verb" else "" for t in earlier if t.kind not in _BEFORE_A_NAME]
    spare = before.kind == "unit" and word.islower()  # It has its target, and this is no name.
    if token.kind in UNREAD and verbs and verbs[-1] in _TARGETING and not spare:
        unknown = prose.setting.unknown(word, verbs[-1])
        either = verbs[-1] == "magic" and unknown.reason == "language.unknown_unit"
        return Refusal(unknown.code, "language.unit_or_spell", name=word) if either else unknown
    reason = "language.unknown_word" if token.kind in UNREAD else "language.unused_word"
    return Refusal("not_understood", reason, word=word)


def missing_namesake(prose: Prose, unread: list[Token]) -> Refusal | None:
    """A name whose letter or number nobody has: Goblin 2, who is not there."""
    verb = next((t.value for t in reversed(prose.tokens) if t.kind == "verb"), "")
    for unit in prose.tokens:
        if unit.kind == "unit" and not unit.value and unit in unread:
            return prose.setting.unknown(prose.setting.words(unit), verb)
    for unit, number in pairwise(prose.tokens):
        if (unit.kind, number.kind) == ("unit", "number") and number in unread and verb != "heal":
            apart = prose.folded.text[unit.end : number.start].strip(" #")
            if not apart and not is_weighty(prose.folded.text, number.start, number.end + 1):
                return prose.setting.unknown(prose.folded.original(unit.start, number.end), verb)
    return None


def _not_carried(prose: Prose, name: str) -> Refusal:
    carried = by_name([weapon.name for weapon in prose.actor.weapons])
    near = process.extractOne(fold(name), list(carried), scorer=fuzz.ratio, score_cutoff=_ALIKE)
    if near:
        return Refusal("cannot", "language.near_weapon", name=name, meant=carried[near[0]])
    return Refusal("cannot", "language.unknown_weapon", name=name)


def _lacked_spell(prose: Prose, token: Token) -> str:
    """The X of `cast X at the orc` and `魔法 オーク X`: it has its aim, so X is no unit."""
    tokens, text = prose.tokens, prose.folded.text
    cast = next((t for t in tokens if t.value == "magic" and t.end <= token.start), None)
    if cast is None or token.kind not in UNREAD:
        return ""
    rest = [t for t in tokens if t.start >= cast.end]
    earlier = [t for t in rest if t.end <= token.start and t.kind in _NAME_ENDS]
    later = [t for t in rest if t.start >= token.end and t.kind in _NAME_ENDS]
    if any(t.kind == "weapon" for t in rest) or not any(t.kind in _AIMS for t in rest):
        return ""
    # After its aim, only in the typed form: in a sentence, what follows may be any remark.
    typed = cast.form != "en" and text[cast.end : cast.end + 1] == " "
    if earlier and not (typed and not later and all(t.kind in _AIMS for t in earlier)):
        return ""
    if not (typed or cast.form == "en"):
        return ""
    start, end = (earlier or [cast])[-1].end, later[0].start if later else len(text)
    return prose.folded.original(start, end).strip()


def _lacked_weapon(prose: Prose, unread: list[Token], token: Token, before: Token) -> str:
    """ "With X", or 「Xで」."""
    later = [t for t in prose.tokens if t.start >= token.end]
    if token.kind not in UNREAD:
        arm = next((t for t in unread if t.kind == "arm" and not _is_carried(prose, t)), None)
        return prose.setting.words(arm) if arm else ""
    named = next((t for t in later if t.kind not in ("of", "object")), NOTHING)
    if named.value == "magic" and named.form != "en":
        return quoted(prose, unread)  # スリープの魔法
    wielded = before.kind == "using" or (bool(later) and later[0].kind == "by")
    strikes = any(t.kind == "verb" and t.value in BLOWS for t in prose.tokens)
    return quoted(prose, unread) if wielded and strikes else ""
