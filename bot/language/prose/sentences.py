"""Which parts of a message the speaker stands behind, and which only ask."""

import re
from itertools import pairwise
from typing import NamedTuple

from bot.language.prose.ledger import Ledger, is_remark
from bot.language.prose.tokens import BREAKS, CONTENT, Token, divided, token_at

_PRESENT = re.compile("(?:(?<![てでい])[うくぐすつぶむる]|です)[よねぞぜわで]*$")
_STOPS = frozenset({"stop", "question"})
_PAUSES = frozenset({"pause"})
_UNFINISHED = frozenset({"condition", "link", "topic", "subject", "to", "object", "instead"})


class Sentence(NamedTuple):
    tokens: list[Token]
    asks: bool


def sentences(tokens: list[Token], text: str, ledger: Ledger) -> list[Sentence]:
    """Less whatever is supposed, hedged, given as a reason or taken back."""
    kept: list[Sentence] = []
    for run in divided(_with_soft_stops(tokens), _STOPS):
        asks = run[-1].kind == "question" or run[0].kind == "able"
        if is_remark(run):
            ledger.excuse(run)
        run = _in_order(_main_part(run, ledger))
        _settle_wills(run)
        if (cut := _last(run, "retract")) is not None:
            kept, run = [], run[cut + 1 :]
        kept.append(Sentence(run if asks else _asserted(run, text), asks))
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


def _main_part(tokens: list[Token], ledger: Ledger) -> list[Token]:
    """Less its reasons, and less what comes before "but"."""
    if (cut := _last(tokens, "but")) is not None:
        denies = any(t.kind == "not" or t.form == "negated" for t in tokens[cut:])
        tokens[cut].kind = "pause" if denies else "but"
    for kind in ("but", "therefore"):
        cut = _last(tokens, kind)
        if cut is not None and not any(token.kind == "condition" for token in tokens[:cut]):
            if kind == "therefore":
                _explain(tokens[:cut], ledger)
            elif _is_bygone(tokens[:cut]):
                ledger.excuse(tokens[:cut])
            tokens = tokens[cut + 1 :]
    if tokens and tokens[0].kind == "because":
        starts = (i for i, t in enumerate(tokens) if t.kind in ("pause", "intent") and i > 1)
        cut = next(starts, len(tokens))
        _explain(tokens[:cut], ledger)
        return tokens[cut:]
    if (cut := _last(tokens, "because")) is not None:
        _explain(tokens[cut:], ledger)
    return tokens[:cut]


def _is_bygone(tokens: list[Token]) -> bool:
    """ "Took a while, but" and 迷ったけど concede nothing that is still to be done."""
    past = any(t.kind == "past" for t in tokens[:2]) and all(t.kind != "unit" for t in tokens[:1])
    return past or not any(token.kind in CONTENT - {"self"} for token in tokens)


def _explain(reason: list[Token], ledger: Ledger) -> None:
    """One that holds a verb and a place, or a second thought, may be an order itself."""
    kinds = {token.kind for token in reason}
    places = kinds & {"cell", "length", "number"}
    if not (("verb" in kinds and places) or kinds & {"retract", "question", "condition"}):
        ledger.excuse(reason)


def _in_order(tokens: list[Token]) -> list[Token]:
    """Puts "attack after moving" in the order that it happens."""
    cut = _last(tokens, "after")
    if cut and token_at(tokens, cut + 1).kind == "verb":
        return [*tokens[cut + 1 :], Token("link"), *tokens[:cut]]
    return tokens


def _settle_wills(tokens: list[Token]) -> None:
    """倒そう and "let's" propose, unless the speaker, or a place for one, is named."""
    own = any(
        token.kind in ("self", "intent", "turn", "length")
        or (token.kind, after.kind) in (("cell", "to"), ("toward", "cell"))
        for token, after in pairwise(tokens)
    )
    for token in tokens:
        if token.form == "willed":
            token.form = "declared" if own else "talk"
        elif token.kind == "lets":
            token.kind = "intent" if own else "hedge"


def _asserted(tokens: list[Token], text: str) -> list[Token]:
    if any(token.kind in ("condition", "therefore", "but") for token in tokens):
        return []
    kept: list[Token] = []
    for phrase in divided(tokens, _PAUSES):
        kinds = {token.kind for token in phrase}
        if kinds & {"hedge", "able"}:
            # A remark of its own leaves what came before; a bare "maybe" is about it.
            remark = kinds & {"unknown", "verb", "unit"} and any(
                token.kind == "verb" for token in kept
            )
            return kept if remark and _concluded(kept, text) else []
        kept += phrase
    return kept if _concluded(kept, text) else []


def _concluded(tokens: list[Token], text: str) -> bool:
    """A joined verb has the mood of the sentence's end. With no end, it asks someone else."""
    verbs = [token for token in tokens if token.kind == "verb"]
    if not any(verb.form == "joined" for verb in verbs) or verbs[-1].form == "declared":
        return True
    last = next(token for token in reversed(tokens) if token.kind not in BREAKS | {"filler"})
    if last.kind in ("unknown", "ending"):
        return _PRESENT.search(text, max(0, last.end - 8), last.end) is not None
    return verbs[-1].form in ("joined", "negated", "en") and not (
        last.form == "joined" or last.kind in ("thanks", "final")
    )
