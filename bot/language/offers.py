"""The likeliest readings of a message that was not understood whole, for its writer to pick from.

A reading scores by the cues that it makes use of, less what it has to supply, and gains if the
rules allow it. The grammar's own reading, where it has one, competes with the rest.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from bot.language.clause import Clause
from bot.language.meaning import interpret
from bot.language.prose.cues import Cue, Cues, evidence
from bot.language.prose.marks import with_marks
from bot.language.prose.message import Prose
from bot.language.prose.pieces import Piece, pieces_of
from bot.language.reading import MAX_OFFERS, Declaration
from engine.actions import Action, Attack, Move
from engine.guidance import legal
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import View

Actions = tuple[Action, ...]

ENOUGH, PLENTY = 2.1, 3.25
"""The evidence for a prompt, and for one that offers what the rules will refuse."""
_PARSED, _LEGAL, _A_PIECE = 1.0, 1.0, 0.25
_BEHIND, _ILLEGAL_BEHIND = 2.75, 1.5
"""A reading that scores this much less than the best is far-fetched."""
_BEAM, _CHAINS_TRIED, _PLANS_TRIED = 12, 6, 8
_CLASHES = {"charge": {"move", "blow"}, "move": {"charge"}, "blow": {"charge"}}


class _Scored(NamedTuple):
    score: float
    actions: Actions


class _Chain(NamedTuple):
    score: float = 0
    clauses: tuple[Clause, ...] = ()
    slots: frozenset[str] = frozenset()
    cues: frozenset[Cue] = frozenset()

    def then(self, piece: Piece) -> "_Chain | None":
        if piece.slot in self.slots or not self.slots.isdisjoint(_CLASHES.get(piece.slot, ())):
            return None
        # A verb or a unit may serve two actions, as in "run at the orc and hit it".
        if any(cue.kind not in ("verb", "unit") for cue in piece.cues & self.cues):
            return None
        gain = sum(cue.weight for cue in piece.cues - self.cues)
        score = self.score + gain - piece.cost - _A_PIECE
        slots, cues = self.slots | {piece.slot}, self.cues | piece.cues
        clause = replace(piece.clause, told_at=tuple(cue.token.start for cue in piece.cues))
        return _Chain(score, (*self.clauses, clause), slots, cues) if gain else None


def offers(prose: Prose, cues: Cues, parsed: list[Clause]) -> list[Actions]:
    """Best first. `parsed` is what the grammar made of it."""
    view, actor = prose.view, prose.actor
    # Pieces have no place for a modifier, and one that was understood must not be lost.
    modified = any(clause.modifiers for clause in parsed)
    chains = [] if modified else _chains(pieces_of(cues))
    if parsed and not any(token.kind == "other" for token in prose.tokens):
        used = sum(cue.weight for cue in cues.all if prose.ledger.is_spent(cue.token))
        unmarked = tuple(replace(clause, marks=()) for clause in parsed)
        chains.insert(0, _Chain(used + _PARSED, unmarked))
    chains.sort(key=lambda chain: -chain.score)
    found: list[_Scored] = []
    for chain in chains[:_CHAINS_TRIED]:
        if len(found) > MAX_OFFERS + 1 or (found and chain.score < found[0].score - _BEHIND):
            break
        known = [each.actions for each in found]
        fresh = (a for a in _readings(chain, prose) if not any(_is_alike(a, k) for k in known))
        found += [_Scored(chain.score, actions) for actions in fresh]
    sure = prose.setting.commanded or cues.names_a_unit or evidence(cues) + bool(parsed) >= PLENTY
    return _ranked(found, view, actor, sure)


def _chains(pieces: list[Piece]) -> list[_Chain]:
    chains = [_Chain()]
    for piece in pieces:
        longer = filter(None, (chain.then(piece) for chain in chains))
        best = sorted([*chains[1:], *longer], key=lambda chain: -chain.score)
        chains = [chains[0], *best[:_BEAM]]
    return chains[1:]


def _readings(chain: _Chain, prose: Prose) -> tuple[Actions, ...]:
    with suppress(Refusal):
        clauses, _ = with_marks(list(chain.clauses), prose.tokens)
        reading = interpret(clauses, prose.view, prose.actor)
        options = (reading.actions,) if isinstance(reading, Declaration) else reading.options
        return tuple(option for option in options if not _goes_nowhere(option))
    return ()


def _is_alike(one: Actions, other: Actions) -> bool:
    """The same, unless for a weapon that only one of them names."""
    return one == other or one == _unarmed(other) or other == _unarmed(one)


def _unarmed(actions: Actions) -> Actions:
    return tuple(structs.replace(a, weapon=None) if isinstance(a, Attack) else a for a in actions)


def _goes_nowhere(actions: Actions) -> bool:
    """Whether a move ends where the one before it did."""
    return any(a == b for a, b in pairwise(m.to for m in actions if isinstance(m, Move)))


def _ranked(found: list[_Scored], view: View, actor: Unit, sure: bool) -> list[Actions]:
    """What the rules refuse is offered only if the words fit it about best. A tap then says why."""
    kept: list[_Scored] = []
    for score, actions in found[:_PLANS_TRIED]:
        if legal(view, actor, actions):
            kept.append(_Scored(score + _LEGAL, actions))
        elif sure and score >= found[0].score - _ILLEGAL_BEHIND:
            kept.append(_Scored(score, actions))
    ranked = [actions for _, actions in sorted(kept, key=lambda each: -each.score)]
    if (
        len(found) > 1
        and found[0].score > found[1].score
        and found[0].actions in ranked[MAX_OFFERS:]
    ):
        ranked[MAX_OFFERS - 1] = found[0].actions  # What was said outright is never crowded out.
    return ranked[:MAX_OFFERS]


def likeliest(options: tuple[Actions, ...], view: View, actor: Unit) -> tuple[Actions, ...]:
    """Of readings that fit the words equally, the legal ones first."""
    return tuple(_ranked([_Scored(0, option) for option in options], view, actor, sure=True))
