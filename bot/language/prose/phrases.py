"""Gathering a sentence's nouns round its verbs, in either word order."""

from bot.language.prose.parts import NO_NOUNS, SLOTS, Part, family, leader, slot_of
from bot.language.prose.setting import Setting
from bot.language.prose.talk import Wording, is_subject, is_talk
from bot.language.prose.tokens import BREAKS, UNREAD, Token, divided, token_at
from engine.unit import Unit
from engine.views import View

_PHRASE_ENDS = BREAKS | {"and", "instead", "negation"}


def parts_of(tokens: list[Token], setting: Setting) -> list[Part]:
    """Nothing, if the sentence is about somebody else or mixes deeds with talk of them."""
    if _calls_an_ally(tokens, setting.view, setting.actor):
        return []
    parts: list[Part] = []
    corrects = sorry = meant = False
    last_verb = max((token.end for token in tokens if token.kind == "verb"), default=0)
    for phrase in divided(_listed(tokens), _PHRASE_ENDS):
        found = _Phrase(phrase, setting, phrase[-1].end >= last_verb).parts()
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


def _calls_an_ally(tokens: list[Token], view: View, actor: Unit) -> bool:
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
    def __init__(self, tokens: list[Token], setting: Setting, last: bool) -> None:
        self.tokens, self.last = tokens, last
        self.actor, self.ledger = setting.actor, setting.ledger
        self.helps = any(t.kind == "weapon" or t.value in ("heal", "support") for t in tokens)
        self.found = [Part()]
        self.closed = False
        """A Japanese verb that has its nouns takes no more."""

    def parts(self) -> list[Part] | None:
        tokens = self.tokens
        cut = next((i for i, token in enumerate(tokens) if token.kind == "not"), len(tokens))
        if tokens[-1].kind == "negation" and not any(t.form == "declared" for t in tokens):
            self.ledger.deny(tokens)
            return []
        # The denial of "instead of E3 I stop at E4" ends at "I".
        resumed = next((i for i in range(cut, len(tokens)) if tokens[i].kind == "intent"), None)
        resumed = resumed if cut == 0 and resumed and resumed > 1 else len(tokens)
        if denied := tokens[cut:resumed]:
            self.ledger.deny(denied)
        tokens = tokens[:cut] + tokens[resumed:]
        verbs = [token for token in tokens if token.kind == "verb"]
        if any(verb.form == "negated" for verb in verbs):
            self.ledger.deny(tokens)
            return []
        if verbs and is_talk(self.wording(tokens, verbs)):
            return [] if self.is_colour(tokens, verbs) else None
        if not verbs and self.says_where_another_is(tokens):
            return None
        for token in tokens:
            self.take(token)
        unread = [token for token in tokens if token.kind in UNREAD]
        for part in self.found:
            part.unread, part.firm = unread, bool(unread) and unread[-1].firm
            part.intended = any(t.kind in ("intent", "turn") or self.is_actor(t) for t in tokens)
        return [part for part in self.found if part.verb or part.nouns]

    def is_actor(self, token: Token) -> bool:
        return token.kind == "unit" and token.value.ids == (self.actor.id,)

    def says_where_another_is(self, tokens: list[Token]) -> bool:
        another = any(is_subject(t) and t.kind == "unit" and not self.is_actor(t) for t in tokens)
        return another and any(SLOTS.get(token.kind) == "place" for token in tokens)

    def is_colour(self, tokens: list[Token], verbs: list[Token]) -> bool:
        """Talk that leaves the rest of its sentence alone: ゴブリンの攻撃をかわし、斬りつける."""
        others = [token for token in tokens if not self.is_actor(token)]
        if any(SLOTS.get(token.kind) == "place" or is_subject(token) for token in others):
            return False
        leads_on = verbs[0].form != "en" and tokens[-1].kind in ("pause", "link") and not self.last
        return leads_on or not any(token.kind == "unit" for token in others)

    def wording(self, tokens: list[Token], verbs: list[Token]) -> Wording:
        first = tokens.index(verbs[0])
        before = [token for token in tokens[:first] if not self.is_actor(token)]
        return Wording(tokens, verbs, before, tokens[first:])

    def take(self, token: Token) -> None:
        if token.kind == "verb":
            if token.form not in ("talk", "able"):
                self.verb(token)
        elif token.kind == "or":
            self.found[-1].either = True
        elif token.kind in SLOTS and self.is_aside(token):
            self.ledger.spend([token] if self.is_actor(token) else [])
        elif token.kind in SLOTS:
            if not self.accepts(self.found[-1], token):
                self.found.append(Part())
                self.closed = False
            self.found[-1].nouns.append(token)

    def is_aside(self, token: Token) -> bool:
        if self.is_actor(token):
            leads = token is self.tokens[0] and token.form == "unit" and not token.mark
            idle = not self.helps and self.is_the_doer(token)
            return idle or leads or token.mark in ("topic", "subject")
        return token.kind != "weapon" and token.mark in ("topic", "subject")

    def is_the_doer(self, token: Token) -> bool:
        """The actor is named as the one who acts, and not as in "shoot me"."""
        blows = [t for t in self.tokens if t.kind == "verb" and t.value in family("strike")]
        follows = any(blow.form == "en" and blow.start < token.start for blow in blows)
        struck = token.mark in ("to", "object") or (follows and not token.mark)
        return self.is_actor(token) and not (blows and struck)

    def verb(self, token: Token) -> None:
        part = self.found[-1]
        if part.verb and (lead := leader(part.verb, token)) and not part.either:
            part.echoes += [part.verb, token]
            part.verb = lead
        elif part.verb or (token.value in NO_NOUNS and part.nouns):
            self.found.append(Part(token, either=part.either and not part.of("cell", "unit")[1:]))
        else:
            part.verb = token
        self.closed = token.form != "en" and bool(self.found[-1].slots - {"thing"})

    def accepts(self, part: Part, noun: Token) -> bool:
        if part.verb is None or (part.either and noun.kind in ("cell", "unit", "heading")):
            return True
        if self.closed or part.action in NO_NOUNS:
            return noun.kind in ("weapon", "modifier") and part.action in family("strike")
        if part.action in family("move") + family("face"):
            if noun.kind in ("unit", "door"):
                return not part.of("cell", "unit", "door")
            return slot_of(noun) == "place" and (part.action in family("move") or not part.nouns)
        return True
