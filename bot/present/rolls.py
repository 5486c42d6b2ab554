"""A roll's result in the table's language. The dice write it as BCDice does, in Japanese."""

import re
from functools import cache

from bot.words import Words, words_for
from engine.dice.choice import Choice
from engine.dice.notation import Roll


@cache
def _terms() -> tuple[re.Pattern[str], dict[str, str]]:
    """BCDice's wording, the longest first, with the locale key of each."""
    entries = words_for("ja").entries
    keys = {text: key for key, text in entries.items() if key.startswith("verdict.")}
    return re.compile("|".join(map(re.escape, sorted(keys, key=len, reverse=True)))), keys


def worded_result(roll: Roll, result: str, words: Words) -> str:
    if isinstance(roll.command, Choice):
        return result  # Its items are the user's own words.
    pattern, keys = _terms()
    return pattern.sub(lambda found: words(keys[found[0]]), result)
