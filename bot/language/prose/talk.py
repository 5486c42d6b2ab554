"""The signs that a phrase with a verb in it tells of something, and orders nothing."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from bot.language.prose.parts import NO_NOUNS
from bot.language.prose.tokens import BREAKS, UNREAD, Token


class Wording(NamedTuple):
    tokens: list[Token]
    verbs: list[Token]
    before: list[Token]
    """What comes before the first verb, but for the actor's own name."""
    after: list[Token]
    """From the first verb on."""

    @property
    def english(self) -> bool:
        return self.verbs[-1].form == "en"


def is_talk(wording: Wording) -> bool:
    return any(sign(wording) for sign in _SIGNS)


def is_subject(token: Token) -> bool:
    return token.mark == "subject" or (token.kind == "unit" and token.mark == "topic")


def _does_not_declare(wording: Wording) -> bool:
    verbs = wording.verbs
    return verbs[-1].form in ("talk", "able") or any(verb.value == "reach" for verb in verbs)


def _is_past(wording: Wording) -> bool:
    return any(token.kind == "past" for token in wording.tokens)


def _has_an_english_subject(wording: Wording) -> bool:
    """ "The goblin attacks", but not "with my sword I attack"."""
    before = [token for token in wording.before if token.kind not in ("intent", "turn")]
    named = any(token.kind in UNREAD or token.kind == "unit" for token in before)
    return wording.verbs[0].form == "en" and named and any(t.mark != "by" for t in before)


def _has_a_japanese_subject(wording: Wording) -> bool:
    return any(map(is_subject, wording.before))


def _is_itself_a_subject(wording: Wording) -> bool:
    """A word straight after the object shows it: "moving to E6 provokes"."""
    return wording.english and any(
        noun.kind in ("unit", "cell") and noun.mark != "of" and word.kind in UNREAD
        for noun, word in pairwise(wording.after)
        if not word.mark
    )


def _reports_damage(wording: Wording) -> bool:
    """ "I hit it for 7"."""
    return wording.english and any(
        (noun.kind, word.kind, word.mark) == ("unit", "number", "to")
        for noun, word in pairwise(wording.after)
    )


def _waits_for_someone(wording: Wording) -> bool:
    """ "Wait for Bob"."""
    closes = wording.english and all(verb.value in NO_NOUNS for verb in wording.verbs)
    return closes and any(t.kind == "unit" and t.mark != "from" for t in wording.after)


def _is_anothers_deed(wording: Wording) -> bool:
    """ボブの回復 is his healing, and ボブの回復をします is healing him."""
    verb = wording.verbs[0]
    owned = any((token.kind, token.mark) == ("unit", "of") for token in wording.before[-1:])
    return owned and not (verb.value == "delay" or (verb.value == "heal" and verb.firm))


def _is_a_heading(wording: Wording) -> bool:
    """A Japanese verb before its nouns, as in 回復はボブに任せる."""
    trailing = next(token for token in reversed(wording.tokens) if token.kind not in BREAKS)
    return not wording.english and not wording.before and trailing.kind == "unknown"


_SIGNS: tuple[Callable[[Wording], bool], ...] = (
    _does_not_declare,
    _is_past,
    _has_an_english_subject,
    _has_a_japanese_subject,
    _is_itself_a_subject,
    _reports_damage,
    _waits_for_someone,
    _is_anothers_deed,
    _is_a_heading,
)
