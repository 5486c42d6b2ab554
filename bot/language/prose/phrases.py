"""Gathering a sentence's nouns round its verbs, in either word order."""

from bot.language.prose.parts import SLOTS, Part, family, leader, slot_of
from bot.language.prose.tokens import BREAKS, UNREAD, Token, divided, token_at
from engine.battle import Battle
from engine.unit import Unit

_PHRASE_ENDS = BREAKS | {"and", "instead", "negation"}
_NO_NOUNS = frozenset({"end", "wait", "seek", "lie", "stand", "crouch", "land", "surface"})


def parts_of(tokens: list[Token], view: Battle, actor: Unit) -> list[Part]:
    """Nothing, if the sentence is about somebody else or mixes deeds with talk of them."""
    if _calls_an_ally(tokens, view, actor):
        return []
    parts: list[Part] = []
    corrects = sorry = meant = False
    last_verb = max((token.end for token in tokens if token.kind == "verb"), default=0)
    for phrase in divided(_listed(tokens), _PHRASE_ENDS):
        found = _Phrase(phrase, actor, phrase[-1].end >= last_verb).parts()
        if found is None:
            return []
        kinds = {token.kind for token in phrase}
        for part in found:
            part.intended = part.intended or meant
        # The "I" of "I stay here and wait" covers both halves.
        meant = phrase[-1].kind == "and" and "intent" in kinds
        sorry = sorry or "apology" in kinds
        if found:
            first = found[0]
            # After an apology, only a noun by itself is a correction: ごめんBで.
            restates = sorry and not (first.verb or first.unread)
            first.amends = "amend" in kinds
            first.corrects = corrects or restates or first.amends or "instead_after" in kinds
            corrects = sorry = False
        corrects = corrects or phrase[-1].kind == "instead"
        parts += found
    # A correction with nothing after it takes back what came before.
    return [*parts, Part(corrects=True)] if corrects else parts


def _calls_an_ally(tokens: list[Token], view: Battle, actor: Unit) -> bool:
    if (
        len(tokens) < 2
        or tokens[0].kind != "unit"
        or tokens[0].mark not in ("", "topic", "subject")
    ):
        return False
    others = [view.by_id[id_] for id_ in tokens[0].value.ids if id_ != actor.id]
    if tokens[0].mark:
        return bool(others) and tokens[1].kind == "pause"
    if _is_done_for_them(tokens) or token_at(tokens, 2).kind == "instead":
        return False
    asking = tokens[1].kind in ("pause", "unit") or any(token.mark == "please" for token in tokens)
    return asking and any(view.relation(actor, other) == "ally" for other in others)


def _is_done_for_them(tokens: list[Token]) -> bool:
    """ボブさん、回復しますね tells him what he will get."""
    verbs = [token for token in tokens if token.kind == "verb"]
    alone = not any(token.kind == "unit" for token in tokens[1:])
    favours = all(v.value in ("heal", "delay") and v.firm and v.mark != "please" for v in verbs)
    return alone and favours and bool(verbs)


