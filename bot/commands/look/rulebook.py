"""The rules in force: showing them, explaining them, and the GM's changes to them."""

from rapidfuzz import process

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats import fields, shipped
from bot.formats.topics import topics_of, value_in_force, worded_value
from bot.formats.vocabulary import find, name_of
from bot.language.keywords import word_and_value
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.referee.change import Stage
from bot.referee.sheets import rules_here
from bot.words import LANGS, Words, words_for
from engine import corrections
from engine.refusal import Refusal
from engine.rules import Options, Ruleset


def _option_values(key: str, words: Words) -> list[str]:
    return [worded_value(value, words) for value in fields.option_values(key)]


def _topic_names(call: Call) -> list[str]:
    return [_names(topic, call.words)[0] for topic in topics_of(rules_here(call), call.words)]


def _names(topic: str, words: Words) -> list[str]:
    return words(f"topic.{topic}.names").split()


@command("rules", "anyone", Param("topic", False, complete=completion.offering(_topic_names)))
async def rules(call: Call) -> Outcome:
    ruleset, words = rules_here(call), call.words
    if not call.args:
        topics = Note("rules.topics", prefix=call.prefix, topics=_topic_names(call))
        return said(shows.RulesInForce(ruleset), topics)
    lines: list[Part] = []
    if topic := _topic(call.args, ruleset, words):
        lines += [f"📖 {_names(topic, words)[0]}", shows.Topic(topic, ruleset)]
    if key := find(call.args, Options.__struct_fields__):
        value, values = value_in_force(ruleset, key, words), _option_values(key, words)
        option = name_of(key, words.lang)
        lines.append(Note("rules.option", option=option, value=value, values=values or ["…"]))
    if not lines:
        near = [name for name, _, _ in process.extract(call.args[:32], _topic_names(call), limit=3)]
        raise Refusal("not_understood", "no_such_topic", topic=call.args[:32], near=near)
    return said(*lines)


def _topic(text: str, ruleset: Ruleset, words: Words) -> str | None:
    """One that holds under this ruleset, or else one of another's."""
    others = (topics_of(shipped.ruleset(name), words) for name in shipped.ruleset_names())
    wanted = fold(text).replace(" ", "_")
    for topic in (*topics_of(ruleset, words), *(topic for each in others for topic in each)):
        spellings = (name for lang in LANGS for name in _names(topic, words_for(lang)))
        if wanted in (topic, *(fold(name).replace("-", "_") for name in spellings)):
            return topic
    return None


_OPTION_NAMES = completion.offering(lambda call: fields.option_names(call.words.lang))
_OPTION_VALUES = completion.offering(lambda call: _option_values(call.args, call.words))


@command(
    "rule", "gm", Param("option", complete=_OPTION_NAMES), Param("value", complete=_OPTION_VALUES)
)
async def rule(call: Call) -> Outcome:
    usage = Refusal("not_understood", "rule_how", prefix=call.prefix)
    word, value = word_and_value(call.args, usage)
    key, stage = fields.option_key(word), Stage.of(call)
    rules = fields.set_option(call.battle.rules, key, value)
    old, new = (value_in_force(each, key, call.words) for each in (call.battle.rules, rules))
    facts = {"option": name_of(key, call.words.lang), "old": old, "new": new}
    stage.tell(Note("correct.rule", **facts))
    if key != "zoc" and rules.options.zoc != call.battle.options.zoc:
        stage.tell(Note("correct.zones_too"))
    elif key == "zoc" and rules.options.engagement and rules.options.zoc == "none":
        stage.tell(Note("correct.engagement_idle"))
    corrections.change_rules(stage.play, rules)
    if key in ("initiative", "initiative_order"):
        stage.tell_order()
    return stage.close()
