"""The likeliest readings of a message that was not understood whole, for its writer to pick from.

A reading scores by the cues that it makes use of, less what it has to supply, and gains if the
rules allow it. The grammar's own reading, where it has one, competes with the rest.
"""

from contextlib import suppress
from typing import NamedTuple

from bot.language.clause import Clause
from bot.language.meaning import interpret
from bot.language.prose.cues import Cue, Cues, evidence
from bot.language.prose.message import Prose
from bot.language.prose.pieces import Piece, pieces_of
from bot.language.reading import MAX_OFFERS, Declaration
from engine.actions import Action
from engine.battle import Battle
from engine.guidance import legal
from engine.refusal import Refusal
from engine.unit import Unit

Actions = tuple[Action, ...]

ENOUGH, PLENTY = 2.5, 3.5
"""The evidence for a prompt, and for one that offers what the rules will refuse."""
_PARSED, _LEGAL, _A_PIECE = 1.0, 1.0, 0.25
_BEHIND = 2.75
"""A reading that scores this much less than the best is far-fetched."""
_BEAM, _CHAINS_TRIED, _PLANS_TRIED = 12, 6, 8
_CLASHES = {"charge": {"move", "blow"}, "move": {"charge"}, "blow": {"charge"}}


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
        return _Chain(score, (*self.clauses, piece.clause), slots, cues) if gain else None


def offers(prose: Prose, cues: Cues, parsed: list[Clause]) -> list[Actions]:
    """Best first. `parsed` is what the grammar made of it."""
    view, actor = prose.view, prose.actor
    chains = _chains(pieces_of(cues))
    if parsed and not any(token.kind == "other" for token in prose.tokens):
        used = sum(cue.weight for cue in cues.all if prose.ledger.is_spent(cue.token))
        chains.insert(0, _Chain(used + _PARSED, tuple(parsed)))
    chains.sort(key=lambda chain: -chain.score)
    scores: dict[Actions, float] = {}
    for chain in chains[:_CHAINS_TRIED]:
        if len(scores) > MAX_OFFERS + 1 or (scores and chain.score < max(scores.values()) - _BEHIND):
            break
        for actions in _readings(chain, view, actor):
            scores.setdefault(actions, chain.score)
    sure = prose.setting.commanded or bool(parsed) or evidence(cues) >= PLENTY
    return _ranked(scores, view, actor, sure)


def _chains(pieces: list[Piece]) -> list[_Chain]:
    chains = [_Chain()]
    for piece in pieces:
        longer = filter(None, (chain.then(piece) for chain in chains))
        best = sorted([*chains[1:], *longer], key=lambda chain: -chain.score)
        chains = [chains[0], *best[:_BEAM]]
    return chains[1:]


def _readings(chain: _Chain, view: Battle, actor: Unit) -> tuple[Actions, ...]:
    with suppress(Refusal):
        reading = interpret(list(chain.clauses), view, actor)
        return (reading.actions,) if isinstance(reading, Declaration) else reading.options
    return ()


def _ranked(scores: dict[Actions, float], view: Battle, actor: Unit, sure: bool) -> list[Actions]:
    """What the rules refuse is offered only if the words fit it about best. A tap then says why."""
    top, kept = max(scores.values(), default=0), {}
    for actions, score in list(scores.items())[:_PLANS_TRIED]:
        if legal(view, actor, actions):
            kept[actions] = score + _LEGAL
        elif sure and score >= top - 1.5 * _LEGAL:
            kept[actions] = score
    ranked = sorted(kept, key=lambda actions: -kept[actions])
    literal = next(iter(scores), None)
    if literal in ranked[MAX_OFFERS:] and sum(score == top for score in scores.values()) == 1:
        ranked[MAX_OFFERS - 1] = literal
    return ranked[:MAX_OFFERS]


def likeliest(options: tuple[Actions, ...], view: Battle, actor: Unit) -> tuple[Actions, ...]:
    """Of readings that fit the words equally, the legal ones first."""
    return tuple(_ranked(dict.fromkeys(options, 0), view, actor, sure=True))