def _listed(tokens: list[Token]) -> list[Token]:
    """Joins the units of a list, so that its commas and "and" do not end the phrase."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        between = kept and index + 1 < len(tokens) and kept[-1].kind == tokens[index + 1].kind
        if between and token.kind in ("and", "pause") and kept[-1].kind == "unit":
            kept[-1].mark = "with" if index > 1 or token.kind == "and" else kept[-1].mark
        else:
            kept.append(token)
    return kept


class _Phrase:
    def __init__(self, tokens: list[Token], actor: Unit, last: bool) -> None:
        self.tokens, self.actor, self.last = tokens, actor, last
        self.helps = any(t.kind == "weapon" or t.value in ("heal", "support") for t in tokens)
        self.found = [Part()]
        self.closed = False
        """A Japanese verb that has its nouns takes no more."""

    def parts(self) -> list[Part] | None:
        tokens = self.tokens
        cut = next((i for i, token in enumerate(tokens) if token.kind == "not"), len(tokens))
        if tokens[-1].kind == "negation" and not any(t.form == "declared" for t in tokens):
            return []
        tokens = tokens[:cut]
        verbs = [token for token in tokens if token.kind == "verb"]
        if any(verb.form == "negated" for verb in verbs):
            return []
        if verbs and self.is_talk(tokens, verbs):
            return [] if self.is_colour(tokens, verbs) else None
        if not verbs and self.says_where_another_is(tokens):
            return None
        for token in tokens:
            self.take(token)
        unread = [token for token in tokens if token.kind in UNREAD]
        for part in self.found:
            part.unread, part.firm = unread, bool(unread) and unread[-1].firm
            part.intended = any(t.kind == "intent" or self.is_actor(t) for t in tokens)
        return [part for part in self.found if part.verb or part.nouns]

    def is_actor(self, token: Token) -> bool:
        return token.kind == "unit" and token.value.ids == (self.actor.id,)

    def says_where_another_is(self, tokens: list[Token]) -> bool:
        another = any(_is_subject(t) and t.kind == "unit" and not self.is_actor(t) for t in tokens)
        return another and any(SLOTS.get(token.kind) == "place" for token in tokens)

    def is_colour(self, tokens: list[Token], verbs: list[Token]) -> bool:
        """Talk that leaves the rest of its sentence alone: ゴブリンの攻撃をかわし、斬りつける."""
        others = [token for token in tokens if not self.is_actor(token)]
        if any(SLOTS.get(token.kind) == "place" or _is_subject(token) for token in others):
            return False
        leads_on = verbs[0].form != "en" and tokens[-1].kind in ("pause", "link") and not self.last
        return leads_on or not any(token.kind == "unit" for token in others)

    def is_talk(self, tokens: list[Token], verbs: list[Token]) -> bool:
        first, last = tokens.index(verbs[0]), verbs[-1]
        if last.form in ("talk", "able") or any(verb.value == "reach" for verb in verbs):
            return True
        others = [token for token in tokens[:first] if not self.is_actor(token)]
        if verbs[0].form == "en" and any(t.kind in UNREAD or t.kind == "unit" for t in others):
            return not all(token.mark == "by" for token in others if token.kind != "intent")
        if last.form == "en" and any(map(_runs_on, tokens[first:], tokens[first + 1 :])):
            return True
        closes = last.form == "en" and all(verb.value in _NO_NOUNS for verb in verbs)
        if closes and any(t.kind == "unit" and t.mark != "from" for t in tokens[first:]):
            return True  # "Wait for Bob."
        if any(token.kind == "past" for token in tokens):
            return True
        if others and others[-1].kind == "unit" and others[-1].mark == "of":
            # ボブの回復 is his healing, and ボブの回復をします is healing him.
            return not (verbs[0].value == "delay" or (verbs[0].value == "heal" and verbs[0].firm))
        # A Japanese verb before its nouns is a heading, as in 回復はボブに任せる.
        trailing = next(token for token in reversed(tokens) if token.kind not in BREAKS)
        if last.form != "en" and not others and trailing.kind == "unknown":
            return True
        return any(map(_is_subject, others))

    def take(self, token: Token) -> None:
        if token.kind == "verb":
            if token.form not in ("talk", "able"):
                self.verb(token)
        elif token.kind == "or":
            self.found[-1].either = True
        elif token.kind in SLOTS and not self.is_aside(token):
            if not self.accepts(self.found[-1], token):
                self.found.append(Part())
                self.closed = False
            self.found[-1].nouns.append(token)

    def is_aside(self, token: Token) -> bool:
        if self.is_actor(token):
            leads = token is self.tokens[0] and token.form == "unit" and not token.mark
            return not self.helps or leads or token.mark in ("topic", "subject")
        return token.kind != "weapon" and token.mark in ("topic", "subject")

    def verb(self, token: Token) -> None:
        part = self.found[-1]
        if part.verb and (lead := leader(part.verb, token)) and not part.either:
            part.verb = lead
        elif part.verb or (token.value in _NO_NOUNS and part.nouns):
            self.found.append(Part(token, either=part.either and not part.of("cell", "unit")[1:]))
        else:
            part.verb = token
        self.closed = token.form != "en" and bool(self.found[-1].slots - {"thing"})

    def accepts(self, part: Part, noun: Token) -> bool:
        if part.verb is None or (part.either and noun.kind in ("cell", "unit", "heading")):
            return True
        if self.closed or part.action in _NO_NOUNS:
            return noun.kind == "weapon" and part.action in family("strike")
        if part.action in family("move") + family("face"):
            if noun.kind == "unit":
                return not part.of("cell", "unit")
            return slot_of(noun) == "place" and (part.action in family("move") or not part.nouns)
        return True


def _runs_on(noun: Token, following: Token) -> bool:
    """A word straight after the object makes the phrase a subject: "moving to E6 provokes"."""
    if (noun.kind, following.kind, following.mark) == ("unit", "number", "to"):
        return True  # "I hit it for 7."
    bare = following.kind in UNREAD and not following.mark
    return bare and noun.kind in ("unit", "cell") and noun.mark != "of"


def _is_subject(token: Token) -> bool:
    return token.mark == "subject" or (token.kind == "unit" and token.mark == "topic")
