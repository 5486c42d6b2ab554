"""Encounters that a server keeps by name, and scenario files to take away."""

import re

from bot.access.authority import check_gm
from bot.commands.registry import Param, command
from bot.formats.exporting import export_scenario
from bot.formats.scenario import load_scenario
from bot.formats.snapshots import snapshot_of
from bot.language.accounting import nothing_more
from bot.language.asides import check_only_a_name
from bot.language.keywords import as_named, take_keywords
from bot.model.call import Call
from bot.model.messages import File
from bot.model.outcome import Note, Outcome, refused, said
from bot.model.store import Encounter
from bot.referee import replacing, shelves
from bot.referee.encounters import check_keeper, saved_encounter, stored_encounter
from engine.refusal import Refusal
from engine.turns.resuming import suspended

_SAVED = Param("name", required=False, complete=shelves.offering_shelf("encounter"))


@command("save", "gm", _SAVED)
async def save(call: Call) -> Outcome:
    """With no name, it gives the file."""
    session, battle = call.session, suspended(call.battle)
    name = as_named(" ".join(call.args.split()))
    if not name:
        return await export(call)
    if old := await stored_encounter(call, name):
        check_keeper(call, old)
        if not call.confirmed:
            return replacing.ask(call, Note("replace.encounter", name=name))
    else:
        check_only_a_name(name)
    unplayed = battle.with_units(*(unit.changed(player=None) for unit in battle.units))
    encounter = Encounter(
        saver=call.user,
        snapshot=snapshot_of(unplayed),
        settings=session.settings if battle.suspended else None,
        dealt=session.dealt if battle.suspended else {},
        players={unit.name: unit.player for unit in battle.units if unit.player},
    )
    writes = await shelves.put(call, "encounter", {name: (encounter, battle.pictures)})
    return said(Note("encounter.saved", name=name, prefix=call.prefix)).but(writes=writes)


@command("export", "anyone", _SAVED)
async def export(call: Call) -> Outcome:
    """Always in private, since the file holds hidden units and every stat."""
    if not call.args:
        check_gm(call)
        battle = call.battle
    elif saved := await saved_encounter(call, call.args):
        _, battle = saved
    else:
        raise await _no_such_encounter(call, call.args)
    images = await call.archive.images(call.message.server, battle.pictures)
    text = export_scenario(battle, images)
    try:
        # Whoever is given a file may delete the battle that it came from.
        load_scenario(text.encode(), call.words.lang)
    except Refusal as cause:
        refusal = Refusal("cannot", "unexportable", cause=cause, prefix=call.prefix)
        return refused(refusal, to="sender")
    stem = re.sub(r"\W+", "-", call.args or battle.title).strip("-") or "scenario"
    file = File(name=f"{stem[:40]}.toml", data=text.encode())
    notes = [Note("encounter.exported", prefix=call.prefix)]
    if (battle.suspended or battle).defence:
        notes.append(Note("encounter.without_defence", prefix=call.prefix))
    return said(*notes, file, to="sender")


@command(
    "encounters",
    "anyone",
    Param("delete", required=False, lead="remove", complete=_SAVED.complete),
)
async def encounters(call: Call) -> Outcome:
    removing, name = take_keywords(call.args, "remove")
    if not removing:
        nothing_more(name, "encounters")
        names = await shelves.names_on(call, "encounter")
        key = "encounter.list" if names else "encounter.none"
        return said(Note(key, names=names, prefix=call.prefix))
    stored, encounter = (
        await shelves.stored_name(call, "encounter", name),
        await stored_encounter(call, name),
    )
    if stored is None or encounter is None:
        raise await _no_such_encounter(call, name)
    check_keeper(call, encounter)
    outcome = said(Note("encounter.deleted", name=stored))
    return outcome.but(writes=(shelves.removal(call, "encounter", stored),))


async def _no_such_encounter(call: Call, name: str) -> Refusal:
    names = await shelves.names_on(call, "encounter")
    return Refusal("not_understood", "nothing_to_load", name=name[:32], names=names[:30] or ["-"])
