"""Small scenario files for transcript tests."""

import tomli_w

SWORD = {"name": "Sword", "kind": "one_handed", "damage": "2D6"}
BOW = {"name": "Bow", "kind": "bow", "damage": "2D6"}
SPELL = {"name": "Fire", "kind": "magic", "damage": "2D6"}
STATS = {"hp": 30, "ap": 4, "move": 3, "hit": 70, "defence": 30, "armour": 2, "weapons": [SWORD]}


def alice(**fields):
    sheet = {"name": "Alice", "team": "blue", "player": "alice", "at": "E5", "facing": "N"}
    return sheet | fields


def bob(**fields):
    return {"name": "Bob", "team": "blue", "player": "bob", "at": "A9", "facing": "N"} | fields


def goblin(**fields):
    return {"name": "Goblin", "team": "red", "at": "E2", "facing": "S"} | fields


def scenario(*units, rows=None, ruleset="tactics", **rules):
    """The units go in the order given, on an open 12x12 map unless `rows` draws one."""
    sheets = [STATS | {"initiative": 90 - place} | unit for place, unit in enumerate(units)]
    ground = {"rows": rows or "\n".join(["." * 12] * 12)}
    return tomli_w.dumps({"ruleset": ruleset, "rules": rules, "map": ground, "units": sheets})


async def begin(chat, *units, **options):
    await chat.load(scenario(*units, **options))
    return await chat.say("!start")
