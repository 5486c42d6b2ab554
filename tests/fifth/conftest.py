"""A 5e fight as a transcript. Units have 30 HP, AC 14 and a +5 sword of 1D8+3, and go in order."""

import pytest
import tomli_w

SWORD = {"name": "sword", "damage": "1D8+3", "element": "slashing"}
PLACES = {"Ann": ("blue", "E5"), "Bob": ("blue", "F5"), "Orc": ("red", "E4"), "Imp": ("red", "A1")}


@pytest.fixture
def fight(chat):
    async def start(ruleset="5e", map_=None, **sheets):
        units = [
            {"name": name, "team": PLACES[name][0], "at": PLACES[name][1], "initiative": 20 - place}
            | {"hp": 30, "defence": 14, "hit": 5, "weapons": [SWORD]}
            | sheet
            for place, (name, sheet) in enumerate(sheets.items())
        ]
        scenario = {"ruleset": ruleset, "map": map_ or {"size": "12x12"}, "units": units}
        await chat.load(tomli_w.dumps(scenario))
        await chat.say("!start")

        async def say(text, *rolls, user="gm", code=None):
            heard = await chat.say(f"!{text}", user, rolls=rolls)
            assert heard.code == code, heard
            return heard

        return say

    return start
