"""Nobody rides in a circle, and every question can be asked of a rider."""

from itertools import permutations

import pytest


def units(*sheets):
    return "units = [" + ",".join(f"{{{sheet}}}" for sheet in sheets) + "]\n"


WAR = 'ruleset = "wargame"\n' + units(
    'name="Wagon", team="blue", at="B2", seats=2, tags=["transport"], move=8',
    'name="Archer", team="blue", at="B3", trait="siege", move=1',
    'name="Infantry", team="red", at="L12"',
)
MIXED = units(
    'name="Horse", team="blue", at="B2", seats=2, tags=["mount"], size="large", owner="Ann"',
    'name="Ann", team="blue", riding="Horse"',
    'name="Bob", team="blue", riding="Horse"',
    'name="Harpy", team="red", at="F2", can_fly=true, altitude=2',
    'name="Giant", team="red", at="F5", size="huge"',
    'name="Imp", team="red", riding="Giant"',
    'name="Corpse", team="red", at="A7", current_hp=0',
)
NAMES = ["Horse", "Ann", "Bob", "Harpy", "Giant", "Imp", "Corpse"]


async def riding(chat):
    battle = (await chat.session()).battle
    return {u.name: battle.by_id[u.riding].name for u in battle.units if u.riding}


async def test_a_unit_does_not_board_the_transport_that_it_carries(chat):
    await chat.load(WAR)
    for line in ("!start", "!set Wagon riding Archer", "!auto", "!auto"):
        assert (await chat.say(line)).status == "ok"
    assert await riding(chat) == {"Wagon": "Archer"}
    assert (await chat.say("!set Infantry riding Wagon")).status == "ok"


@pytest.mark.parametrize("carrier", ["Archer", "Wagon", "Infantry"])
async def test_set_refuses_a_circle_of_any_length(chat, carrier):
    await chat.load(WAR)
    await chat.say("!set Wagon riding Archer")
    await chat.say("!set Infantry riding Wagon")
    refused = await chat.say(f"!set Archer riding {carrier}")
    assert (refused.status, "itself" in refused.text) == ("refused", True)


async def test_a_file_with_a_circle_is_refused(chat):
    circle = units(
        *(f'name="{a}", riding="{b}"' for a, b in map(str.split, ("Po Qi", "Qi Ra", "Ra Po")))
    )
    assert "itself" in (await chat.say("!load", files={"s.toml": circle})).text


async def test_a_unit_neither_mounts_nor_clings_to_its_own_rider(chat):
    sheets = (
        'name="Ann", at="B2", initiative=9',
        'name="Cat", riding="Ann", seats=1, initiative=1',
    )
    await chat.load('ruleset = "d20"\n' + units(*sheets))
    await chat.say("!start")
    for line in ("!mount Cat", "!cling Cat", "!force mount Cat", "!force cling Cat"):
        assert (await chat.say(line)).code == "cannot"


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "wargame", "free"])
async def test_every_question_is_answered_of_riders_fliers_giants_and_the_downed(chat, ruleset):
    await chat.load(f'ruleset = "{ruleset}"\n{MIXED}[map]\nsize = "9x9"\ngrid = "square"')
    await chat.say("!start")
    asked = ("range", "zones", "targets", "status", "board")
    lines = [f"!{command} {name}" for command in asked for name in NAMES]
    lines += ["!threat Ann", "!threat Bob"]
    lines += [f"!measure {a} {b}" for a, b in permutations([*NAMES, "I9"], 2)]
    for line in lines:
        assert (await chat.say(line)).status == "ok", line


@pytest.mark.parametrize(
    ("ends", "said"),
    [
        ("Ann Giant", "Straight: 3 cells"),
        ("Giant I8", "Straight: 1 cell "),
        ("Harpy F1", "Straight: 2 cells"),
        ("F1 Harpy", "Harpy is 10 m above F1"),
        ("H1 I1", "Straight: 4 cells"),
        ("H1 I1", "I1 is 8 m above H1"),
    ],
)
async def test_measure_counts_as_an_attack_does(chat, ends, said):
    await chat.load(f'{MIXED}[map]\nsize = "9x9"\nelevation = {{ I1 = 8 }}')
    assert said in (await chat.say(f"!measure {ends}")).text


async def test_a_wargame_preview_shows_the_counter_attack_that_follows(chat):
    sheets = ('name="Pike", team="blue", at="B2"', 'name="Foe", team="red", at="B5"')
    await chat.load('ruleset = "wargame"\n' + units(*sheets))
    await chat.say("!start")
    preview = (await chat.say("!try walk B4, attack Foe")).text
    done = await chat.say("!walk B4, attack Foe")
    counter = next(line for line in done.text.splitlines() if "Foe → Pike" in line)
    assert counter in preview
    assert f"{8 - done.unit('Pike')['hp']}" in preview.partition(counter)[2].splitlines()[1]
