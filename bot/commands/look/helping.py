"""Help that fits what the asker can do now."""

from bot.access.audience import channel_view, own_turn
from bot.commands import completion
from bot.commands.look.rulebook import rules
from bot.commands.lookup import find_command
from bot.commands.play.answering import defender
from bot.commands.registry import COMMANDS, Command, Param, command
from bot.language.accounting import is_filler
from bot.language.keywords import keyword
from bot.model.call import Call, Outcome
from bot.model.messages import Post
from bot.present import controls
from bot.present.overlays import Prospects
from bot.present.posts import lines_of, said, shown
from bot.words import LANGS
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
        found, rest = find_command(call.args.removeprefix(prefix))
        if found and is_filler(rest):
            return said(_command_help(call, found))
        return await rules(call)
    by_mention = words("discord.by_mention", mention=call.mention) if call.mention else ""
    text = lines_of(*_advice(call), words("help.more", prefix=prefix), by_mention)
    start = (
        () if call.open_session else (controls.button(words("control.demo"), "demo", primary=True),)
    )
    return shown(Post(text=text, controls=start))


def _advice(call: Call) -> list[str]:
    words, prefix, session = call.words, call.prefix, call.open_session
    if session is None:
        return [words("help.no_battle", prefix=prefix)]
    view, unit = channel_view(session.battle), own_turn(session, call.user)
    if session.paused:
        return [words("refusal.paused", prefix=prefix)]
    if not view.started:
        return [words("help.lobby_gm" if call.is_gm else "help.lobby", prefix=prefix)]
    if view.defence and (call.is_gm or defender(session) == call.user):
        return [words("help.defend", prefix=prefix)]
    if session.question and session.question.user == call.user:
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
    lead = f"{call.mention} " if call.mention else lead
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
