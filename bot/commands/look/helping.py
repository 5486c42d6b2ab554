"""Help that fits what the asker can do now."""

from bot.access.authority import defender, own_turn
from bot.access.secrecy import channel_view
from bot.commands import completion
from bot.commands.look.rulebook import rules
from bot.commands.registry import COMMANDS, Command, Param, command, find_command
from bot.commands.sharing import MAP_COMMANDS, shares_channel
from bot.language.accounting import is_filler
from bot.language.keywords import keyword
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.words import LANGS
from engine.prospects import Prospects
from engine.unit import Unit

_AUTHORITIES = ("unit", "answer", "anyone", "gm")


def _command_names(call: Call) -> list[str]:
    return [
        call.words("keyword.shown.all"),
        *(c.names(call.words.lang)[0] for c in COMMANDS.values()),
    ]


@command("help", "anyone", Param("command", False, complete=completion.offering(_command_names)))
async def give_help(call: Call) -> Outcome:
    prefix = call.prefix
    if keyword(call.args, "all"):
        return said(*(_command_list(call, authority) for authority in _AUTHORITIES))
    if call.args and not (shares_channel(call.open_session) and fold(call.args) == "map"):
        found, rest = find_command(call.args.removeprefix(prefix))
        if found and is_filler(rest):
            return said(_command_help(call, found))
        return await rules(call)
    by_mention = Note("discord.by_mention", mention=call.mention) if call.mention else ""
    start = "" if call.open_session else shows.Offer("control.demo", "demo", primary=True)
    return said(*_advice(call), Note("help.more", prefix=prefix), by_mention, start)


def _advice(call: Call) -> list[Note]:
    prefix, session = call.prefix, call.open_session
    if session is None:
        return [Note("help.no_battle", prefix=prefix)]
    view, unit = channel_view(session.battle), own_turn(session, call.user)
    if session.paused:
        return [Note("refusal.paused", prefix=prefix)]
    if view.exploring:
        keys = ("explore.help", "explore.help_gm") if call.is_gm else ("explore.help",)
        return [Note(key, prefix=prefix) for key in keys]
    if not view.started:
        return [Note("help.lobby_gm" if call.is_gm else "help.lobby", prefix=prefix)]
    if view.defence and (call.is_gm or defender(session) == call.user):
        return [Note("help.defend", prefix=prefix)]
    if session.question and session.question.user == call.user:
        return [Note("help.answer", prefix=prefix)]
    if unit and unit.id in view.by_id and not view.defence:
        return _turn_advice(call, view.by_id[unit.id])
    if call.is_gm:
        return [Note("help.gm", prefix=prefix)]
    return [Note("help.waiting", prefix=prefix)]


def _turn_advice(call: Call, unit: Unit) -> list[Note]:
    """Examples made from this very board, so that each of them works."""
    prospects = Prospects(channel_view(call.battle), unit)
    lead = "" if call.session.settings.listen else call.prefix
    lead = f"{call.mention} " if call.mention else lead
    examples = []
    for opening in prospects.openings[:1]:
        step, route = opening.plan.steps[-1], opening.plan.steps[0].route
        facts = {"target": opening.target, "cell": route.path[-1] if route else ""}
        examples.append(Note(f"help.example.{'approach' if route else step.deed}", **facts))
    if (walk := prospects.reach("walk")) and walk.stops:
        examples.append(Note("help.example.walk", cell=min(walk.stops)))
    examples.append(Note("help.example.end"))
    lines = [
        Note("help.your_turn", unit=unit),
        *(Note("list.both", first=f"  {lead}", second=each) for each in examples),
    ]
    return [*lines, Note("help.your_tools", prefix=call.prefix)]


def _command_list(call: Call, authority: str) -> Note:
    lang = call.words.lang
    answered = MAP_COMMANDS if shares_channel(call.open_session) else COMMANDS
    listed = (c for c in COMMANDS.values() if c.authority == authority and c.name in answered)
    names = [c.names(lang)[0] for c in listed]
    return Note(f"help.group.{authority}", names=names)


def _command_help(call: Call, found: Command) -> Note:
    words = call.words
    names = [name for lang in (words.lang, *LANGS) for name in found.names(lang)]
    example = Note(f"command.{found.name}.example", prefix=call.prefix)
    facts = {"help": found.help(words.lang), "example": example}
    return Note("help.command", names=list(dict.fromkeys(names)), **facts)
