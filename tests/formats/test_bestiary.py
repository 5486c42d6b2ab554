import json
import re
import textwrap

import pytest

from bot import budget
from bot.formats import bestiary, shipped
from bot.formats.importing import import_file
from bot.formats.statblocks import pasted
from bot.formats.units import build_unit
from bot.words import words_for
from engine.refusal import Refusal
from engine.unit import Part
from tests.support import monsters
from tests.support.monsters import DATABASE, PASTED_2014, PASTED_2024


def read(source):
    text = source if isinstance(source, str) else json.dumps(source)
    return import_file("", text.encode(), rules=shipped.ruleset("5e"), lang="en")


def unit_of(source):
    (sheet,) = read(source).sheets
    return build_unit(sheet, shipped.ruleset("5e"), "en")


def notes(source):
    return "\n".join(note.worded(words_for("en")) for note in read(source).notes)


def with_action(text, name="Sting"):
    return DATABASE | {"special_abilities": [], "actions": [{"name": name, "desc": text}]}


def test_a_monster_has_its_figures():
    unit = unit_of([DATABASE])
    assert (unit.name, unit.hp, unit.defence, unit.size) == ("Bog Lurker", 45, 13, "large")
    assert (unit.move, unit.swim, unit.darkvision, unit.challenge) == (
        "20ft",
        "40ft",
        "60ft",
        "1/2",
    )
    assert (unit.abilities["str"], unit.saves, unit.checks) == (17, {"con": 4}, {"stealth": 3})
    assert (unit.resist, unit.immune) == ({"fire": -100, "cold": 50, "acid": 100}, ("prone",))
    assert unit.resist_nonmagical == {"bludgeoning": 50, "piercing": 50, "slashing": 50}
    assert unit.attacks == ("Bite", "Claw", "Claw")
    bite, _, breath = unit.weapons
    assert (bite.hit, bite.damage, bite.element, bite.range) == (5, "2D8+3", "piercing", "10ft")
    assert bite.extra == (Part(damage="1D6", element="acid"),)
    assert (bite.effect.statuses, bite.effect.save) == (("prone",), "str 13")
    assert (breath.area, breath.save, breath.recharge) == ("cone 15ft", "dex 12 half", 5)


def wrapped(text):
    return "\n".join(part for line in text.splitlines() for part in textwrap.wrap(line, 46))


def as_markdown(text):
    text = re.sub(r"(?m)^(Armor Class|Hit Points|Speed|Senses|Skills)", r"- **\1**", text)
    text = re.sub(r"(?m)^(Reek|Bite|Claw|Multiattack)\.", r"***\1.***", text)
    text = text.replace("STR DEX CON INT WIS CHA", "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|")
    return "___\n> ## " + text.replace("\nActions", "\n### Actions").replace("\n", "\n> ")


def a_cell_a_line(text):
    table = "STR\n17 (+3)\nDEX\n12 (+1)\nCON\n15 (+2)\nINT\n3 (-4)\nWIS\n10 (+0)\nCHA\n5 (-3)"
    return re.sub(r"STR DEX.*\n.*", table, text).replace("\n", "\r\n\r\n")


@pytest.mark.parametrize(
    "source",
    [
        {"count": 1, "next": None, "results": [monsters.OPEN5E_1]},
        monsters.OPEN5E_2,
        PASTED_2014,
        f"```\n{PASTED_2014}```",
        PASTED_2014.replace("Bog Lurker", "BOG LURKER").replace("Actions", "ACTIONS"),
        wrapped(PASTED_2014),
        as_markdown(PASTED_2014),
        a_cell_a_line(PASTED_2014),
    ],
    ids=["v1", "v2", "text", "fenced", "capitals", "pdf", "markdown", "web"],
)
def test_every_form_gives_the_same_monster(source):
    assert unit_of(source) == unit_of(DATABASE)


@pytest.mark.parametrize(
    "lay_out",
    [str, wrapped, lambda text: re.sub(r" (?=[−+]\d [−+]\d|[−+]\d\n|Dex|Con 1)", "\n", text)],
)
def test_the_layout_of_2024(lay_out):
    unit = unit_of(lay_out(PASTED_2024))
    assert (unit.hp, unit.defence, unit.initiative_bonus, unit.fly) == (22, 15, 4, "40ft")
    assert (unit.abilities["dex"], unit.saves["dex"], unit.attacks) == (15, 4, 2)
    assert set(unit.features) == {"hover", "pack_tactics"}
    assert unit.resist == {"poison": 100}
    assert {"poisoned", "exhaustion1"} <= set(unit.immune)
    hook, bow, gas, glare = unit.weapons
    assert (hook.extra, hook.effect.statuses, hook.effect.escape) == ((), ("grappled",), 12)
    assert (bow.kind, bow.range) == ("bow", "80ft/320ft")
    assert (gas.area, gas.save, gas.damage, gas.recharge) == ("line 30ft", "con 11 half", "2D6", 6)
    assert (glare.action, glare.cost, glare.effect.turns) == ("bonus", {"Glare": 1}, 1)
    assert unit.counters["Glare"].now == 2
    assert any("had Advantage" in text for text in unit.traits)


def test_several_blocks_in_one_paste():
    sheets = read(f"{PASTED_2014}\n{PASTED_2024}").sheets
    assert [sheet["name"] for sheet in sheets] == ["Bog Lurker", "Fen Stalker"]


def test_what_is_not_applied_is_kept_and_named():
    assert unit_of(DATABASE).traits[0] == f"Reek: {monsters.REEK}"
    assert notes(DATABASE).endswith("kept as text in its status: Reek")
    assert "Keys not used: mood" in notes(DATABASE | {"mood": "sour"})
    assert "one page" in notes({"next": "page 2", "results": [DATABASE]})


