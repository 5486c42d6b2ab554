"""Listing, searching, showing and removing the monsters that `spawn` can bring in."""

from rapidfuzz import process

from bot.access.authority import check_gm
from bot.commands.registry import Param, command
from bot.formats import catalog, shipped
from bot.formats.bestiary import RULESET, name_key
from bot.formats.units import build_unit
from bot.formats.values import Fields
from bot.language.accounting import shortened
from bot.language.keywords import keyword
from bot.language.quoting import unquoted
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.referee import bestiary, replacing, shelves
from bot.words import Lang
from engine.refusal import Refusal
from engine.views import gm_view

_LISTED = 80


async def _all_names(call: Call, lang: Lang | None = None) -> list[str]:
    own = await bestiary.by_key(call)
    built_in = shipped.templates(RULESET, lang or call.words.lang, levelled=False)
    return [*own.values(), *(name for name in built_in if name_key(name) not in own)]


@command(
    "bestiary",
    "anyone",
    Param("monster", required=False, complete=_all_names),
    Param("monster_out", required=False, lead="remove", complete=shelves.offering_shelf("monster")),
)
async def show_bestiary(call: Call) -> Outcome:
    """A whole name shows that monster, and anything else is searched for."""
    first, _, rest = call.args.partition(" ")
    if keyword(first, "remove"):
        return await _remove(call, unquoted(rest.strip()))
    verb = keyword(first, "list", "look_up", "look_at")
    text = unquoted(rest.strip() if verb else call.args)
    if not text:
        return await _everything(call)
    if verb in (None, "look_at") and (sheet := await _sheet(call, text)):
        return _shown(call, sheet)
    names = await _all_names(call, "en" if text.isascii() else "ja")
    wanted = [name_key(word) for word in text.split()]
    found = [name for name in names if all(word in name_key(name) for word in wanted)]
    if not found:
        raise _unknown(text, names)
    return said(Note("bestiary.found", count=len(found), names=_listed(found)), to="sender")


def _listed(names: list[str]) -> list[str]:
    return names[:_LISTED] + ["…"] * (len(names) > _LISTED)


async def _everything(call: Call) -> Outcome:
    own = await shelves.names_on(call, "monster")
    built_in = shipped.templates(RULESET, call.words.lang, levelled=False)
    return said(
        Note("bestiary.own", count=len(own), names=_listed(own)) if own else "",
        Note("bestiary.built_in", names=built_in),
        Note("bestiary.how", prefix=call.prefix),
        to="sender",
    )


async def _sheet(call: Call, name: str) -> Fields | None:
    rules = shipped.ruleset(RULESET)
    return await bestiary.monster(call, name) or shipped.template(name, rules, call.words.lang)


def _shown(call: Call, sheet: Fields) -> Outcome:
    """At a table, a monster's figures are the GM's to know."""
    if call.open_session:
        check_gm(call)
    rules, lang = shipped.ruleset(RULESET), call.words.lang
    unit = build_unit(sheet, rules, lang)
    alone = gm_view(catalog.arena(shipped.DEFAULT_ARENA, lang, rules)).changed(units=(unit,))
    return said(shows.Character(alone), to="sender")


async def _remove(call: Call, text: str) -> Outcome:
    """`all` is all that the sender may remove."""
    known = await bestiary.by_key(call)
    if name_key(text) in known:
        asked = [known[name_key(text)]]
    elif keyword(text, "all") and known:
        asked = list(known.values())
    else:
        raise _unknown(text, list(known.values()))
    names = [name for name in asked if await bestiary.may_change(call, name)]
    if not names:
        raise bestiary.not_yours(asked)
    facts = {"count": len(names), "names": bestiary.few(names)}
    if len(asked) > 1 and not call.confirmed:
        return replacing.ask(call, Note("bestiary.remove_all", **facts))
    writes = tuple(shelves.removal(call, "monster", name) for name in names)
    return said(Note("bestiary.removed", **facts)).but(writes=writes)


def _unknown(text: str, names: list[str]) -> Refusal:
    text = shortened(text)
    near = [name for name, _, _ in process.extract(text, names, processor=name_key, limit=3)]
    return Refusal("not_understood", "no_such_monster", text=text, near=near or ["-"])
