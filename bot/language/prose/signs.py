"""The signs that a stretch of a message is no order by this speaker, now."""

from collections.abc import Callable

from bot.language.prose.setting import Setting
from bot.language.prose.tokens import CONTENT, NOTHING, Token, token_at
from bot.language.vocabulary import after, lookup

Sign = Callable[[list[Token], Setting], bool]


def is_listed(key: str, token: Token, setting: Setting) -> bool:
    return key in lookup("signs", "words").get(setting.folded.text[token.start : token.end])


def _holds(key: str, tokens: list[Token], setting: Setting) -> bool:
    text = setting.folded.text
    latin = [token.start for token in tokens if text[token.start : token.end].isascii()]
    others = (at for at in range(tokens[0].start, tokens[-1].end) if not text[at].isascii())
    return any(after("signs", key, text, at) for at in (*latin, *others))


def is_a_favour(tokens: list[Token], setting: Setting) -> bool:
    """ "Could you move me to E3?" is put to the referee."""
    return _holds("favour", tokens, setting) and not _holds("asking", tokens, setting)


def _is_actor(token: Token, setting: Setting) -> bool:
    own = token.kind == "unit" and token.value == (setting.actor.id,)
    return own or token.kind in ("self", "own")


def _asks(tokens: list[Token], setting: Setting) -> bool:
    last = tokens[-1]
    marked = last.kind == "question" and not is_listed("mild", last, setting)
    opened = tokens[0].kind == "able" or any(token.form == "able" for token in tokens)
    either = any(token.kind == "or" for token in tokens)
    worded = not either and _holds("asking", tokens, setting)
    return (marked or opened or worded) and not is_a_favour(tokens, setting)


def _supposes(tokens: list[Token], setting: Setting) -> bool:
    return any(token.kind == "condition" for token in tokens)


def _hedges(tokens: list[Token], setting: Setting) -> bool:
    hedged = any(t.kind == "hedge" and not is_listed("mild", t, setting) for t in tokens)
    return hedged and not is_a_favour(tokens, setting)


def _acknowledges(tokens: list[Token], setting: Setting) -> bool:
    """G5了解, 回復ありがとう: thanks that follow what they are for."""
    said = False
    for token in tokens:
        if token.kind in ("agreed", "thanks") and said:
            return True
        said = (token.kind in CONTENT and token.form != "declared") or (said and token.kind != "pause")
    return False


def _calls_a_friend(tokens: list[Token], setting: Setting) -> bool:
    """ "Bob, go hit B". A name before a colon is the tag of whoever the player speaks as."""
    first, second = tokens[0], token_at(tokens, 1)
    if first.kind != "unit" or _is_actor(first, setting) or not first.value:
        return False
    friend = setting.view.relation(setting.actor, setting.view.by_id[first.value[0]]) == "ally"
    if not friend or second.kind in ("to", "object", "of") or setting.words(second) in (":", "："):
        return False
    verbs = [token for token in tokens if token.kind == "verb" and token.form != "en"]
    cared_for = any(verb.value == "heal" for verb in verbs) or second.kind == "weapon"
    return second.kind == "subject" or not cared_for


def _is_over(tokens: list[Token], setting: Setting) -> bool:
    """The last Japanese verb gives its tense to all before it. A player may narrate in the past."""
    verb = next((token for token in reversed(tokens) if token.kind == "verb"), NOTHING)
    if verb.form != "talk" or any(_is_actor(t, setting) for t in tokens if t.kind == "unit"):
        return False
    text = setting.folded.text
    ends = (at for at in range(verb.start + 1, verb.end + 1))
    return any(after("signs", "done", text, at) for at in ends) and not any(
        after("signs", "not_done", text, at) for at in range(verb.start + 1, verb.end + 1)
    )


OF_A_SENTENCE: tuple[Sign, ...] = (
    _asks,
    _supposes,
    _hedges,
    _acknowledges,
    _calls_a_friend,
    _is_over,
)


def _tells_of_the_past(tokens: list[Token], setting: Setting) -> bool:
    """ "E3 it is" and "my target is A" state a choice, where "A is close" states a fact."""
    for index, token in enumerate(tokens):
        before = token_at(tokens, index - 1)
        chosen = before.kind in ("anaphor", "verb", "turn") and is_listed("copula", token, setting)
        if token.kind == "past" and not chosen:
            return True
        if token.kind == "participle" and before.kind in ("intent", "unit"):
            return not (before.kind == "unit" and _is_actor(before, setting)) and index < 3
    return False


def _has_another_subject(tokens: list[Token], setting: Setting) -> bool:
    for token, following in zip(tokens, tokens[1:], strict=False):
        if token.kind == "unit" and not _is_actor(token, setting):
            english = following.form == "en" and token is tokens[0]
            if english or following.kind == "subject":
                return True
    return False


OF_A_PHRASE: tuple[Sign, ...] = (_tells_of_the_past, _has_another_subject)
