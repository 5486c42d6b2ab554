"""Counters, params, palettes, ticks and a player's own defence roll."""

import pytest

from bot.table.dispatch import concerns
from tests.support.scenarios import alice, begin, bob, goblin
from tests.support.table import Chat

SHEET = {
    "counters": {"MP": 10, "SAN": "45/60", "slot-1": 2, "熱": "3/-"},
    "params": {"DEX": 3, "目星": "{DEX}*20"},
    "palette": [
        "1D100<={目星} 【目星】",
        "1D6 hit high",
        "1D8 hit low",
        ":MP-{DEX} spell",
        "!finish",
    ],
}


@pytest.mark.parametrize(
    ("line", "name", "left"),
    [
        (":MP-3", "MP", 7),
        (":mp - 30 fireball", "MP", 0),
        ("：ＳＡＮ＋９９", "SAN", 60),
        (":MP=4:SAN-{MP}", "SAN", 41),
        (":MP-10+3", "MP", 3),
        (":slot-1-1", "slot-1", 1),
        (":熱+500", "熱", 503),
        ("!counter MP -2", "MP", 8),
        ("!counter Alice MP=2", "MP", 2),
        ("!counter arrows 12", "arrows", 12),
        ("!palette spell", "MP", 7),
    ],
)
async def test_a_player_changes_a_counter_off_turn_and_takes_it_back(line, name, left):
    async with Chat(concerns=concerns) as chat:
        before = (await begin(chat, goblin(), alice(**SHEET))).unit("Alice")
        assert (await chat.say(line, "alice")).unit("Alice")["counters"][name] == left
        assert (await chat.say("!undo", "alice")).unit("Alice") == before


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (":MP-1 :XP-3", "XP"),
        (":MP*2", "MP*2"),
        (":MP-1 HP-2", "HP-2"),
        (":MP-{LUCK}", "LUCK"),
        ("2D6+{LUCK}", "LUCK"),
        ("2D6 -{LUCK}", "LUCK"),
        ("2D6 :MP-1", "MP-1"),
        ("!param DEX {目星}+1", "itself"),
        ("!counter MP 99", "GM"),
        ("!counter Goblin MP 9", "Goblin"),
        ("!param Bob DEX 3", "Bob"),
        ("!palette nothing", "nothing"),
    ],
)
async def test_bad_input_is_named_and_changes_nothing(chat, line, named):
    await begin(chat, goblin(), alice(**SHEET))
    before = (await chat.session()).battle
    heard = await chat.say(line, "alice")
    assert heard.status == "refused" and named in heard.text
    assert (await chat.session()).battle == before


@pytest.mark.parametrize("line", [":smile:", ":)", ":-1:", ":t-rex:", ":skin-tone-2:", ":3"])
async def test_faces_are_talk(chat, line):
    await begin(chat, goblin(), alice(**SHEET))
    assert (await chat.say(line, "alice")).status == "ignored"


async def test_of_several_units_the_current_one_is_meant_or_else_the_player_is_asked(chat):
    await begin(chat, goblin(), alice(**SHEET), bob(player="alice", **SHEET))
    assert (await chat.say(":MP-3", "alice")).status == "asked"
    assert (await chat.press("Bob", "alice")).unit("Bob")["counters"]["MP"] == 7
    await chat.say("!next")
    assert (await chat.say(":MP-1", "alice")).unit("Alice")["counters"]["MP"] == 9


async def test_dice_name_params_counters_and_fields(chat):
    await begin(chat, alice(**SHEET), goblin())
    heard = await chat.say("1D6+{dex}+{MP}+{命中} {name} {tries}", "alice", rolls=[1])
    assert heard.data["dice"].endswith("＞ 84") and "Alice {tries}" in heard.text


async def test_a_weapons_damage_names_them_too_and_is_the_gms_to_change(chat):
    sword = {"name": "Sword", "damage": "{DEX}+{レベル}"}
    await begin(chat, alice(weapons=[sword], level=4, **SHEET), goblin(at="E4"))
    assert (await chat.say("!param DEX 30", "alice")).code == "not_allowed"
    assert (await chat.say("!attack Goblin", "alice", rolls=[1, 100])).unit("Goblin")["hp"] == 25


async def test_a_weapon_that_names_no_param_is_refused_and_stops_nobody(chat):
    await begin(chat, goblin(at="E4", weapons=[{"name": "Club", "damage": "{STR}"}]), alice())
    heard = await chat.say("!attack Alice", rolls=[1])
    assert heard.status == "refused" and "STR" in heard.text
    assert (await chat.say("!auto")).state["turn"] == "Alice"


async def test_a_palette_is_rolled_by_comment_menu_and_autocomplete(chat):
    await begin(chat, alice(**SHEET), goblin())
    rolled = "(1D100<=60) ＞ 61 ＞ 失敗"
    assert (await chat.say("!palette 目星", "alice", rolls=[61])).data["dice"] == rolled
    (line,) = await chat.complete("palette", "palette_line", "目星", "alice")
    assert (await chat.say(f"!palette {line}", "alice", rolls=[61])).data["dice"] == rolled
    assert (await chat.say("!palette hit", "alice")).status == "asked"
    assert (await chat.press("3. 1D8 hit low", "alice", rolls=[8])).data["dice"] == "(1D8) ＞ 8"


