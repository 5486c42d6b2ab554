"""The rulesets, arenas, templates and scenarios that come with Gunbai.

An unknown name is refused with the nearest one.
"""

from bot.formats.scenario import scenario_from
from bot.formats.shipped import (
    DEFAULT_RULESET,
    documents,
    ruleset,
    titled,
)
from bot.words import Lang
from engine.battle import Battle
from engine.rules import Ruleset


def arena_names() -> list[str]:
    return list(documents("arenas"))


def scenario_names() -> list[str]:
    return list(documents("scenarios"))


def arena(name: str, lang: Lang, rules: Ruleset | None = None) -> Battle:
    """An arena with no units, and with its own options on top of the ruleset's."""
    rules = rules or ruleset(DEFAULT_RULESET)
    document = titled("arenas", name, lang) | {"ruleset": rules.name}
    return scenario_from(document, lang, {rules.name: rules}).battle


def shipped_scenario(name: str, lang: Lang) -> Battle:
    return scenario_from(titled("scenarios", name, lang), lang, {}).battle
