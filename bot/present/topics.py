"""The rules in words, topic by topic."""

from msgspec.structs import asdict

from bot.formats import shipped
from bot.formats.topics import value_in_force, worded_value
from bot.formats.vocabulary import name_of
from bot.words import Words
from engine.rules import Options, Ruleset


def topic_text(topic: str, rules: Ruleset, prefix: str, words: Words) -> str:
    text = words.entries[entry := f"topic.{topic}.text"]
    named = (key for key in Options.__struct_fields__ if key in text)
    return words(entry, prefix=prefix, **{key: value_in_force(rules, key, words) for key in named})


def options_in_force(ruleset: Ruleset, words: Words) -> list[str]:
    """House rules, which differ from the shipped ruleset, come first."""
    standard, own = asdict(shipped.base_of(ruleset).options), asdict(ruleset.options)
    said_as = {key: f"{name_of(key, words.lang)}={worded_value(own[key], words)}" for key in own}
    house = [text for key, text in said_as.items() if own[key] != standard[key]]
    usual = [text for key, text in said_as.items() if own[key] == standard[key]]
    lines = [words("rules.heading", ruleset=ruleset.name)]
    lines += [words("rules.house", options=house)] if house else []
    return [*lines, words("rules.usual", options=usual)]
