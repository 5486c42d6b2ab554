import json

import pytest

from bot.formats import shipped, spellbook
from bot.formats.faces import face_for
from bot.formats.units import build_unit
from bot.words import LANGS
from tests.support.monsters import DATABASE, PASTED_2014
from tests.support.table import Chat


async def upload(chat, *entries, user="gm", **fields):
    return await chat.say("!load", user, files={"book.json": json.dumps(entries)}, **fields)


async def hp_of(chat, name="bog lurker", **fields):
    await chat.say("!new 5e", **fields)
    heard = await chat.say(f"!spawn {name}", **fields)
    return [unit["hp"] for unit in heard.state["units"].values()]


async def test_a_pasted_block_can_be_spawned_at_any_table_of_the_server(chat):
    assert "Reek" in (await chat.say(f"!load\n{PASTED_2014}")).text
    assert await hp_of(chat, channel="other") == [45]
    assert await hp_of(chat, server="elsewhere", channel="far") == []
    assert "Bog Lurker" in await chat.complete("spawn", "template", "lurk", channel="other")
    assert "Flies follow" in (await chat.say("!status Bog Lurker", channel="other")).text


@pytest.mark.parametrize(
    ("name", "line", "spawned"),
    [
        ("Old Red Lurker", "old red lurker x2 C3", ["Old Red Lurker A", "Old Red Lurker B"]),
        ("Old Red Lurker", "2 old red lurkers", ["Old Red Lurker A", "Old Red Lurker B"]),
        ("Old Red Lurker", "Gus old red lurker C3", ["Gus"]),
        ("Walking Armor", "walking armor C3", ["Walking Armor"]),
        ("Lurker, Bat Form", "lurker bat form", ["Lurker, Bat Form"]),
        ("Lurker (Sick)", "Lurker (Sick) C3", ["Lurker (Sick)"]),
        ("Goblin", "goblin", ["Goblin"]),
    ],
)
async def test_a_monster_is_spawned_by_its_whole_name(chat, name, line, spawned):
    await upload(chat, DATABASE | {"name": name})
    await chat.say("!new 5e")
    units = (await chat.say(f"!spawn {line}")).state["units"]
    assert {name: unit["hp"] for name, unit in units.items()} == dict.fromkeys(spawned, 45)


async def test_a_near_name_is_refused_with_the_monster(chat):
    await upload(chat, DATABASE)
    await chat.say("!new 5e")
    heard = await chat.say("!spawn bog lurkr")
    assert heard.status == "refused"
    assert "Bog Lurker" in repr(heard)


async def test_a_class_is_not_hidden_by_a_monster_of_its_name(chat):
    await upload(chat, DATABASE | {"name": "Druid"})
    await chat.say("!new 5e")
    assert (await chat.say("!join Fen druid", "fen")).unit("Fen")["hp"] == 10


async def test_only_its_owner_or_a_moderator_replaces_one_and_after_a_question(chat):
    await upload(chat, DATABASE, user="ann")
    stronger = DATABASE | {"hit_points": 60}
    assert (await upload(chat, DATABASE, user="bob")).status == "ok"
    assert (await upload(chat, stronger, user="bob")).code == "not_allowed"
    assert (await chat.say("!bestiary remove bog lurker", "bob")).code == "not_allowed"
    heard = await upload(chat, stronger, DATABASE | {"name": "Newt"}, user="bob")
    assert "someone else uploaded them: Bog Lurker" in heard.text
    assert (await upload(chat, stronger, user="ann")).status == "asked"
    assert await hp_of(chat, channel="before") == [45]
    await chat.say("!yes", "ann")
    assert await hp_of(chat, channel="after") == [60]
    assert (await upload(chat, DATABASE, user="mod", moderator=True)).status == "asked"


async def test_a_forgotten_uploader_leaves_the_monsters_to_moderators(chat):
    await upload(chat, DATABASE, user="ann")
    await chat.say("!forget confirm", "ann")
    assert (await chat.say("!bestiary remove bog lurker", "ann")).code == "not_allowed"
    assert (await chat.say("!bestiary remove bog lurker", "mod", moderator=True)).status == "ok"
    assert await hp_of(chat) == []


async def test_listing_searching_showing_and_removing_all(chat):
    await upload(chat, DATABASE, DATABASE | {"name": "Newt"})
    assert "Bog Lurker, Newt" in (await chat.say("!bestiary")).private["gm"]
    found = (await chat.say("!bestiary lurk")).private["gm"]
    assert ("Bog Lurker" in found, "Newt" in found) == (True, False)
    assert "Mud Breath" in (await chat.say("!bestiary bog lurker")).private["gm"]
    await chat.say("!new 5e")
    assert (await chat.say("!bestiary bog lurker", "ann")).code == "not_allowed"
    assert (await chat.say("!bestiary remove all")).status == "asked"
    await chat.say("!yes")
    assert "Newt" not in (await chat.say("!bestiary")).private["gm"]


