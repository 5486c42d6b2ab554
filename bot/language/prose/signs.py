"""The signs that a stretch of a message is no order by this speaker, now."""

from collections.abc import Callable
from itertools import pairwise

from bot.language.prose.setting import Setting
from bot.language.prose.tokens import BREAKS, CONTENT, NOTHING, Token, divided, token_at
from bot.language.vocabulary import after, lookup

_FORBIDDING = frozenset(ending + "な" for ending in "うくぐすつぶむる")

Sign = Callable[[list[Token], Setting], bool]


def is_listed(key: str, token: Token, setting: Setting) -> bool:
    return key in lookup("signs", "words").get(setting.folded.text[token.start : token.end])


def _holds(key: str, tokens: list[Token], setting: Setting) -> bool:
    text = setting.folded.text
    for token in tokens:
        # Japanese may be cut anywhere, so its words are sought inside tokens too.
        last = token.start + 1 if text[token.start : token.end].isascii() else token.end
        if key == "asking" and token.kind in ("verb", "filler"):
            last = token.start + 1  # Not the どう of いどう.
        places = (
            range(token.start, last) if token.kind != "thanks" and token.form != "sought" else ()
        )
        if any(after("signs", key, text, at) for at in places):
            return True
    return False


def is_a_favour(tokens: list[Token], setting: Setting) -> bool:
    """ "Could you move me to E3?" is put to the referee."""
    return _holds("favour", tokens, setting) and not _holds("asking", tokens, setting)


def _is_actor(token: Token, setting: Setting) -> bool:
    own = token.kind == "unit" and token.value == (setting.actor.id,)
    return own or token.kind in ("self", "own")


def _asks(tokens: list[Token], setting: Setting) -> bool:
    last = tokens[-1]
    polite = setting.folded.text.endswith("すか", 0, last.end)
    marked = last.kind == "question" and (polite or not is_listed("mild", last, setting))
    verb = next((token for token in reversed(tokens) if token.kind == "verb"), NOTHING)
    opened = tokens[0].kind == "able" or (verb.form == "able" and setting.words(verb)[-1] == "る")
    either = any(token.kind == "or" for token in tokens)
    worded = not either and _holds("asking", tokens, setting)
    return (marked or opened or worded) and not is_a_favour(tokens, setting)


def _supposes(tokens: list[Token], setting: Setting) -> bool:
    return any(token.kind == "condition" for token in tokens) and not _holds(
        "humble", tokens, setting
    )


def _hedges(tokens: list[Token], setting: Setting) -> bool:
    """An English hedge looks ahead as far as a comma, and a Japanese one back to the start."""
    chunks = divided(tokens, frozenset({"pause"}))
    last = next((c for c in reversed(chunks) if any(t.kind == "verb" for t in c)), tokens)
    hedges = (
        token
        for before, token in pairwise([NOTHING, *tokens])
        if token.kind == "hedge"
        and not is_listed("mild", token, setting)
        and not (before.kind == "intent" and is_listed("resolved", token, setting))
    )
    hedged = any(
        _governs(hedge, tokens, setting)
        for hedge in hedges
        if hedge.start >= last[0].start or not setting.words(hedge).isascii()
    )
    return hedged and not is_a_favour(tokens, setting)


def _governs(word: Token, tokens: list[Token], setting: Setting) -> bool:
    """Whether it bears on the main verb, which comes first in English and last in Japanese."""
    if is_listed("deferring", word, setting):
        now = (t for t in tokens if t.value == "wait" or is_listed("present", t, setting))
        return next(now, None) is None
    if is_listed("others", word, setting):
        return True
    if setting.words(word).isascii():
        return not _opens_as_an_order([t for t in tokens if t.end <= word.start], setting)
    ending = [t for t in tokens if t.start >= word.end and t.kind not in BREAKS | {"filler"}]
    return not (ending and (ending[-1].form == "declared" or ending[-1].firm))


def _opens_as_an_order(tokens: list[Token], setting: Setting) -> bool:
    """ "I shoot the orc", whatever is then said of it."""
    words = [t for t in tokens if t.kind not in ("filler", "pause") and not _is_actor(t, setting)]
    told = any((word.kind, verb.kind) == ("intent", "verb") for word, verb in pairwise(words))
    opens = told or _is_imperative(token_at(words, 0), setting)
    return opens and any(token.kind in CONTENT - {"verb"} for token in words)


def _acknowledges(tokens: list[Token], setting: Setting) -> bool:
    """G5了解, 回復ありがとう: thanks that follow what they are for."""
    said = False
    for token in tokens:
        if token.kind == "agreed" and said:
            return True
        if token.kind == "thanks" and said and not is_listed("mild", token, setting):
            return True
        if token.kind in CONTENT:
            said = token.form not in ("declared", "en")
    return False


