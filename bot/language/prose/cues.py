"""What a message mentions, whatever its grammar, and how much it looks like an order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.language.clause import Heading, Referent
from bot.language.prose.message import Prose
from bot.language.prose.nouns import with_nouns
from bot.language.prose.parts import SLOTS, STANDARD, family_of
from bot.language.prose.setting import Setting
from bot.language.prose.signs import OF_A_PHRASE, OF_A_SENTENCE
from bot.language.prose.tokens import UNREAD, Token, divided
from bot.language.text import is_kana
from bot.language.vocabulary import lookup

_SENTENCE_ENDS = frozenset({"stop", "question", "but", "therefore"})
_PHRASE_ENDS = frozenset({"pause", "link", "and", "instead", "negation", "because"})
_CORRECTIONS = frozenset({"instead", "apology", "amend"})
_WEIGHTS = {"verb": 2.0, "cell": 3.0, "leg": 3.0, "unit": 2.0, "weapon": 1.5, "skill": 2.0}
_LEAST, _FAINT = 1.0, 0.4
_FIRM, _REFERRED_TO = 1.5, 0.8
_BRIEF, _BREVITY = 7, 0.75
_MOST_CUES = 24
_SELF_CONTAINED = STANDARD | {"seek", "lie", "stand"}


@dataclass(slots=True, eq=False)
class Cue:
    token: Token
    phrase: int
    live: bool
    """It is said in earnest. Otherwise it can only be what a live verb refers back to."""

    @property
    def kind(self) -> str:
        return self.token.kind

    @property
    def weight(self) -> float:
        """What a reading gains by making use of it."""
        if not self.live:
            return _FAINT
        doubtful = self.kind == "verb" and (self.token.form == "talk" or bool(self.token.mark))
        return _WEIGHTS.get(self.kind, _LEAST) - doubtful / 2


class Cues:
    def __init__(self, prose: Prose) -> None:
        self.setting = prose.setting
        self.all: list[Cue] = []
        self.lacked = sum(t.kind in UNREAD or t.kind == "hedge" for t in prose.tokens)
        self.length = len(prose.tokens)
        self.words: list[Token] = []
        """Every word of the live phrases."""
        for number, (tokens, live) in enumerate(_phrases(prose.tokens, self.setting)):
            self._add(tokens, number, live)
        self._add_pictures([aside for aside in prose.asides if aside.mark])
        del self.all[:-_MOST_CUES]
        self._supersede([t for t in prose.tokens if t.kind in _CORRECTIONS])

    @property
    def is_brief(self) -> bool:
        """Talk runs on. A few words with a thing of this board among them are seldom talk."""
        return self.lacked <= 2 and 0 < len(self.words) == self.length <= _BRIEF

    @property
    def names_a_unit(self) -> bool:
        return any(c.kind == "unit" and _anchorage(c, self.setting) > _FIRM for c in self.all)

    def live(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.all if cue.live and cue.kind in kinds]

    def _add(self, tokens: list[Token], number: int, live: bool) -> None:
        setting = self.setting
        self.words += tokens if live else []
        if live and (hint := _hint_in(tokens, setting.folded.text)):
            self.all.append(Cue(hint, number, live))
        for noun in with_nouns(tokens, setting.view, setting.actor, setting.folded.text):
            if noun.kind == "other" and self.all:
                self._turn_to_the_other(self.all[-1])
            elif noun.kind in SLOTS or (noun.kind == "verb" and live):
                self.all.append(Cue(noun, number, live))

    def _add_pictures(self, pictures: list[Token]) -> None:
        """Each is a verb of the phrase that it stands nearest to."""
        nouns = self.all[:] if self.length == 1 else self.live("unit", "cell", "leg")
        for picture in {picture.mark: picture for picture in pictures if nouns}.values():
            nouns[0].live = True  # A friend's name alone would be a call to them.
            self.words = self.words or [nouns[0].token]
            _, phrase = min((abs(cue.token.start - picture.start), cue.phrase) for cue in nouns)
            verb = Token("verb", picture.mark, picture.start, picture.end, "picture")
            self.all.append(Cue(verb, phrase, live=True))

    def _turn_to_the_other(self, cue: Cue) -> None:
        """ゴブリンAじゃない方 is any of its side but ゴブリンA."""
        view = self.setting.view
        if cue.kind != "unit" or not cue.token.value.ids:
            cue.live = False
            return
        ids = cue.token.value.ids
        side = (u.id for u in view.standing if u.team == view.by_id[ids[0]].team)
        others = tuple(id_ for id_ in side if id_ not in ids) or ids
        cue.token = replace(cue.token, value=Referent(others))

    def _supersede(self, corrections: list[Token]) -> None:
        """What is said after "no, wait" replaces the last thing of its sort before it."""
        for correction in corrections[-3:]:
            later = {_sort(c) for c in self.all if c.live and c.token.start >= correction.end}
            earlier = [c for c in self.all if c.live and c.token.end <= correction.start]
            last = [cue for cue in earlier if cue.phrase == earlier[-1].phrase]
            for cue in last:
                cue.live = _sort(cue) not in later


def _hint_in(phrase: list[Token], text: str) -> Token | None:
    """A verb that is only hinted at, in a phrase with none of its own."""
    if any(token.kind == "verb" for token in phrase):
        return None
    if not any(token.kind == "unknown" for token in phrase):
        return None
    for token in phrase:
        last = token.start + 1 if text[token.start : token.end].isascii() else token.end
        for at in range(token.start, last) if token.kind not in SLOTS else ():
            if found := lookup("signs", "hints").longest(text, at):
                return Token("verb", found[1], at, found[0], "talk", "hint")
    return None


def _sort(cue: Cue) -> str:
    """Only a cue of the same sort can correct it."""
    if cue.kind == "verb":
        return family_of(cue.token.value)
    return "strike" if cue.kind == "weapon" else SLOTS[cue.kind]


def _phrases(tokens: list[Token], setting: Setting) -> Iterator[tuple[list[Token], bool]]:
    """Each with whether it is said in earnest. What is denied or taken back is left out."""
    cut = max((i + 1 for i, token in enumerate(tokens) if token.kind == "retract"), default=0)
    for sentence in divided(tokens[cut:], _SENTENCE_ENDS):
        reason = next((t.start for t in sentence[1:] if t.kind == "because"), sentence[-1].end + 1)
        main = [token for token in sentence if token.start < reason]
        earnest = not any(sign(main, setting) for sign in OF_A_SENTENCE)
        for phrase in divided(sentence, _PHRASE_ENDS):
            if asserted := _asserted(phrase):
                live = earnest and phrase[0].start < reason
                yield asserted, live and not any(sign(asserted, setting) for sign in OF_A_PHRASE)


def _asserted(phrase: list[Token]) -> list[Token]:
    """ "Not" holds up to the next "I", as in "instead of E3 I stop at E4"."""
    if phrase[-1].kind == "negation" or any(token.form == "negated" for token in phrase):
        # Whom ボブが危ない is about may still be meant by what follows.
        return phrase[:2] if [token.kind for token in phrase[:2]] == ["unit", "subject"] else []
    kept, denied = [], False
    for token in phrase:
        denied = token.kind == "not" or (denied and token.kind != "intent")
        kept += [] if denied else [token]
    return kept


def evidence(cues: Cues) -> float:
    """For an order. A thing on this board counts for most, since talk seldom names one."""
    verbs = sorted((cue.weight for cue in cues.live("verb")), reverse=True)
    anchors = {"closing": max((_closes(v, cues.setting) for v in cues.live("verb")), default=0)}
    referred = _REFERRED_TO * bool(verbs or cues.live("weapon"))
    for cue in cues.all:
        worth = _anchorage(cue, cues.setting) * (1 if cue.live else referred)
        anchors[cue.kind] = max(anchors.get(cue.kind, 0), worth)
    kinds = {token.kind for token in cues.words}
    anchors["turn"] = 1.5 * ("turn" in kinds)
    meant = 0.75 * bool(kinds & {"intent", "please"})
    gained = sum(verbs[:1]) + sum(verbs[1:2]) / 4 + sum(anchors.values()) + meant
    anchor = max(anchors.values())
    return gained + _BREVITY * (anchor > 1 and cues.is_brief and bool(verbs)) - _noise(cues, anchor)


def _noise(cues: Cues, anchor: float) -> float:
    """Words that we lack tell against an order, the more so the less of the board it names."""
    lacked = sum(token.kind in UNREAD or token.kind == "hedge" for token in cues.words)
    if anchor > _FIRM:
        return min(1, max(0, lacked - 1) / 5)
    # In "the violins go south", an unknown word is the one who acts.
    pairs = pairwise(cues.words)
    lacked += 2 * any(word.kind == "unknown" and verb.form == "en" for word, verb in pairs)
    return lacked * (0.3 if anchor > 1 else 0.75) + max(0, cues.lacked - lacked) * 0.15


def _closes(verb: Cue, setting: Setting) -> float:
    """待機 and "end turn" need no noun, and are seldom said of anything else."""
    if verb.token.value in _SELF_CONTAINED:
        return 1.25 * (verb.token.mark in ("", "please"))
    if verb.token.value not in ("end", "wait", "delay"):
        return 0
    if "turn" in setting.words(verb.token).lower():
        return 1.5
    if verb.token.mark == "weak":
        return 1.25 if verb.token.form == "declared" else 0.75
    if verb.token.form == "declared" and verb.token.mark == "shy":
        return 1.05
    return 1.25 if verb.token.mark in ("", "please") else 0


def _anchorage(cue: Cue, setting: Setting) -> float:
    token = cue.token
    aimed = token.mark in ("to", "object")
    if token.kind == "cell":
        spelt = is_kana(setting.words(token)[0])  # いの3 turns up by chance.
        return (1 if spelt else 3) + aimed if token.value in setting.view.board else 0
    if token.kind == "unit":
        if token.form not in ("unit", ""):
            return 1 if token.form in ("enemy", "ally") else 0.5
        word = setting.words(token)
        if len(word) < 3 and all(map(is_kana, word)):
            return 1 + aimed  # Two kana turn up by chance.
        return 2 + aimed - 0.25 * (len(word) == 1 and word.islower())
    if token.kind in ("leg", "heading"):
        heading: Heading = token.value.heading if token.kind == "leg" else token.value
        counted = token.kind == "leg" and not token.value.length.endswith(("ft", "m"))
        return 0.5 + (heading.frame == "compass") + 1.5 * counted
    if token.kind in ("weapon", "skill"):
        return 2 if token.form in ("weapon", "skill", "spell") else 1
    return 0.5 + str(token.value).endswith("sq") / 2 if token.kind == "length" else 0
