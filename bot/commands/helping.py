"""Help that fits what the asker can do now, and the rules in force."""

from msgspec.structs import asdict
from rapidfuzz import process

from bot.commands import completion, controls
from bot.commands.answering import defender, question_for
from bot.commands.audience import channel_view, own_turn
from bot.commands.call import Call, Outcome
from bot.commands.explaining import topic_text, topics_of
from bot.commands.keywords import keyword
from bot.commands.lookup import find_command
from bot.commands.posts import lines_of, said, shown
from bot.commands.registry import COMMANDS, Command, Param, command
from bot.commands.sheets import rules_here
from bot.formats import catalog
from bot.formats.fields import option_values
from bot.formats.vocabulary import find, name_of
from bot.language.text import fold
from bot.messages import Post
from bot.overlays import Prospects
from bot.wording.words import LANGS, Words, words_for
from engine.refusal import Refusal
from engine.rules import Options, Ruleset
from engine.unit import Unit

_AUTHORITIES = ("unit", "answer", "anyone", "gm")


def _command_names(call: Call) -> list[str]:
    return [
        call.words("keyword.shown.all"),
        *(c.names(call.words.lang)[0] for c in COMMANDS.values()),
    ]


@command("help", "anyone", Param("command", False, complete=completion.offering(_command_names)))
async def give_help(call: Call) -> Outcome:
    words, prefix = call.words, call.prefix
    if keyword(call.args, "all"):
        return said(lines_of(*(_command_list(call, authority) for authority in _AUTHORITIES)))
    if call.args:
        found, _ = find_command(call.args.removeprefix(prefix))
        return said(_command_help(call, found)) if found else await rules(call)
    text = lines_of(*_advice(call), words("help.more", prefix=prefix))
    start = (
        () if call.open_session else (controls.button(words("control.demo"), "demo", primary=True),)
    )
    return shown(Post(text=text, controls=start))


def _advice(call: Call) -> list[str]:
    words, prefix, session = call.words, call.prefix, call.open_session
    if session is None:
        return [words("help.no_battle", prefix=prefix)]
    view, unit = channel_view(session.battle), own_turn(session, call.user)
    if not view.started:
        return [words("help.lobby_gm" if call.is_gm else "help.lobby", prefix=prefix)]
    if view.defence and (call.is_gm or defender(session) == call.user):
        return [words("help.defend", prefix=prefix)]
    if question_for(session, call.user) is session.question is not None:
        return [words("help.answer", prefix=prefix)]
    if unit and not unit.hidden and not view.defence:
        return _turn_advice(call, view.by_id[unit.id])
    if call.is_gm:
        return [words("help.gm", prefix=prefix)]
    return [words("help.waiting", prefix=prefix)]


def _turn_advice(call: Call, unit: Unit) -> list[str]:
    """Examples made from this very board, so that each of them works."""
    words, prospects = call.words, Prospects(channel_view(call.battle), unit)
    lead = "" if call.session.settings.listen else call.prefix
    examples = []
    for opening in prospects.openings[:1]:
        step, route = opening.plan.steps[-1], opening.plan.steps[0].route
        facts = {"target": opening.target, "cell": route.path[-1] if route else ""}
        examples.append(words(f"help.example.{'approach' if route else step.deed}", **facts))
    if (walk := prospects.reach("walk")) and walk.stops:
        examples.append(words("help.example.walk", cell=min(walk.stops)))
    examples.append(words("help.example.end"))
    lines = [words("help.your_turn", unit=unit), *(f"  {lead}{each}" for each in examples)]
    return [*lines, words("help.your_tools", prefix=call.prefix)]


def _command_list(call: Call, authority: str) -> str:
    lang = call.words.lang
    names = [c.names(lang)[0] for c in COMMANDS.values() if c.authority == authority]
    return call.words(f"help.group.{authority}", names=names)


def _command_help(call: Call, found: Command) -> str:
    words = call.words
    names = [name for lang in (words.lang, *LANGS) for name in found.names(lang)]
    example = words(f"command.{found.name}.example", prefix=call.prefix)
    facts = {"help": found.help(words.lang), "example": example}
    return words("help.command", names=list(dict.fromkeys(names)), **facts)


def _topic_names(call: Call) -> list[str]:
    return [_names(topic, call.words)[0] for topic in topics_of(rules_here(call), call.words)]


def _names(topic: str, words: Words) -> list[str]:
    return words(f"topic.{topic}.names").split()


@command("rules", "anyone", Param("topic", False, complete=completion.offering(_topic_names)))
async def rules(call: Call) -> Outcome:
    ruleset, words = rules_here(call), call.words
    if not call.args:
        topics = words("rules.topics", prefix=call.prefix, topics=_topic_names(call))
        return said(lines_of(*options_in_force(ruleset, words), topics))
    lines = []
    if topic := _topic(call.args, ruleset, words):
        lines += [f"📖 {_names(topic, words)[0]}", topic_text(topic, ruleset, call.prefix, words)]
    if key := find(call.args, Options.__struct_fields__):
        facts = {"value": asdict(ruleset.options)[key], "values": option_values(key) or ["…"]}
        lines.append(words("rules.option", option=name_of(key, words.lang), **facts))
    if not lines:
        near = [name for name, _, _ in process.extract(call.args[:32], _topic_names(call), limit=3)]
        raise Refusal("not_understood", "no_such_topic", topic=call.args[:32], near=near)
    return said(lines_of(*lines))


def _topic(text: str, ruleset: Ruleset, words: Words) -> str | None:
    """One that holds under this ruleset, or else one of another's."""
    others = (topics_of(catalog.ruleset(name), words) for name in catalog.ruleset_names())
    wanted = fold(text).replace(" ", "_")
    for topic in (*topics_of(ruleset, words), *(topic for each in others for topic in each)):
        spellings = (name for lang in LANGS for name in _names(topic, words_for(lang)))
        if wanted in (topic, *(fold(name).replace("-", "_") for name in spellings)):
            return topic
    return None


def options_in_force(ruleset: Ruleset, words: Words) -> list[str]:
    """House rules, which differ from the shipped ruleset, come first."""
    shipped, own = asdict(catalog.base_of(ruleset).options), asdict(ruleset.options)
    said_as = {key: f"{name_of(key, words.lang)}={words.show(value)}" for key, value in own.items()}
    house = [text for key, text in said_as.items() if own[key] != shipped[key]]
    usual = [text for key, text in said_as.items() if own[key] == shipped[key]]
    lines = [words("rules.heading", ruleset=ruleset.name)]
    lines += [words("rules.house", options=house)] if house else []
    return [*lines, words("rules.usual", options=usual)]
