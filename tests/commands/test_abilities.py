"""Abilities and areas at the table: by command, by sentence, by button and by form."""

import pytest

from bot.model.messages import Form

SCENARIO = """
[map]
rows = [ROWS]
[[units]]
name = "Ann"
team = "blue"
player = "ann"
at = "E6"
initiative = 90
counters = { MP = 7 }
weapons = [
  "Axe/one_handed/1D6",
  "Fireball/2D6/MP3/range 6/circle 1",
  "Ice Lance/3D6/MP2/effect chill move-1 2 turns",
  "Breath/1D6/cone 3",
  "Mend/healing/1D6/circle 1",
]
[[units]]
name = "Bob"
team = "blue"
player = "bob"
at = "B5"
initiative = 80
[[units]]
name = "Orc"
team = "red"
at = "E3"
initiative = 70
[[units]]
name = "Wolf"
team = "red"
at = "F3"
initiative = 60
[[units]]
name = "Spy"
team = "red"
at = "D2"
initiative = 50
hidden = true
""".replace("ROWS", '"..........",' * 10)

AROUND_E3 = [f"{column}{row}" for row in "234" for column in "DEF"]


@pytest.fixture
async def table(chat):
    await chat.load(SCENARIO)
    await chat.say("!start")
    return chat


@pytest.mark.parametrize(
    ("said", "meant", "weapon"),
    [
        ("!cast Fireball at E2", "cast E2", "Fireball"),
        ("!cast E2 with Fireball +10", "cast E2 hit+10", "Fireball"),
        ("I cast fireball at E2", "cast E2", "Fireball"),
        ("I throw a fireball centred on E2", "cast E2", "Fireball"),
        ("E2にFireball", "cast E2", "Fireball"),
        ("E2を中心にFireballを撃ちます（R+20、ダメージ+1）", "cast E2 hit+20 damage+1", "Fireball"),
        ("!use Fireball on Orc", "cast Orc", "Fireball"),
        ("!cast Ice Lance at Orc damage+3 -10", "cast Orc hit-10 damage+3", "Ice Lance"),
        ("I cast Ice Lance at the orc with +5 to hit", "cast Orc hit+5", "Ice Lance"),
        ("命中-10でOrcにIce Lance", "cast Orc hit-10", "Ice Lance"),
        ("!cast Breath north", "cast N", "Breath"),
        ("北にBreathを放つ", "cast N", "Breath"),
        ("!cast Fireball at F3", "cast F3", "Fireball"),
        ("!cast Mend at B4", "heal B4", "Mend"),
    ],
)
async def test_an_ability_is_declared(table, said, meant, weapon):
    heard = await table.say(said, "ann")
    assert (heard.status, heard.data["actions"]) == ("ok", [meant])
    assert weapon in heard.text


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("!cast Meteor at Orc", "Meteor"),
        ("!cast Fireball at E2 E3", "Fireball"),
        ("!cast Fireball at Orc Wolf", "Fireball"),
        ("!cast Ice Lance at E2", "E2"),
        ("!cast Ice Lance at Orc +1d4", "1d4"),
        ("!cast Ice Lance at Orc-2", "2"),
        ("!cast Fireball north", "cell"),
        ("!cast Orc", "Ice Lance"),
        ("!heal Bob +3", "+3"),
        ("!walk E5 +2", "+2"),
        ("!area circle 61 E3", "60"),
        ("!area blob 2 E3", "blob"),
        ("!area circle 1 E3 twice", "twice"),
        ("!ability Zap 99D6", "only the GM"),
        ("!ability remove Axe", "only the GM"),
        ("!ability form\nname=Axe\ndamage=99D6", "only the GM"),
        ("!ability Bob Zap 1D6", "Bob"),
    ],
)
async def test_bad_input_is_named_and_changes_nothing(table, said, named):
    before = (await table.say("!status", "ann")).state
    heard = await table.say(said, "ann")
    assert heard.status == "refused" and named in heard.text
    assert (await table.say("!status", "ann")).state == before


@pytest.mark.parametrize(
    ("parts", "named"), [("1D6 SP2", "SP"), ("1D6+{LUCK}", "LUCK"), ("1D6 rnage 4", "rnage")]
)
async def test_a_bad_ability_is_named_and_changes_nothing(table, parts, named):
    before = (await table.session()).battle
    heard = await table.say(f"!ability Ann Zap {parts}")
    assert heard.status == "refused" and named in heard.text
    assert (await table.session()).battle == before


