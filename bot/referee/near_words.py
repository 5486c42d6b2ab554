"""Buttons that send a refused command again, with a known word in place of the unknown one."""

from msgspec.structs import replace

from bot.language.accounting import shortened
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part
from engine.refusal import Refusal

_COMMAND_LENGTH = 70
"""What a button can carry."""


def with_retries(call: Call, refusal: Refusal, outcome: Outcome) -> Outcome:
    """A refusal names its `slip`, and the `nearest` words to it. A button can carry no file."""
    word, nearest = _slip_in(refusal)
    before, found, after = call.line.rpartition(word) if word else ("", "", "")
    if not found or call.message.files or "\n" in call.line:
        return outcome
    retries = (shows.Shortcut(f"{before}{near}{after}", label=near) for near in nearest)
    return _adding(outcome, *(each for each in retries if len(each.command) <= _COMMAND_LENGTH))


def with_spawning(call: Call, name: str, outcome: Outcome) -> Outcome:
    """Whoever would `place` a unit that is not there may mean to bring one in."""
    line = f"{name} {call.args}"
    hint = Note("spawn.instead", prefix=call.prefix, line=shortened(line))
    retry = (shows.Shortcut(line, label=name),) if len(line) <= _COMMAND_LENGTH else ()
    return _adding(outcome, hint, *retry)


def _adding(outcome: Outcome, *parts: Part) -> Outcome:
    (telling,) = outcome.told
    return outcome.but(told=(replace(telling, parts=(*telling.parts, *parts)),))


def _slip_in(refusal: Refusal) -> tuple[str, list[str]]:
    if "slip" in refusal.facts:
        return refusal.facts["slip"], refusal.facts["nearest"]
    causes = (_slip_in(fact) for fact in refusal.facts.values() if isinstance(fact, Refusal))
    return next((found for found in causes if found[0]), ("", []))
