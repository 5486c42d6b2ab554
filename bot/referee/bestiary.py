"""A server's own monsters. Each belongs to whoever uploaded it."""

import msgspec

from bot.formats import bestiary
from bot.formats.faces import template_face
from bot.formats.imported import Imported
from bot.formats.values import Fields
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.referee import replacing, shelves
from engine.refusal import Refusal
from engine.systems.registry import system_of

_NAMED = 20


def few(names: list[str]) -> list[str]:
    more = len(names) - _NAMED
    return [*names[:_NAMED], f"… +{more}"] if more > 0 else names


def is_in_play(call: Call) -> bool:
    session = call.open_session
    return session is not None and system_of(session.battle.rules).profile.reads_stat_blocks


async def by_key(call: Call) -> dict[str, str]:
    return {bestiary.name_key(name): name for name in await shelves.names_on(call, "monster")}


async def in_play(call: Call) -> dict[str, str]:
    return await by_key(call) if is_in_play(call) else {}


async def spawnable(call: Call) -> list[str]:
    return await shelves.names_on(call, "monster") if is_in_play(call) else []


async def monster(call: Call, name: str) -> Fields | None:
    stored = (await by_key(call)).get(bestiary.name_key(name))
    data = await call.archive.get("monster", call.message.server, stored) if stored else None
    return msgspec.json.decode(data, type=Fields) if data else None


def under(sheet: Fields, kind: Fields) -> Fields:
    """A sheet that names a monster as its template, with the monster's figures written out."""
    own = {key: value for key, value in sheet.items() if key != "template"}
    counters = {"counters": kind.get("counters", {}) | own.get("counters", {})}
    return template_face(kind["name"], own.get("name")) | kind | own | counters


async def may_change(call: Call, stored: str) -> bool:
    """One whose uploader has been forgotten is a moderator's."""
    return call.message.moderator or await call.archive.keeper("monster", stored) == call.user


async def keep(call: Call, imported: Imported, notes: list[str]) -> Outcome:
    """What is there already, figure for figure, stays its uploader's."""
    known, server = await by_key(call), call.message.server
    items: dict[str, tuple[object, set[str]]] = {}
    replaced, others = [], []
    for sheet in imported.sheets:
        stored = known.get(bestiary.name_key(sheet["name"]))
        if stored is None:
            items[sheet["name"]] = sheet, set()
        elif await call.archive.get("monster", server, stored) == msgspec.json.encode(sheet):
            continue
        elif await may_change(call, stored):
            items[stored] = sheet, set()
            replaced.append(stored)
        else:
            others.append(stored)
    if others and not items:
        raise not_yours(others)
    writes = await shelves.put(call, "monster", items)
    if replaced and not call.confirmed:
        return replacing.ask(call, Note("bestiary.replace", names=few(replaced)))
    withheld = set(map(bestiary.name_key, others))
    names = [s["name"] for s in imported.sheets if bestiary.name_key(s["name"]) not in withheld]
    lines: list[Part] = [Note("bestiary.loaded", count=len(names), names=few(names))]
    lines += [Note("bestiary.withheld", names=few(others))] if others else []
    how = "bestiary.to_spawn" if is_in_play(call) else "bestiary.to_open"
    lines += [*notes, Note(how, name=names[0], prefix=call.prefix, ruleset=bestiary.RULESET)]
    secret = call.open_session and call.battle.options.enemy_hp == "bands"
    return (said(*lines, to="sender") if secret else said(*lines)).but(writes=writes)


def not_yours(names: list[str]) -> Refusal:
    return Refusal("not_allowed", "not_your_monsters", names=few(names))
