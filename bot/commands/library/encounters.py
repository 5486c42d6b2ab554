"""Encounters that a server keeps by name, and scenario files to take away."""

import re
from dataclasses import replace as changed

import msgspec

from bot.access.audience import check_gm
from bot.commands.registry import Param, command
from bot.formats.exporting import export_scenario
from bot.formats.salvage import stored_scenario
from bot.formats.scenario import load_scenario
from bot.formats.snapshots import battle_from, snapshot_of
from bot.language.accounting import nothing_more
from bot.language.keywords import take_keywords
from bot.model.call import Call, Outcome
from bot.model.messages import File, Post
from bot.model.store import Encounter
from bot.present.posts import lines_of, refused, said, shown
from bot.referee import replacing, shelves
from engine.battle import Battle
from engine.refusal import Refusal
from engine.turns.resuming import suspended

_SAVED = Param("name", required=False, complete=shelves.offering_shelf("encounter"))


async def _encounter(call: Call, name: str) -> Encounter | None:
    data = await shelves.take(call, "encounter", name)
    return None if data is None else msgspec.json.decode(data, type=Encounter)


def _check_keeper(call: Call, encounter: Encounter) -> None:
    if call.user != encounter.saver and not call.message.moderator:
        raise Refusal("not_allowed", "not_your_encounter")


async def saved_encounter(call: Call, name: str) -> tuple[Encounter, Battle] | None:
    """Only its saver or a moderator gets it: a player must not read the GM's preparation."""
    encounter = await _encounter(call, name)
    if encounter is None:
        return None
    _check_keeper(call, encounter)
    if encounter.snapshot is not None:
        battle = battle_from(encounter.snapshot)
    else:
        battle = stored_scenario(encounter.scenario, call.words.lang)
    seated = (unit.changed(player=encounter.players.get(unit.name)) for unit in battle.units)
    return encounter, battle.with_units(*seated)


@command("save", "gm", _SAVED)
async def save(call: Call) -> Outcome:
    """With no name, it gives the file."""
    session, battle, name = call.session, suspended(call.battle), " ".join(call.args.split())
    if not name:
        return await export(call)
    if old := await _encounter(call, name):
        _check_keeper(call, old)
        if not call.confirmed:
            return replacing.ask(call, call.words("replace.encounter", name=name))
    unplayed = battle.with_units(*(unit.changed(player=None) for unit in battle.units))
    encounter = Encounter(
        saver=call.user,
        snapshot=snapshot_of(unplayed),
        settings=session.settings if battle.suspended else None,
        dealt=session.dealt if battle.suspended else {},
        players={unit.name: unit.player for unit in battle.units if unit.player},
    )
    writes = await shelves.put(call, "encounter", {name: (encounter, battle.pictures)})
    return changed(
        said(call.words("encounter.saved", name=name, prefix=call.prefix)), writes=writes
    )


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
        return refused(call, refusal, privately=True)
    stem = re.sub(r"\W+", "-", call.args or battle.title).strip("-") or "scenario"
    file = File(name=f"{stem[:40]}.toml", data=text.encode())
    note = call.words("encounter.exported", prefix=call.prefix)
    if (battle.suspended or battle).defence:
        note = lines_of(note, call.words("encounter.without_defence", prefix=call.prefix))
    return shown(Post(text=note, to=call.user, files=(file,)))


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
        return said(call.words(key, names=names, prefix=call.prefix))
    stored, encounter = (
        await shelves.stored_name(call, "encounter", name),
        await _encounter(call, name),
    )
    if stored is None or encounter is None:
        raise await _no_such_encounter(call, name)
    _check_keeper(call, encounter)
    outcome = said(call.words("encounter.deleted", name=stored))
    return changed(outcome, writes=(shelves.removal(call, "encounter", stored),))


async def _no_such_encounter(call: Call, name: str) -> Refusal:
    names = await shelves.names_on(call, "encounter")
    return Refusal("not_understood", "nothing_to_load", name=name[:32], names=names[:30] or ["-"])
