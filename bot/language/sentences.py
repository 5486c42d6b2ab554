"""Which parts of a message the speaker stands behind, and which only ask."""

from typing import NamedTuple

from bot.language.tokens import BREAKS, Token, divided, token_at

_STOPS = frozenset({"stop", "question"})
_PAUSES = frozenset({"pause"})
_UNFINISHED = frozenset({"condition", "link", "topic", "subject", "to", "object", "instead"})


class Sentence(NamedTuple):
    tokens: list[Token]
    asks: bool


def sentences(tokens: list[Token]) -> list[Sentence]:
    """Less whatever is supposed, hedged, given as a reason or taken back."""
    kept: list[Sentence] = []
    for run in divided(_with_soft_stops(tokens), _STOPS):
        asks = run[-1].kind == "question" or run[0].kind == "able"
        run = _main_part(run)
        if (cut := _last(run, "retract")) is not None:
            kept, run = [], run[cut + 1 :]
        kept.append(Sentence(run if asks else _asserted(run), asks))
    return kept


def _with_soft_stops(tokens: list[Token]) -> list[Token]:
    """A line break in mid-sentence, or a stop after calling someone's name, ends nothing."""
    for index, token in enumerate(tokens):
        before = token_at(tokens, index - 1)
        calling = before.kind == "unit" and index == 1
        if token.kind == "stop" and (calling or (token.value and before.kind in _UNFINISHED)):
            token.kind = "pause"
    return tokens


def _last(tokens: list[Token], kind: str) -> int | None:
    return next((i for i in reversed(range(len(tokens))) if tokens[i].kind == kind), None)


def _main_part(tokens: list[Token]) -> list[Token]:
    cut = _last(tokens, "therefore")
    if cut is not None and not any(token.kind == "condition" for token in tokens[:cut]):
        tokens = tokens[cut + 1 :]
    return tokens[: _last(tokens, "because")]


def _asserted(tokens: list[Token]) -> list[Token]:
    if any(token.kind in ("condition", "therefore") for token in tokens):
        return []
    kept: list[Token] = []
    for phrase in divided(tokens, _PAUSES):
        kinds = {token.kind for token in phrase}
        if kinds & {"hedge", "able"}:
            # A remark of its own leaves what came before; a bare "maybe" is about it.
            return kept if kinds & {"unknown", "verb"} else []
        kept += phrase
    last = next((token for token in reversed(kept) if token.kind not in BREAKS), None)
    asks_another = last is not None and last.form == "joined"
    return [] if asks_another else kept
