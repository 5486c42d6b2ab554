"""The topics of the rules, and their options' values by names that can be typed back."""

from functools import cache

from bot.formats import shipped
from bot.formats.vocabulary import name_of
from bot.words import Words
from engine.rules import Ruleset


def worded_value(value: object, words: Words) -> str:
    """The value of an option or a field, by a name that can be typed back."""
    shown = words.show(value)
    if not isinstance(value, bool | str):
        return shown
    return words.entries.get(f"value.{shown}") or name_of(shown, words.lang)


def value_in_force(rules: Ruleset, key: str, words: Words) -> str:
    return worded_value(getattr(rules.options, key), words)


def topics_of(rules: Ruleset, words: Words) -> list[str]:
    """The topics that hold under a ruleset, or under the shipped one that it is built on."""
    return list(_topics_under(shipped.base_of(rules).name, words))


@cache
def _topics_under(base: str, words: Words) -> tuple[str, ...]:
    ids = [key.split(".")[1] for key in words.entries if key.startswith("topic.")]
    holds = (t for t in ids if base in words.entries.get(f"topic.{t}.rulesets", base).split())
    return tuple(dict.fromkeys(holds))