@pytest.mark.parametrize(
    "line",
    [
        "join Mira wizard 5",
        "join Mira wizard level 5",
        "join Mira wizard 5 A1",
        "join Mira level 5 wizard",
        "join Mira wizard level=5",
        'join "Mira" wizard 5',
        "参加 Mira ウィザード ５",
        "参加 Mira 5レベルのウィザード",
    ],
)
async def test_a_class_at_a_level(chat, line):
    await chat.say("!new 5e")
    mira = (await chat.say(f"!{line}", "mira")).unit("Mira")
    assert (mira["hp"], mira["counters"]["slot3"]) == (32, 2)


async def test_a_level_that_is_not_ready_made_is_refused(chat):
    await chat.say("!new 5e")
    assert "1, 5" in repr(await chat.say("!join Mira wizard 3", "mira"))


async def duel(chat, joining="wizard"):
    await chat.say("!new 5e")
    await chat.say(f"!join Mira {joining} A1", "mira")
    await chat.say("!spawn Grik goblin A5")
    return await chat.say("!start", rolls=[20, 1])


@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize(
    "line", ["I cast magic missile at Grik", "!cast Magic Missile Grik", "Grikにマジック・ミサイル"]
)
async def test_a_wizard_casts_at_once_in_either_language(lang, line):
    async with Chat(lang=lang) as chat:
        await duel(chat)
        heard = await chat.say(line, "mira", rolls=[4, 4, 4])
        assert (heard.unit("Grik")["hp"], heard.unit("Mira")["counters"]["slot1"]) == (0, 1)


async def test_a_spell_is_added_by_name_with_its_casters_figures(chat):
    await chat.say("!new 5e")
    await chat.say("!join Mira cleric A1 spells=fire bolt", "mira")
    heard = await chat.say("!learn shatter, magic missile", "mira")
    assert "no slots for Shatter" in heard.text
    assert "Fireball" in repr(await chat.say("!learn firebal", "mira"))
    status = (await chat.say("!status Mira")).text
    assert all(name in status for name in ("Fire Bolt", "Shatter", "Magic Missile", "Bless"))
    await chat.say("!spawn goblin")
    await chat.say("!start")
    assert (await chat.say("!learn fireball", "mira")).code == "not_allowed"


def test_a_warlock_casts_from_the_only_slots_that_there_are():
    unit = build_unit({"template": "warlock", "level": 5}, shipped.ruleset("5e"), "en")
    spells = {weapon.name: weapon for weapon in unit.weapons}
    assert (spells["Burning Hands"].damage, spells["Burning Hands"].cost) == ("5D6", {"slot3": 1})
    assert (spells["Burning Hands"].save, spells["Eldritch Blast"].rays) == ("dex 15 half", 2)


@pytest.mark.parametrize("lang", LANGS)
def test_every_template_has_a_face_and_can_pay_for_what_it_carries(lang):
    rules = shipped.ruleset("5e")
    for name in shipped.templates("5e", lang):
        assert face_for(name), name
        for level in shipped.levels(name, rules) or [1]:
            unit = build_unit({"template": name, "level": level}, rules, lang)
            costs = {counter for weapon in unit.weapons for counter in weapon.cost}
            assert costs | set(unit.short_rest) <= unit.counters.keys(), name
            routine = () if isinstance(unit.attacks, int) else unit.attacks
            assert set(routine) <= {weapon.name for weapon in unit.weapons}, name


@pytest.mark.parametrize("lang", LANGS)
def test_every_spell_makes_a_weapon(lang):
    for name in spellbook.names(lang):
        assert spellbook.learnt({}, [name], lang)["weapons"][0]["name"] == name


async def test_action_surge_lasts_only_for_its_turn(chat):
    await duel(chat, "fighter 5")
    await chat.say("!use Action Surge", "mira")
    assert [(await chat.say("!dash", "mira")).status for _ in range(3)] == ["ok", "ok", "refused"]
    assert (await chat.say("!end", "mira")).unit("Mira")["effects"] == []


async def test_a_potion_heals_and_is_used_up(chat):
    await duel(chat, "fighter")
    await chat.say("!damage Mira 10")
    mira = (await chat.say("!use Potion of Healing", "mira", rolls=[1, 1])).unit("Mira")
    assert (mira["hp"], mira["counters"]["potions"]) == (6, 0)


async def test_a_monster_that_cannot_walk_flies_to_its_prey(chat):
    await upload(chat, DATABASE | {"name": "Gust", "speed": {"fly": "60 ft.", "hover": True}})
    await chat.say("!new 5e\nspawn gust A1\nspawn Bob fighter A10 team=blue")
    await chat.say("!start", rolls=[20, 1])
    assert (await chat.say("!auto")).unit("Gust")["at"] != "A1"