def test_poison_has_its_own_save():
    text = (
        f"{monsters.CLAW} The target must make a DC 11 Constitution saving throw, taking 9 (2d8)"
        " poison damage on a failed save, or half as much damage on a successful one."
    )
    (sting,) = unit_of(with_action(text)).weapons
    assert sting.extra == (Part(damage="2D8", element="poison", save="con 11 half"),)


@pytest.mark.parametrize(
    "rider",
    [
        "If the lurker moved 20 feet first, the target is knocked prone.",
        "If the target is asleep, it must succeed on a DC 9 Wisdom saving throw or be stunned.",
        "The target takes 5 (1d10) fire damage at the start of each of its turns.",
    ],
)
def test_a_rider_that_no_rule_checks_is_left_to_the_table(rider):
    unit = unit_of(with_action(f"{monsters.CLAW} {rider}"))
    assert (unit.weapons[0].effect, unit.weapons[0].extra) == (None, ())
    assert rider in unit.traits[0]


@pytest.mark.parametrize(
    ("text", "attacks"),
    [
        ("It makes two claw attacks and one bite attack.", ("Claw", "Claw", "Bite")),
        ("It howls. It makes two attacks: one with its bite, one to claw.", ("Bite", "Claw")),
        ("It makes two melee attacks or three ranged attacks.", 2),
        ("It makes three attacks, only one of which can be a bite.", 3),
        ("It makes two attacks, either with its claws or its bite.", 2),
        ("It attacks twice with its claws.", ("Claw", "Claw")),
    ],
)  # fmt: skip
def test_multiattack(text, attacks):
    actions = [{"name": "Multiattack", "desc": text}, *DATABASE["actions"][1:]]
    assert unit_of(DATABASE | {"actions": actions}).attacks == attacks


def test_breaths_under_one_heading_share_its_recharge():
    heading = "Breath Weapons (Recharge 5-6). It uses one of the following breath weapons."
    text = PASTED_2014.replace("Mud Breath (Recharge 5–6).", f"{heading}\nMud Breath.")
    unit = unit_of(f"{text}Tar Breath. {monsters.BREATH}")
    breaths = {w.name: (w.recharge, w.shares) for w in unit.weapons if w.area}
    assert breaths == dict.fromkeys(("Mud Breath", "Tar Breath"), (5, "Breath Weapons"))


def test_a_caster_gets_the_spells_that_the_book_has():
    text = (
        "It is a 5th-level spellcaster (spell save DC 14, +6 to hit with spell attacks).\n"
        "Cantrips (at will): fire bolt, light\n3rd level (2 slots): fly, fireball\n1/day: web"
    )
    unit = unit_of(DATABASE | {"special_abilities": [{"name": "Spellcasting", "desc": text}]})
    spells = {weapon.name: weapon for weapon in unit.weapons}
    assert (spells["Fire Bolt"].damage, spells["Fire Bolt"].hit) == ("2D10", 6)
    assert (spells["Fireball"].save, spells["Fireball"].cost) == ("dex 14 half", {"slot3": 1})
    assert {name: one.now for name, one in unit.counters.items()} == {"slot3": 2, "Web": 1}


@pytest.mark.parametrize(
    "fault",
    [{"hit_points": "lots"}, {"hit_points": 0}, {"armor_class": None}, {"size": "Vast"}],
)  # fmt: skip
def test_a_broken_entry_is_named_and_loses_no_other(fault):
    source = [DATABASE | {"name": "Dud"} | fault, 7, DATABASE]
    assert [sheet["name"] for sheet in read(source).sheets] == ["Bog Lurker"]
    assert 'Monster 1, "Dud"' in notes(source)
    assert "Monster 2" in notes(source)


@pytest.mark.parametrize("odd", [None, True, -1, 1e99, "", "x" * 5000, [], [[]], [{}], {"a": {}}])
def test_no_value_of_any_key_stops_the_import(odd):
    for form in (DATABASE, monsters.OPEN5E_1, monsters.OPEN5E_2):
        entries = [form | {"name": f"Odd No{n}"} | {key: odd} for n, key in enumerate(form)]
        assert read([*entries, DATABASE]).sheets[-1]["name"] == "Bog Lurker"


def test_too_many_are_refused():
    with pytest.raises(Refusal) as refusal:
        read([{"hit_points": 1}] * 2001)
    assert refusal.value.code == "too_big"


def test_a_book_too_slow_to_read_is_refused_after_a_sample(monkeypatch):
    time, read = budget.Budget(5), []

    def slowly(lines):
        time.spent += 0.01
        read.append(lines)
        return read_block(lines)

    read_block = pasted.read_block
    monkeypatch.setattr(budget, "current", lambda: time)
    monkeypatch.setattr(pasted, "read_block", slowly)
    monkeypatch.setattr(
        pasted, "blocks_in", lambda _, one=pasted.blocks_in: one(PASTED_2014) * 2000
    )
    with pytest.raises(Refusal) as refused:
        bestiary.from_text("", "en")
    assert (refused.value.reason, len(read)) == ("file.slow_monsters", 199)
    assert 0 < refused.value.facts["most"] < 500


@pytest.mark.parametrize("name", ["Nimble Escape", "Cunning Action"])
def test_a_quick_monster_has_its_feature(name):
    traits = [{"name": name, "desc": "It can Disengage or Hide as a bonus action."}]
    unit = unit_of([DATABASE | {"special_abilities": traits}])
    assert name.lower().replace(" ", "_") in unit.features
