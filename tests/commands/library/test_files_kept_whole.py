"""What a file holds comes through an export or an import, or is named."""

import json

import pytest

from bot.formats.text import decode
from tests.support.scenarios import alice, begin, bob, goblin

SHEET = {"kind": "character", "data": {"name": "Mira", "params": [{"label": "AC", "value": "16"}]}}
ROSTER = b"Name,AC,To Hit\nMira,16,+5\n"
ENGAGING = 'name = "house"\nextends = "d20"\noptions = { engagement = true%s }\n'


async def exported_midway(chat):
    await begin(chat, alice(), bob(), goblin())
    for text in ("!next", "!next", "!next", "!next"):
        await chat.say(text)
    moved = await chat.say("!wait")
    (post,) = (await chat.say("!export")).reply.posts
    return moved.state, post.files[0].data


async def opened(chat, data):
    return await chat.say("!load", channel="other", files={"battle.toml": data})


async def test_an_export_goes_on_from_its_round_and_turn(chat):
    state, data = await exported_midway(chat)
    assert state["round"] == 2
    assert "round 2" in (await opened(chat, data)).text
    assert (await chat.say("!start", channel="other")).state == state


async def test_a_unit_renamed_in_an_export_is_named_and_enters_anew(chat):
    _, data = await exported_midway(chat)
    heard = await opened(chat, data.replace(b'name = "Bob"', b'name = "Rob"'))
    assert "left out of the order: Bob" in heard.text
    state = (await chat.say("!start", channel="other")).state
    assert state["round"] == 2 and state["order"] == ["Alice", "Rob", "Goblin"]


@pytest.mark.parametrize("name", [b"Nobody", b"Alice"])
async def test_a_slip_in_an_exported_order_is_refused(chat, name):
    _, data = await exported_midway(chat)
    heard = await opened(chat, data.replace(b"order = [", b'order = ["%s",' % name))
    assert heard.code == "bad_file" and name.decode() in heard.text


@pytest.mark.parametrize(
    "data",
    [json.dumps(SHEET).encode(), json.dumps(SHEET).replace("params", "status").encode(), ROSTER],
)
async def test_a_character_keeps_its_ac_away_from_a_table(chat, data):
    await chat.say("!char import", files={"mira": data})
    await chat.say("!new d20")
    assert (await chat.say("!join Mira")).unit("Mira")["defence"] == 16


async def test_a_rosters_ac_and_bonus_are_not_percentages(chat):
    await chat.say("!new tactics")
    plain = (await chat.say("!spawn Plain")).unit("Plain")
    heard = await chat.say("!load", files={"roster.csv": ROSTER})
    assert '"AC" does not hold percentages' in heard.text
    assert "kept the params AC, To Hit" in heard.text
    assert all(heard.unit("Mira")[key] == plain[key] for key in ("hit", "defence"))


async def test_a_json_key_given_twice_is_named(chat):
    data = b'{"kind": "character", "kind": "character", "data": {"name": "A", "name": "B"}}'
    heard = await chat.say("!load", files={"b.json": data})
    assert "only the last was read: name\n" in heard.text and list(heard.state["units"]) == ["B"]


@pytest.mark.parametrize("heading", ["", "[ruleset]\n"])
@pytest.mark.parametrize(("more", "told"), [("", True), (', zoc = "cost"', False)])
async def test_a_ruleset_says_that_engagement_brings_zones(chat, heading, more, told):
    heard = await chat.say("!load", files={"house.toml": (heading + ENGAGING % more).encode()})
    assert heard.status == "ok" and ("zoc is stop" in heard.text) == told


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp932", "utf-8"])
@pytest.mark.parametrize("name", ["竜", "山賊A", "ゴブリン"])
def test_a_tiny_file_needs_no_byte_order_mark(name, encoding):
    text = f"name,hp\n{name},10\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("kind", ["young dragon", "dire wolf", "若い ドラゴン"])
async def test_a_kind_of_a_template_is_not_a_name(chat, kind):
    await chat.say("!new d20")
    heard = await chat.say(f"!spawn {kind}")
    assert heard.code == "not_understood" and kind in heard.text
    heard = await chat.say('!spawn "young" dragon')
    assert list(heard.state["units"]) == ["young"]


@pytest.mark.parametrize(("ruleset", "shown"), [("d20", 3), ("wargame", 1), ("free", 0)])
async def test_a_report_has_the_figures_that_status_shows(chat, ruleset, shown):
    await chat.say(f"!new {ruleset}")
    unit = (await chat.say("!spawn Mira")).unit("Mira")
    assert sum(unit[key] is not None for key in ("hit", "defence", "armour")) == shown