async def test_an_old_menu_rolls_no_other_line_and_a_line_is_no_command(chat):
    await begin(chat, alice(**SHEET), goblin())
    menu = await chat.say("!palette", "alice")
    await chat.say("!palette remove hit high", "alice")
    assert (await chat.press("2. 1D6 hit high", "alice", on=menu)).status == "refused"
    assert "!finish" in (await chat.say("!palette Alice 4")).text
    assert not (await chat.session()).finished


async def test_the_form_adds_lines_and_params(chat):
    await begin(chat, alice(), goblin())
    await chat.say('palette "Alice" add\nlines=2D6+{筋力} 押す\n//筋力=2', "alice", addressed=True)
    assert (await chat.say("!パレット 押す", "alice", rolls=[1, 1])).data["dice"].endswith("＞ 4")


@pytest.mark.parametrize("hiding", [{"hidden": True}, {}])
async def test_a_secret_sheet_stays_secret(chat, hiding):
    sheet = {"counters": {"MP": 777}, "params": {"DEX": 555}, "palette": ["1D6+333 bite"]}
    await begin(chat, alice(), goblin(**sheet | hiding), enemy_hp="bands")
    for line in (
        "set Goblin MP -1",
        "set Goblin DEX +0",
        "counter Goblin",
        "counter Goblin MP 777",
        "param Goblin",
        "palette Goblin",
        "palette Goblin bite",
        "palette Goblin 1D6+{DEX}",
    ):
        heard = await chat.say(f"!{line}")
        assert heard.status == "ok" and not any(n in heard.text for n in ("77", "555", "333"))
    for line in ("status Goblin", "order", "log", "why", "palette Goblin"):
        heard = await chat.say(f"!{line}", "alice")
        assert not any(
            n in f"{heard.text}{heard.private}{heard.state}" for n in ("77", "555", "333")
        )


async def test_a_sheet_outlasts_export_and_a_saved_character_gains_entries(chat):
    await begin(chat, alice(**SHEET), goblin())
    await chat.say(":MP-3", "alice")
    before = (await chat.session()).battle.units[0]
    (file,) = (await chat.say("!export")).files.values()
    await chat.say("!finish")
    await chat.load(file)
    after = (await chat.session()).battle.units[0]
    for field in SHEET:
        assert getattr(after, field) == getattr(before, field)
    await chat.say("!char Mira counters=MP 10 params=DEX 3", "mira")
    await chat.say("!char Mira counters=SAN 45/60", "mira")
    assert (await chat.say("!join Mira", "mira")).unit("Mira")["counters"] == {"MP": 10, "SAN": 45}


@pytest.mark.parametrize(
    ("effect", "hp", "mp"),
    [
        ("poison hp-2 each turn 3 turns", 18, 5),
        ("毒 毎ターン2ダメージ 3ターン", 18, 5),
        ("毒 3T 毎ターン１Ｄ６点のダメージ", 16, 5),
        ("毒 毎ターン2ダメージを受ける", 18, 5),
        ("bleeding 1D6+1 damage per turn", 15, 5),
        ("sting 1D6-5 damage each turn", 20, 5),
        ("再生 毎ターンHPが1D6+1回復", 25, 5),
        ("regeneration heal 50 every turn", 30, 5),
        ("瞑想 毎ターンMP2回復", 20, 7),
        ("curse hit-10 hp-1 MP-9 each turn", 19, 0),
    ],
)
async def test_a_tick_ignores_armour_and_keeps_within_bounds(chat, effect, hp, mp):
    await begin(chat, goblin(), alice(current_hp=20, counters={"MP": "5/10"}))
    assert (await chat.say(f"!effect Alice {effect}")).unit("Alice")["hp"] == 20
    unit = (await chat.say("!next", rolls=[4])).unit("Alice")
    assert (unit["hp"], unit["counters"]["MP"]) == (hp, mp)


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "free", "wargame"])
async def test_a_unit_that_a_tick_downs_loses_its_turn(chat, ruleset):
    burning = {"name": "burning", "tick": {"hp": "-99"}}
    await begin(
        chat, alice(), goblin(effects=[burning]), goblin(name="Imp", at="A1"), ruleset=ruleset
    )
    heard = await chat.say("!end", "alice")
    assert heard.unit("Goblin")["down"] and heard.state["turn"] == "Imp"


@pytest.mark.parametrize("line", ["1D100", "d100", "１ｄ１００＜＝９９　防御"])
async def test_a_defenders_own_roll_is_judged_against_the_sheet(chat, line):
    await begin(chat, goblin(at="E4"), alice(), bob())
    await chat.say("!attack Alice", rolls=[1])
    assert (await chat.say("1D100", "bob", rolls=[1])).data["dice"] == "(1D100) ＞ 1"
    assert (await chat.say(line, "alice", rolls=[31, 3, 3])).unit("Alice")["hp"] == 26


@pytest.mark.parametrize(
    ("effect", "named"),
    [("poison hp-2 each turn until cured", "until"), ("drain XP-1 each turn", "XP")],
)
async def test_a_tick_that_cannot_be_kept_is_named(chat, effect, named):
    await begin(chat, goblin(), alice())
    heard = await chat.say(f"!effect Alice {effect}")
    assert heard.status == "refused" and named in heard.text
