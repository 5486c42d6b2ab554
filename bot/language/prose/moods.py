"""Whether a Japanese verb declares, which the words after it decide.

Only endings known to declare are accepted, so that the past, a wish, a request or a form that
nobody listed all come out as talk. Afterwards a verb's form is one of `declared`, `joined`
(to what follows), `willed` (行こう), `negated`, `able`, `talk`, or `en` for English, whose mood
comes before it.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from bot.language.prose.parts import BLOWS
from bot.language.prose.tokens import BREAKS, NOTHING, Token, token_at
from bot.language.text import Folded, is_kana

_FIRM = re.compile(
    "(?:する|(?<![てでざ]い)(?<!あり)(?<=[いきぎしちびみり])ます|(?<![思しょおこそとろよ])[うくぐつぶむ])"
    "[ねよわぞぜ]?$"
)
_NOUNS = frozenset(
    {"unit", "cell", "heading", "length", "number", "weapon", "arm", "enemy", "self"}
)
# The form that a verb has after one more word, by the kind of that word.
_AFTER_ANY = {
    **dict.fromkeys(("ending", "by", "please", "instead_after", "resolve"), "plain"),
    **{"te": "te", "later": "te", "able": "able", "willed": "willed"},
}
_AFTER_FORM = {
    ("from", "te"): "te",
    ("from", "noun"): "te",
    ("quote", "te"): "te",
    ("final", "noun"): "noun",
}
_CLOSED = {
    "negated": dict.fromkeys(("ending", "by", "te"), "negated"),
    "able": dict.fromkeys(("ending", "by", "te"), "able"),
    "willed": {"ending": "willed", "resolve": "plain"},
}
_HEADED = _NOUNS - {"length", "number"} | {"verb"}
_CHOICES = _NOUNS | {"verb", "ending"}
_MODIFIED = frozenset({"heading", "filler", "intent", "turn", "enemy", "anaphor", "later"})
"""Nouns that a verb before them describes, as in 移動する前に."""
_SPOILERS = frozenset(
    {
        "quote",
        "thanks",
        "agreed",
        "apology",
        "amend",
        "final",
        "subject",
        "of",
        "hedge",
        "condition",
        "past",
        "ka",
        "topic",
        "to",
        "with",
    }
)


def with_moods(tokens: list[Token], folded: Folded) -> list[Token]:
    text = folded.text
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        at += 1
        if token.form == "supposed":
            token.form = "talk"
            result += [token, Token("condition", None, token.end, token.end)]
        elif token.kind == "verb" and token.form != "en":
            at = _read_tail(token, tokens, at, folded)
            result.append(token)
            if token.form in ("joined", "negated"):
                result.append(Token("link", "te", token.end, token.end))
        else:
            result.append(_in_context(token, token_at(tokens, at - 2), token_at(tokens, at), text))
    _settle_narration(result)
    for token, following in pairwise([*result, NOTHING]):
        if token.kind in ("verb", "ending", "unknown") and not _inside(following):
            token.firm = _FIRM.search(text, max(0, token.end - 8), token.end) is not None
    return result


def _settle_narration(tokens: list[Token]) -> None:
    """A gesture is colour, and so is how a weapon is held when no blow is struck with it."""
    strikes = any(token.kind == "verb" and token.value in BLOWS for token in tokens)
    for before, token in pairwise([NOTHING, *tokens]):
        if token.value == "gesture":
            told = token.form in ("declared", "joined", "en")
            token.kind, token.value, token.form = "filler" if told else "unknown", None, ""
        elif token.kind == "poised" and before.kind in ("weapon", "arm"):
            token.kind = "pause"
            before.kind = before.kind if strikes else "filler"
        elif token.kind == "poised":
            token.kind = "unknown"


def _read_tail(verb: Token, tokens: list[Token], at: int, folded: Folded) -> int:
    """Takes the verb's endings into it, sets its mood, and gives the index after them."""
    form = verb.form
    while longer := _extended(form, token_at(tokens, at), token_at(tokens, at + 1), verb):
        form, verb.end = longer, tokens[at].end
        at += 1
    verb.form = _mood(form, verb, token_at(tokens, at), token_at(tokens, at + 1), folded)
    return at


def _extended(form: str, token: Token, following: Token, verb: Token) -> str | None:
    """The form with one more token, or None if that is no part of the verb."""
    kind = "ending" if token.mark == "ending" and form != "plain" else token.kind
    if kind == "negation":
        return "negated"
    if kind in ("object", "topic", "pause", "with"):
        return form if _carries_on(form, kind, following) else None
    if form == "noun" and _uses(token):
        return token.form  # 自由移動を使って is one verb.
    if form == "bound" and token.end - token.start == 1 and kind == "ending":
        return None  # The だ of 進んだ is the past.
    if form in _CLOSED:
        return _CLOSED[form].get(kind)
    if kind == "request":
        # Only the referee can change the order, so asking for that is declaring it.
        return "plain" if verb.value == "delay" else None
    if kind == "please" and verb.mark != "special":
        verb.mark = "please"
    return _AFTER_FORM.get((kind, form)) or _AFTER_ANY.get(kind)


