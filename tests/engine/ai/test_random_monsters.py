"""Shipped and made-up monsters, left to play themselves."""

import random

import pytest

from bot.formats import bestiary, catalog, shipped
from bot.formats.traits import playbook
from bot.formats.units import add_sheets
from engine.ai.trial import play_out
from tests.support.monsters import made_up

CELLS = {"red": ("A1", "F1"), "blue": ("A8", "F8")}


@pytest.mark.parametrize("seed", range(12))
def test_a_fight_of_random_monsters_is_decided(seed):
    rng = random.Random(seed)
    book = bestiary.from_json([made_up(seed * 10 + n) for n in range(4)], "en").sheets
    kinds = [*book, *({"template": name} for name in rng.sample(shipped.templates("5e", "en"), 4))]
    sheets = [
        rng.choice(kinds) | {"name": f"{team} {at}x", "team": team, "at": at}
        for team, cells in CELLS.items()
        for at in cells
    ]
    battle = add_sheets(catalog.arena("open", "en", shipped.ruleset("5e")), sheets, "en")
    assert play_out(battle, playbook(), seed).winners


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_demo_is_fought_to_its_end(lang):
    assert play_out(catalog.shipped_scenario("5e", lang), playbook(), 1).winners
