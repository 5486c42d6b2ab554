"""Things kept by name: a user's characters, and a server's encounters, monsters and rulesets."""

import msgspec

from bot.formats.bestiary import MONSTERS
from bot.formats.values import Fields
from bot.language.text import fold
from bot.model.call import Call, Completer
from bot.model.store import Put, Shelf
from engine import limits
from engine.refusal import Refusal
from engine.rules import Ruleset

ROOM: dict[Shelf, int] = {"character": 200, "encounter": 200, "monster": MONSTERS, "ruleset": 25}


def _owner(call: Call, shelf: Shelf) -> str:
    return call.user if shelf == "character" else call.message.server


async def names_on(call: Call, shelf: Shelf) -> list[str]:
    return await call.archive.names(shelf, _owner(call, shelf))


def offering_shelf(shelf: Shelf, besides: Completer | None = None) -> Completer:
    async def completer(call: Call) -> list[str]:
        return [*await names_on(call, shelf), *(await besides(call) if besides else ())]

    return completer


async def stored_name(call: Call, shelf: Shelf, name: str) -> str | None:
    """How a name is spelt on the shelf, whatever its width and case here."""
    return next((each for each in await names_on(call, shelf) if fold(each) == fold(name)), None)


async def take(call: Call, shelf: Shelf, name: str) -> bytes | None:
    found = await stored_name(call, shelf, name)
    return None if found is None else await call.archive.get(shelf, _owner(call, shelf), found)


async def put(
    call: Call, shelf: Shelf, items: dict[str, tuple[object, set[str]]]
) -> tuple[Put, ...]:
    """Each item comes with the pictures that it needs, and replaces one of the same name."""
    known = {fold(name): name for name in await names_on(call, shelf)}
    if len(known.keys() | set(map(fold, items))) > ROOM[shelf]:
        raise Refusal("too_big", "shelf_full", limit=ROOM[shelf])
    if any(len(name) > limits.NAME_LENGTH for name in items):
        raise Refusal("too_big", "long_name", limit=limits.NAME_LENGTH)
    return tuple(
        Put(
            shelf=shelf,
            owner=_owner(call, shelf),
            name=known.get(fold(name), name),
            data=msgspec.json.encode(item),
            images=tuple(sorted(images)),
        )
        for name, (item, images) in items.items()
    )


def removal(call: Call, shelf: Shelf, name: str) -> Put:
    return Put(shelf=shelf, owner=_owner(call, shelf), name=name, data=None)


async def saved_character(call: Call, name: str) -> Fields | None:
    data = await take(call, "character", name)
    return None if data is None else msgspec.json.decode(data, type=Fields)


async def check_ruleset_keeper(call: Call, stored: str) -> None:
    """One whose uploader is not known is a moderator's to replace, never the first comer's."""
    keeper = await call.archive.keeper("ruleset", stored)
    if call.user != keeper and not call.message.moderator:
        reason = "not_your_ruleset" if keeper else "moderators_ruleset"
        raise Refusal("not_allowed", reason, name=stored)


async def server_rulesets(call: Call) -> dict[str, Ruleset]:
    rulesets = {}
    for name in await names_on(call, "ruleset"):
        if data := await call.archive.get("ruleset", call.message.server, name):
            rulesets[name] = msgspec.json.decode(data, type=Ruleset)
    return rulesets
