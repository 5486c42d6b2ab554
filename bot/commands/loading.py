"""Opening a battle from a file or by name."""

from bot.commands.call import Call, Outcome
from bot.commands.opening import open_battle
from bot.commands.registry import Param, command
from bot.formats import catalog
from bot.formats.scenario import load_scenario
from engine.refusal import Refusal


@command("load", "anyone", Param("name", required=False), Param("file", False, "file"))
async def load(call: Call) -> Outcome:
    files, lang = call.message.files, call.words.lang
    if not files and not call.args:
        raise Refusal("not_understood", "load_what", prefix=call.prefix)
    battle = (
        load_scenario(files[0].data, lang) if files else catalog.shipped_scenario(call.args, lang)
    )
    return await open_battle(call, battle).close()
