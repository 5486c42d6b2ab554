"""From parts to clauses: which parts are plain enough to act on, and by what verb."""

import re
from itertools import pairwise

from bot.language.clause import Clause, Referent
from bot.language.names import near_misses, units_at
from bot.language.prose import blow_clauses, move_clauses, other_clauses
from bot.language.prose.parts import AIMED, BLOWS, Part, Talk, family, legs_of
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import NOTHING, Token
from bot.language.prose.usage import is_used
from bot.language.text import fold, is_kanji

_AWAITS = re.compile(r" (?:for|on|until|till)\b")
_CLOSING = frozenset({"end", "wait", "delay"})


def clauses_of(parts: list[Part], setting: Setting, tidy: bool) -> list[Clause]:
    """`tidy` says that the message holds no chatter."""
    if tidy and len(parts) == 1 and _is_a_compass_point(parts[0], setting):
        setting.ledger.spend(parts[0].nouns)
        return [Clause("heading", legs=legs_of(parts[0]))]
    builder = _Builder(setting, tidy, any(p.verb and _is_definite(p) for p in parts))
    try:
        _check_whose(parts, setting)
        parts = _with_teleports_whole(parts, setting)
        for part, following in zip(parts, [*parts[1:], Part()], strict=False):
            builder.add(part, following)
    except Talk:
        return []
    return builder.finished()


def _check_whose(parts: list[Part], setting: Setting) -> None:
    """A name that nothing is done to is the one who acts, as in "go to E3, Bob"."""
    actions = {part.action for part in parts}
    if parts and not setting.commanded:
        if _is_a_name(parts[0]) and not actions & AIMED:
            raise Talk
        called = _is_a_name(parts[-1]) and setting.is_friend(parts[-1].nouns[0].value)
        if called and not actions & _CLOSING and not any(part.intended for part in parts):
            raise Talk
    if any(part.either and len(part.of("cell", "unit", "heading", "leg")) < 2 for part in parts):
        raise Talk


def _with_teleports_whole(parts: list[Part], setting: Setting) -> list[Part]:
    """In "I use Misty Step to get to C4", the move only says where the spell goes."""
    for index, (spell, move) in enumerate(pairwise(parts)):
        goes = move.action in ("", "go") and move.slots == {"place"} and not move.unread
        if goes and setting.teleports(spell) and not spell.of("cell"):
            spell.nouns += move.nouns
            spell.echoes += filter(None, [move.verb])
            return [*parts[: index + 1], *parts[index + 2 :]]
    return parts


def _is_a_compass_point(part: Part, setting: Setting) -> bool:
    """With nothing else said. A letter, or きた in kana, is more often something else."""
    if part.verb or len(part.nouns) != 1 or not part.of("heading") or part.nouns[0].mark:
        return False
    word = fold(setting.words(part.nouns[0]))
    spelt = len(word) > 1 if word.isascii() else is_kanji(word[0])
    return spelt and part.nouns[0].value.frame == "compass"


def _is_a_name(part: Part) -> bool:
    return part.slots == {"unit"} and not (part.verb or part.unread or part.nouns[0].mark)


def _is_definite(part: Part) -> bool:
    """Whether it names something on this board, as talk about the game in general does not."""
    if part.action in family("face") and part.of("heading"):
        return not part.unread
    aimed = part.action in AIMED and any(noun.mark in ("to", "object") for noun in part.of("unit"))
    named = any(noun.form in ("unit", "") for noun in part.of("unit"))
    counted = any(leg.heading and leg.length for leg in legs_of(part))
    aimed = aimed or (part.action in AIMED and bool(part.of("weapon") and part.of("heading")))
    aimed = aimed or (part.action in family("move") and bool(part.of("door")))
    return aimed or named or counted or bool(part.of("cell"))


def _is_everyday(part: Part) -> bool:
    return part.caution in ("weak", "shy") or (part.action, part.caution) == ("wait", "please")


def _has_unread_words(part: Part, follows: bool) -> bool:
    return bool(part.unread)


def _is_shy_and_unmeant(part: Part, follows: bool) -> bool:
    meant = part.intended or follows or part.action == "stand"
    return part.caution == "shy" and not meant


def _asks_to_be_healed(part: Part, follows: bool) -> bool:
    return (part.action, part.caution) == ("heal", "please")  # 回復お願いします


_IDLE = (_has_unread_words, _is_shy_and_unmeant, _asks_to_be_healed)
"""The signs that a verb with no noun is no action, given whether it follows one."""


