"""What to do about free text: act on it, offer readings of it, name its fault, or let it pass."""

from contextlib import suppress
from math import inf

from bot.language.clause import Clause
from bot.language.meaning import interpret
from bot.language.offers import ENOUGH, Actions, likeliest, offers
from bot.language.prose.certainty import is_certain
from bot.language.prose.complaints import complaint, lacked, missing_namesake, rules_out_a_guess
from bot.language.prose.cues import Cues, evidence
from bot.language.prose.message import Prose
from bot.language.prose.parts import CONTESTS
from bot.language.prose.repair import repaired
from bot.language.prose.tokens import CONTENT, Token
from bot.language.reading import (
    GUESS,
    MAX_OFFERS,
    Ambiguity,
    Chatter,
    Declaration,
    Inquiry,
    Reading,
)
from bot.language.text import Folded
from bot.language.typed import misuse, starts_typed
from engine.actions import Attack, Heal, Maneuver
from engine.refusal import Refusal
from engine.unit import Weapon

_TELLING = CONTENT | {"turn", "mark"}
_MENDABLE = 4
"""A message of this few words may be an order in which none of them is spelt as we know it."""
_PARSED, _WHOLE = 0.5, 1.0
"""Evidence that a message gains if the grammar finds an order in it, and reads its every word."""


class _Parse:
    """The grammar's reading of a message, and what stands in the way of acting on it."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.clauses: list[Clause] = []
        self.fault: Refusal | None = None
        try:
            self.clauses = prose.declared()
        except Refusal as refusal:
            self.fault = refusal.with_traceback(None)
        self.unread: list[Token] = prose.unread()
        self.whole = bool(self.clauses) and not self.unread
        self.credit = _WHOLE if self.whole else _PARSED * bool(self.clauses)


def read_addressed(prose: Prose) -> Reading:
    """Never silent. In a line that starts as a command does, an unread word is a mistake."""
    parse = _Parse(prose)
    if parse.whole:
        return interpret(parse.clauses, prose.view, prose.actor)
    refusal = complaint(prose, parse.unread)
    if parse.fault and refusal.code != "cannot":
        refusal = parse.fault
    guess = None
    if not (starts_typed(prose.folded) or rules_out_a_guess(prose, parse.unread, refusal)):
        guess = _guess(parse, -inf)
    if reading := guess or _inquiry(parse):
        return reading
    raise refusal if parse.fault else misuse(prose.folded, refusal) or refusal


def read_whole(prose: Prose) -> Declaration | Ambiguity | None:
    parse = _Parse(prose)
    return interpret(parse.clauses, prose.view, prose.actor) if parse.whole else None


def read_overheard(prose: Prose) -> Reading:
    telling = prose.asides or any(token.kind in _TELLING for token in prose.tokens)
    brief = len(prose.tokens) <= _MENDABLE
    if prose.is_too_long or not (telling or (brief and repaired(prose))):
        return Chatter()
    parse = _Parse(prose)
    if parse.whole and is_certain(prose):
        return _checked(interpret(parse.clauses, prose.view, prose.actor), prose)
    absent = missing_namesake(prose, parse.unread)
    if not absent and (guess := _guess(parse, ENOUGH)):
        return guess
    fault = absent or parse.fault
    near = fault is not None and fault.reason == "language.near_unit"
    if fault and (cues := Cues(prose)).live("verb") and evidence(cues) + _WHOLE + near >= ENOUGH:
        raise fault
    return _inquiry(parse) or Chatter()


def _guess(parse: _Parse, enough: float) -> Ambiguity | None:
    prose = parse.prose
    if text := repaired(prose):
        parse = _Parse(Prose(Folded(text), prose.view, prose.actor, prose.setting.commanded))
    if parse.fault and _names_a_stranger(parse.fault, prose):
        return None
    cues = Cues(parse.prose)
    if not cues.words or evidence(cues) + parse.credit < enough:
        return None
    options = offers(parse.prose, cues, parse.clauses)
    unread = [token for token in parse.unread if not _is_kept(token, options)]
    return Ambiguity(GUESS, tuple(options), lacked(parse.prose, unread)) if options else None


def _is_kept(token: Token, options: list[Actions]) -> bool:
    """Whether it is a mark, such as `advantage`, that every reading has."""
    return token.kind == "mark" and all(
        any(getattr(action, token.value, False) for action in option) for option in options
    )


def _names_a_stranger(fault: Refusal, prose: Prose) -> bool:
    """Only a slip in a name is worth an offer. In a command the refusal suggests the name."""
    slip = fault.reason == "language.near_unit" and not prose.setting.commanded
    return fault.code == "unknown_unit" and not slip


def _is_a_blessing(weapon: Weapon) -> bool:
    """It does nothing but add to its targets' rolls."""
    dice = weapon.effect.dice.values() if weapon.effect and not weapon.effect.statuses else ()
    return weapon.harmless and bool(dice) and all(each.startswith("+") for each in dice)


def _checked(reading: Declaration | Ambiguity, prose: Prose) -> Reading:
    """A blow at a friend or a cure for a foe is more often a joke, so it is asked about."""
    view, actor = prose.view, prose.actor
    if isinstance(reading, Ambiguity):
        few = len(reading.options) <= MAX_OFFERS
        return reading if few else Ambiguity(reading.about, likeliest(reading.options, view, actor))
    blessings = {w.name for w in actor.weapons if _is_a_blessing(w)}
    blows = (a for a in reading.actions if isinstance(a, Attack) and a.weapon not in blessings)
    struck = [id_ for blow in blows for id_ in blow.targets]
    struck += [
        a.target
        for a in reading.actions
        if isinstance(a, Maneuver) and a.verb in CONTESTS and a.target
    ]
    if any(view.relation(actor, view.by_id[id_]) == "ally" for id_ in struck):
        return Ambiguity("friend", (reading.actions,))
    healed = (view.by_id[a.target] for a in reading.actions if isinstance(a, Heal))
    if any(view.relation(actor, unit) == "enemy" for unit in healed):
        return Ambiguity(GUESS, (reading.actions,))
    return reading


def _inquiry(parse: _Parse) -> Inquiry | None:
    prose = parse.prose
    with suppress(Refusal):
        clauses = [] if parse.clauses else prose.asked()
        reading = interpret(clauses, prose.view, prose.actor) if clauses else None
        if isinstance(reading, Declaration):
            return Inquiry(reading.actions)
    return None