@pytest.mark.parametrize(
    "parts",
    [
        "2D6 fire damage, costs 3 MP, range 6, circle 1",
        "2D6 fire 3 MP range 6 circle 1",
        "2D6、火、消費MP3、射程6、円1",
    ],
)
async def test_an_ability_is_written_as_a_list(table, parts):
    heard = await table.say(f"!ability Ann Zap {parts}")
    assert "Zap: 2D6, range 6, circle 1, costs 3 MP, fire" in heard.text


async def test_the_gm_gives_an_abilitys_effect_where_the_table_judges_the_hit(table):
    await table.say("!rule resolution manual")
    cast = await table.say("!cast Ice Lance at Orc", "ann")
    assert '"effect Orc ability Ice Lance"' in cast.text and not cast.unit("Orc")["effects"]
    given = await table.say("!effect Orc ability Ice Lance")
    assert "chill (move-1" in given.text
    drained = await table.say("!effect Wolf ability drain ac-5")
    assert "ability drain (defence-5)" in drained.text


async def test_an_area_names_a_hidden_unit_to_the_gm_alone(table):
    heard = await table.say("!area circle 1 E3")
    assert "Orc, Wolf" in heard.text and "Spy" not in heard.text
    assert "Spy" in heard.private["gm"] and len(heard.scene.overlay.area) == 9
    assert (await table.say("!damage area 3")).unit("Spy")["hp"] == 27


@pytest.mark.parametrize(
    "said",
    [
        "!範囲 円1 E3",
        "!area circle 1 E3 please",
        "!エリア E3を中心に半径1",
        "!area Fireball at Orc",
    ],
)
async def test_an_area_is_asked_for_as_people_say_it(table, said):
    assert (await table.say(said, "ann")).data["area"] == AROUND_E3


async def test_a_hidden_unit_is_struck_in_secret(table):
    heard = await table.say("!cast Fireball at E3", "ann", rolls=[100, 100, 1, 100, 6, 6])
    assert "Spy" not in heard.text and heard.private.keys() == {"gm"}
    assert [attack["target"] for attack in heard.data["attacks"]] == ["Orc", "Wolf"]
    assert len(heard.data["area"]) == 9


async def test_a_preview_shows_the_area_and_its_button_keeps_every_word(table):
    heard = await table.say("!try cast Fireball at C4 +5", "ann")
    assert "own side: Bob" in heard.text and "3 MP" in heard.text and len(heard.data["area"]) == 9
    asked = await table.press("cast C4 hit+5 with Fireball", "ann")
    assert asked.status == "asked" and asked.unit("Ann")["counters"]["MP"] == 7
    done = await table.say("!yes", "ann", rolls=[100])
    assert done.data["attacks"][0]["rating"] == 75 and done.unit("Ann")["counters"]["MP"] == 4


async def test_the_turns_menu_and_autocomplete_offer_an_aim_that_catches_both(table):
    offered = table.history[-1].buttons
    label = next(label for label in offered if "Fireball" in label and "Orc, Wolf" in label)
    assert offered[label].split()[1] in await table.complete("cast", "target", user="ann")
    assert len((await table.press(label, "ann")).data["attacks"]) == 2


async def test_a_player_adds_an_ability_by_line_or_form_and_takes_it_away(chat):
    table = chat
    await table.load(SCENARIO)
    line = await table.say(
        "!ability Wall of Fire 2D6 fire MP 2 range 4 line 3 effect burn 2T", "ann"
    )
    listed = await table.say("!ability", "ann")
    form = next(c for post in listed.reply.posts for c in post.controls if isinstance(c, Form))
    fields = "name=Wall of Fire\ndamage=2D6 fire\ncost=MP 2\nrange=4 line 3\neffect=burn 2T"
    await table.say("!ability remove wall of fire", "ann")
    assert "Wall of Fire" not in (await table.say("!status Ann", "ann")).text
    filled = await table.say(f"{form.command}\n{fields}", "ann", addressed=True)
    wanted = "• Wall of Fire: 2D6, range 4, line 3, costs 2 MP, effect: burn"
    assert wanted in line.text and wanted in filled.text


async def test_a_saved_character_takes_abilities_with_no_battle(chat):
    await chat.say("!char Mio counters=MP9 weapons=Hex/MP1/effect hex hit-10 2 turns hit=80", "mio")
    await chat.say("!ability Zap 1D6 MP2", "mio")
    await chat.say("!new")
    await chat.say("!join Mio", "mio")
    heard = await chat.say("!status Mio", "mio")
    assert "Zap: 1D6" in heard.text and "hex (hit-10" in heard.text
    assert heard.unit("Mio")["hit"] == 80


async def test_an_export_keeps_abilities(table):
    before = (await table.say("!ability Ann")).text
    (file,) = (await table.say("!export")).files.values()
    await table.load(file, channel="other")
    assert (await table.say("!ability Ann", channel="other")).text == before
