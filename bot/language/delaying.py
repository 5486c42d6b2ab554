"""Going later in the order, said in a roundabout way: "Bob can go ahead of me", ボブの次で."""

import re
from functools import cache

from bot.language.names import mention_at
from bot.language.reading import GUESS, MAX_OFFERS, Ambiguity, Reading, is_whole
from bot.language.text import Folded, skip
from bot.language.vocabulary import load, lookup
from engine.actions import Action, Delay, Wait
from engine.guidance import legal
from engine.unit import Unit, UnitId
from engine.views import View

_LONGEST = 80
_PAUSES = " ,、。.!~…"


@cache
def _shapes() -> re.Pattern[str]:
    return re.compile("|".join(load("delaying")["shapes"]))


def or_a_delay(reading: Reading, folded: Folded, view: View, actor: Unit) -> Reading:
    """It is only ever offered, and only in place of what the grammar could not read whole."""
    guessed = reading.options if isinstance(reading, Ambiguity) else ()
    if is_whole(reading) or len(folded.text) > _LONGEST:
        return reading
    if (said := _spelt(folded, view, actor)) is None:
        return reading
    letters, named = said
    if "V" in letters or letters.count("U") > 1 or not _shapes().search(letters):
        return reading
    delays: list[tuple[Action, ...]] = [(Delay(unit),) for unit in named] or [(Delay(None),)]
    waits = [option for option in guessed if option == (Wait(),)]
    options = [option for option in delays if legal(view, actor, option)]
    if named and not options and "delay" in view.rules.deeds:
        options = delays  # A tap then says why not.
    return Ambiguity(GUESS, (*options, *waits)[:MAX_OFFERS]) if options else reading


def _spelt(folded: Folded, view: View, actor: Unit) -> tuple[str, tuple[UnitId, ...]] | None:
    """A letter for each word, and whom it names. None if any word is of another subject."""
    text, letters = folded.text, ""
    named: tuple[UnitId, ...] = ()
    at = skip(text, 0, _PAUSES)
    while at < len(text):
        word = lookup("delaying", "words").longest(text, at)
        unit = mention_at(folded, at, view, actor)
        if unit and unit.ids and not (word and word[0] >= unit.end):
            if unit.ids != (actor.id,):
                letters, named = letters + "U", unit.ids
            at = unit.end
        elif word:
            at, letters = word[0], letters + word[1].strip("_")
        else:
            return None
        at = skip(text, at, _PAUSES)
    return letters, named