def _calls_a_friend(tokens: list[Token], setting: Setting) -> bool:
    """ "Bob, go hit B". A name before a colon is the tag of whoever the player speaks as."""
    first, second = tokens[0], token_at(tokens, 1)
    if first.kind != "unit" or _is_actor(first, setting) or not first.value:
        return False
    friend = setting.view.relation(setting.actor, setting.view.by_id[first.value[0]]) == "ally"
    if not friend or second.kind in ("to", "object", "of") or setting.words(second) in (":", "："):
        return False
    if second.kind in ("past", "subject") or is_listed("state", second, setting):
        return False  # "Bob looks bad" tells of him.
    if any((word.kind, verb.kind) == ("intent", "verb") for word, verb in pairwise(tokens)):
        return False  # "Bob, I heal you."
    favours = [token for token in tokens if token.value in ("heal", "delay")]
    cared_for = any(verb.form != "en" or not _is_imperative(verb, setting) for verb in favours)
    return not (cared_for or second.kind == "weapon" or is_listed("receives", second, setting))


def _forbids(tokens: list[Token], setting: Setting) -> bool:
    """撃つな."""
    return any(
        verb.kind == "verb" and setting.folded.text[verb.end - 1 : word.end] in _FORBIDDING
        for verb, word in pairwise(tokens)
    )


def _is_over(tokens: list[Token], setting: Setting) -> bool:
    """The last Japanese verb gives its tense to all before it. A player may narrate in the past."""
    verb = next((token for token in reversed(tokens) if token.kind == "verb"), NOTHING)
    named = any(_is_actor(token, setting) for token in tokens if token.kind == "unit")
    ornate = any(token.kind == "pause" for token in tokens) and setting.folded.text.endswith(
        ("た", "だ"), 0, verb.end + 1
    )
    narrated = named or (ornate and tokens[-1].start <= verb.end + 1)
    if verb.form not in ("talk", "joined") or narrated:
        return False
    text = setting.folded.text
    return any(
        after("signs", "done", text, at) and not after("signs", "not_done", text, at)
        for at in range(verb.start + 1, verb.end + 1)
    )


def _is_talked_of(tokens: list[Token], setting: Setting) -> bool:
    """撃つのはやめとく, 終了じゃない: the last verb is only what the remark is about."""
    verb = next((token for token in reversed(tokens) if token.kind == "verb"), NOTHING)
    later = [token for token in tokens if token.start >= verb.end]
    if verb.form in ("en", "") or any(token.kind in ("unit", "cell", "weapon") for token in later):
        return False
    text = setting.folded.text
    ends = range(verb.start + 1, verb.end + 1)
    return any(after("signs", "talked_of", text, at) for at in ends)


OF_A_SENTENCE: tuple[Sign, ...] = (
    _is_talked_of,
    _asks,
    _supposes,
    _hedges,
    _acknowledges,
    _calls_a_friend,
    _forbids,
    _is_over,
)


def _tells_of_the_past(tokens: list[Token], setting: Setting) -> bool:
    """ "E3 it is" and "my target is A" state a choice, where "A is close" states a fact."""
    if tokens[0].kind == "unit" and _is_actor(tokens[0], setting):
        return (
            token_at(tokens, 1).kind == "past"
        )  # A player may narrate their own unit in the past.
    for index, token in enumerate(tokens):
        before = token_at(tokens, index - 1)
        chosen = is_listed("copula", token, setting) and (
            before.kind in ("anaphor", "verb", "turn") or _is_imperative(tokens[0], setting)
        )
        if token.kind == "past" and not chosen and _governs(token, tokens, setting):
            return True
        if token.kind == "participle" and before.kind in ("intent", "unit"):
            return index < 3
    return False


def _is_imperative(token: Token, setting: Setting) -> bool:
    return token.kind == "verb" and not setting.words(token).endswith("ing")


def _describes(tokens: list[Token], setting: Setting) -> bool:
    """ゴブリンの魔法こわい, E3が空いてる, ゴブリンはE2."""
    acts = any(token.form in ("declared", "joined", "en", "willed") for token in tokens)
    for first, particle, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        other = first.kind == "unit" and not _is_actor(first, setting)
        owned = other and (particle.kind, third.kind) == ("of", "verb")
        placed = other and (particle.kind, third.kind) == ("topic", "cell")
        judged = first.kind == "cell" and particle.kind in ("topic", "subject")
        if placed or ((owned or judged) and not acts):
            return True
    return False


def _has_another_subject(tokens: list[Token], setting: Setting) -> bool:
    words = [token for token in tokens if token.kind not in ("filler", "intent")]
    if token_at(words, 0).kind == "cell" and token_at(words, 1).form == "en":
        return setting.words(words[1]).endswith("s")  # "E3 looks good."
    for token, following in pairwise(words):
        if token.kind == "unit" and not _is_actor(token, setting):
            acts = following.form == "en" and not is_listed("receives", following, setting)
            english = acts and token is words[0]
            if english or following.kind == "subject":
                return True
    return False


OF_A_PHRASE: tuple[Sign, ...] = (_tells_of_the_past, _describes, _has_another_subject)