class _Builder:
    def __init__(self, setting: Setting, tidy: bool, chained: bool) -> None:
        self.setting = setting
        self.chained = chained
        """Whether some part is surely an action, which vouches for the others."""
        self.trusted = tidy or chained or setting.commanded
        self.clauses: list[Clause] = []
        self.last_verb = NOTHING
        self.lost: Token | None = None
        """An unread word that may have been the target of a blow."""
        self.unread: tuple[int, Clause] | None = None
        """A blow whose verb may be an unread word, and its place among the clauses."""

    def finished(self) -> list[Clause]:
        verbs = {clause.verb for clause in self.clauses}
        if self.unread and verbs and not verbs & AIMED:
            self.clauses.insert(*self.unread)
        if self.lost and self.clauses and self.clauses[-1].verb == "end":
            # Ending the turn without the blow would do more harm than doing nothing.
            raise self.setting.unknown(self.setting.words(self.lost), "attack")
        return self.clauses

    def add(self, part: Part, following: Part) -> None:
        if part.action == "drink" and part.of("weapon") and not part.of("unit"):
            part.nouns.append(Token("unit", Referent((self.setting.actor.id,)), form="self"))
        part.retell(self.verb_for(part))
        if not part.verb:
            self.add_verbless(part, following)
        elif self.only_looks_on(part):
            self.setting.ledger.spend([part.verb])
        elif not self.is_a_boast(part) and self.is_meant(part):
            self.forget_a_wait(part)
            clauses = self.told(part, following)
            self.account_for(part, clauses)
            for clause in clauses[-1:]:
                clause.told_at = part.told_at
            self.clauses += clauses
            self.last_verb = part.verb

    def add_verbless(self, part: Part, following: Part) -> None:
        ends = following.action == "end"
        if self.hands_on(part):
            self.setting.ledger.spend(part.nouns)
        elif self.modifies_the_blow(part):
            for noun in part.nouns:
                self.clauses[-1].modify(noun.value)
            self.setting.ledger.spend(part.nouns)
        elif blow := blow_clauses.unread_blow(part, self.clauses, ends, self.setting):
            self.unread = len(self.clauses), blow

    def is_meant(self, part: Part) -> bool:
        for noun in part.of("unit"):
            if noun.value.role == "unknown":
                raise self.setting.unknown(self.setting.words(noun), part.action)
        if part.action not in BLOWS or not part.unread or part.of("unit", "cell"):
            return _is_definite(part) or self.stands_alone(part)
        if not (aimed := self.has_target(part)):
            self.lost = self.lost or part.unread[0]
        return aimed

    def forget_a_wait(self, part: Part) -> None:
        """ "I stay put and shoot" is not the action of waiting, but 待機 may be.

        In "I wait for the orc to attack", what follows is not the speaker's to do.
        """
        if self.clauses and self.clauses[-1].verb == "wait" and part.action != "end":
            self.clauses.pop()
            awaits = _AWAITS.match(self.setting.folded.text, self.last_verb.end)
            if self.last_verb.form != "en" or awaits:
                self.setting.ledger.refund(self.last_verb)

    def account_for(self, part: Part, clauses: list[Clause]) -> None:
        """A `special` verb, such as "sneak attack", asks for more than its clause does."""
        setting = self.setting
        used = [noun for noun in (*part.nouns, *part.unread) if is_used(noun, clauses, setting)]
        told = [*part.echoes, *filter(None, [part.verb])] if clauses or used else []
        setting.ledger.spend([*used, *(token for token in told if token.mark != "special")])

    def modifies_the_blow(self, part: Part) -> bool:
        """ゴブリンを攻撃、命中+20."""
        alone = bool(part.nouns) and part.nouns == part.of("modifier") and not part.unread
        return alone and bool(self.clauses) and self.clauses[-1].verb in BLOWS

    def hands_on(self, part: Part) -> bool:
        """ "Done. Bob, you're up"."""
        ended = bool(self.clauses) and self.clauses[-1].verb == "end"
        return ended and _is_a_name(part) and self.setting.is_friend(part.nouns[0].value)

    def only_looks_on(self, part: Part) -> bool:
        """In E3に移動して様子見, nothing more is done."""
        return (part.action, part.caution) == ("wait", "weak") and bool(self.clauses)

    def is_a_boast(self, part: Part) -> bool:
        """ゴブリンを倒すぞ tells of an aim, unless it says who, how or after what."""
        means = part.intended or part.of("weapon") or self.clauses or self.setting.commanded
        return part.caution == "loose" and not means

    def told(self, part: Part, following: Part) -> list[Clause]:
        verb, setting = part.action, self.setting
        if verb in family("move") and (verb != "fly" or part.of("cell", "leg")):
            return move_clauses.move(part, self.clauses, following, setting)
        if verb in family("face"):
            return move_clauses.turn(part, setting)
        if verb in AIMED:
            return blow_clauses.blow(part, setting)
        return other_clauses.other(part, setting)

    def verb_for(self, part: Part) -> str:
        """The nouns can say more than the verb: a bare place is a walk, a weapon is a blow."""
        verb, units = part.action.replace("drink", "use"), part.of("unit")
        if self.setting.teleports(part) and verb in ("", *family("move")) and part.of("cell"):
            return "magic"
        if part.of("skill"):
            return "skill"
        if verb == "follow":
            return "delay" if units and self.setting.is_friend(units[0].value) else "approach"
        if verb == "charge" and part.slots == {"place"}:
            return "run"
        if part.action == "drink" and any(u.value.ids != (self.setting.actor.id,) for u in units):
            return ""
        handled = verb in ("drop", "hand_over") and all(w.form != "item" for w in part.of("weapon"))
        spell = handled and self.setting.use_of(part) in ("cast", "heal")
        if spell or (verb in ("use", "aim") and part.of("weapon")) or self.lets_fly(part):
            return "attack"
        if verb == "aim" or (verb == "use" and not (part.of("item") or self.setting.commanded)):
            return ""
        return verb or self.unsaid_verb(part)

    def lets_fly(self, part: Part) -> bool:
        """ゴブリンに炎の矢いきます."""
        unmarked = any(not noun.mark for noun in part.of("weapon"))
        return part.action == "go" and unmarked and part.slots == {"unit", "thing"}

    def unsaid_verb(self, part: Part) -> str:
        marked = bool(part.nouns) and part.nouns[-1].mark == "to"
        if part.of("weapon") and part.of("unit"):
            vouched = marked and (self.clauses or part.intended)
            return "attack" if not part.unread or vouched or self.is_wielded(part) else ""
        if part.of("weapon") and (self.is_at_a_unit(part) or self.is_on_itself(part)):
            return "attack"
        if self.clauses and not part.unread and self.setting.follows_a_blow(part):
            return "attack" if self.clauses[-1].verb in BLOWS else ""
        is_walk = part.slots == {"place"} and self.is_a_place(part) and (self.trusted or marked)
        return "walk" if is_walk else ""

    def is_at_a_unit(self, part: Part) -> bool:
        if self.setting.sweeps(part) and not part.unread:
            return any(n.mark == "to" or self.setting.commanded for n in part.of("cell", "heading"))
        cells = [noun.value for noun in part.of("cell") if noun.mark in ("to", "object")]
        return not part.unread and any(units_at(self.setting.view, cell) for cell in cells)

    def is_on_itself(self, part: Part) -> bool:
        """ "Second wind!" needs no verb and no target."""
        weapons = self.setting.weapons_of(part)
        return bool(weapons) and not part.unread and all(w.range == "0" for w in weapons)

    def is_wielded(self, part: Part) -> bool:
        """Whatever is done to a unit with a weapon, or with a spell, is a blow: 弓でAを牽制する."""
        spell = self.setting.use_of(part) in ("cast", "heal")
        means = part.of("weapon")[0].mark in (("by", "object") if spell else ("by",))
        return means and part.firm and part.of("unit")[0].mark in ("to", "object")

    def is_a_place(self, part: Part) -> bool:
        if any(token.kind != "unknown" for token in part.unread):
            raise Talk  # "I moved to E3 and hit it."
        if part.nouns[-1].mark in ("of", "from", "whose"):
            return False
        if part.unread:
            return self.chained and any(noun.mark == "to" for noun in part.of("cell"))
        if cells := part.of("cell"):
            board = self.setting.view.board
            return self.setting.commanded or all(cell.value in board for cell in cells)
        counted = any(leg.heading and leg.length for leg in legs_of(part))
        return counted or any(noun.mark == "to" for noun in part.of("heading"))

    def stands_alone(self, part: Part) -> bool:
        """Whether a verb with no definite noun is meant as an action."""
        if self.setting.commanded:
            return part.action != "go" or bool(part.nouns)
        if part.nouns:
            return self.trusted or (part.intended and not part.unread)
        if any(idle(part, bool(self.clauses)) for idle in _IDLE):
            return False
        return self.trusted or (part.action in _CLOSING and not _is_everyday(part))

    def has_target(self, part: Part) -> bool:
        """With words unread, a blow needs a unit named earlier, or it may be at anything."""
        setting = self.setting
        for token in part.unread[:5]:
            word = setting.words(token)
            if token.mark != "by" and near_misses(word, setting.targets_of(part.action)):
                raise setting.unknown(word, part.action)
        named = any(clause.units for clause in self.clauses)
        return named and not any(token.mark == "to" for token in part.unread)
