"""Reading the encounters that a server keeps by name."""

import msgspec

from bot.formats.salvage import stored_scenario
from bot.formats.snapshots import battle_from
from bot.model.call import Call
from bot.model.store import Encounter
from bot.referee import shelves
from engine.battle import Battle
from engine.refusal import Refusal


async def stored_encounter(call: Call, name: str) -> Encounter | None:
    data = await shelves.take(call, "encounter", name)
    return None if data is None else msgspec.json.decode(data, type=Encounter)


def check_keeper(call: Call, encounter: Encounter) -> None:
    if call.user != encounter.saver and not call.message.moderator:
        raise Refusal("not_allowed", "not_your_encounter")


async def saved_encounter(call: Call, name: str) -> tuple[Encounter, Battle] | None:
    """Only its saver or a moderator gets it: a player must not read the GM's preparation."""
    encounter = await stored_encounter(call, name)
    if encounter is None:
        return None
    check_keeper(call, encounter)
    if encounter.snapshot is not None:
        battle = battle_from(encounter.snapshot)
    else:
        battle = stored_scenario(encounter.scenario, call.words.lang)
    seated = (unit.changed(player=encounter.players.get(unit.name)) for unit in battle.units)
    return encounter, battle.with_units(*seated)
