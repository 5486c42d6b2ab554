"""A roll's result in the table's language. The dice write it as BCDice does, in Japanese."""

import re

from bot.words import Words, words_for
from engine.dice.choice import Choice
from engine.dice.notation import Roll

_TERMS = ("successes", "success", "failure", "highest_and_total")
"""Each before any that it begins with."""


def worded_result(roll: Roll, result: str, words: Words) -> str:
    if isinstance(roll.command, Choice):
        return result  # Its items are the user's own words.
    own = {words_for("ja")(f"verdict.{term}"): words(f"verdict.{term}") for term in _TERMS}
    return re.sub("|".join(map(re.escape, own)), lambda found: own[found[0]], result)