def _carries_on(form: str, particle: str, following: Token) -> bool:
    """Whether a particle is inside a verb, as in 攻撃をする and 攻撃はしない."""
    done = following.kind in ("ending", "te") or following.mark == "ending"
    used = form == "noun" and particle in ("object", "topic") and _uses(following)
    return following.kind == "negation" or used or (particle == "object" and done)


def _uses(token: Token) -> bool:
    return token.kind == "verb" and token.value == "use" and token.form not in ("supposed", "en")


def _mood(form: str, verb: Token, following: Token, second: Token, folded: Folded) -> str:
    text = folded.text
    if form in ("negated", "able"):
        return form
    touching = following.start == verb.end
    if form == "bound" or (form == "stem" and is_kana(text[verb.start]) and _inside(following)):
        return "talk"
    if following.kind == "unknown" and touching:
        runs_on = form in ("te", "stem") and not is_kana(folded.original(verb.end, verb.end + 1))
        return "joined" if runs_on else "talk"
    describes = form == "plain" and text[verb.end - 1] in "うくぐつぶむる"
    if describes and touching and following.kind in _MODIFIED:
        return "talk"
    if following.kind in _SPOILERS and touching:
        as_noun = form in ("noun", "stem") and following.kind in ("topic", "with", "to")
        # 移動はE3 heads a declaration, and 移動は3マス states a rule.
        return "declared" if as_noun and second.kind in _HEADED else "talk"
    if form == "te" or (form == "stem" and following.kind == "pause"):
        return "joined"
    return "willed" if form == "willed" else "declared"


def _inside(following: Token) -> bool:
    return following.kind not in BREAKS and following.kind not in _NOUNS and bool(following.kind)


def _in_context(token: Token, before: Token, following: Token, text: str) -> Token:
    """Settles the words that have two uses."""
    if token.kind in ("willed", "resolve", "offstage"):
        token.kind, token.form = "unknown", token.kind
    elif token.kind == "excuse":
        token.kind, token.form = "past", "apology"
    elif settle := _TWO_USES.get(token.kind):
        token.kind = settle(_Around(token, before, following, text))
    return token


class _Around(NamedTuple):
    token: Token
    before: Token
    following: Token
    text: str

    @property
    def word(self) -> str:
        return self.text[self.token.start : self.token.end]


def _ka(around: _Around) -> str:
    if around.following.kind in BREAKS or not around.following.kind:
        return "question"
    return "or" if around.before.kind in _CHOICES else "unknown"


def _question(around: _Around) -> str:
    """Not the かな of 柔らかな光."""
    inside = around.following.kind == "unknown" and around.following.start == around.token.end
    return "unknown" if inside and is_kana(around.word[0]) else "question"


def _from(around: _Around) -> str:
    after_a_noun = around.before.kind in _NOUNS or around.before.kind == "te"
    return (
        "therefore" if not after_a_noun and is_kana(around.text[around.token.start - 1]) else "from"
    )


def _negation(around: _Around) -> str:
    """Not the ず of ずばっと."""
    return "unknown" if len(around.word) == 1 and around.following.kind == "unknown" else "negation"


def _quote(around: _Around) -> str:
    joins = around.before.kind in ("unknown", "filler") or around.before.value == "speech"
    return "link" if joins else "condition"


def _before(around: _Around) -> str:
    """ "Before I attack, I move" tells its deeds out of order."""
    return "unknown" if around.before.kind in BREAKS | {"", "filler"} else "link"


def _arrow(around: _Around) -> str:
    pointing = around.word not in "→➡" or _points(around.before, around.following)
    return "arrow" if pointing else "link"


_TWO_USES: dict[str, Callable[[_Around], str]] = {
    "ka": _ka,
    "question": _question,
    "from": _from,
    "negation": _negation,
    "quote": _quote,
    "before": _before,
    "arrow": _arrow,
    "request": lambda a: "hedge",
    "final": lambda a: "hedge" if a.before.kind == "cell" else "final",
    "instead": lambda a: "not" if (a.word, a.following.kind) == ("no", "verb") else "instead",
    "te": lambda a: "te" if a.before.kind == "unit" else "link",
    "later": lambda a: "later" if a.before.kind == "unit" else "link",
}


def _points(before: Token, following: Token) -> bool:
    """Whether → means east, and not "then"."""
    counts = ("length", "number")
    counted = following.kind in (*counts, "to", "object") or before.kind in counts
    beside = "arrow" in (before.kind, following.kind) or not (before.kind or following.kind)
    return beside or (counted and following.kind != "unit")
