import pytest

from bot.formats.fields import option_values
from engine.rules import Options
from tests.support.scenarios import alice, begin, bob, goblin


async def test_set_changes_any_field_and_says_so(chat_ja):
    await begin(chat_ja, alice(name="アリス"), goblin())
    assert (await chat_ja.say("!設定 アリス HP12")).unit("アリス")["hp"] == 12
    assert (await chat_ja.say("!設定 アリス hp -2")).unit("アリス")["hp"] == 10
    heard = await chat_ja.say("!設定 アリス 移動力 5")
    assert "アリスの移動力を変更（5）" in heard.text
    assert (await chat_ja.say("!範囲 アリス")).data["cells"]["E10"] == 5


async def test_a_bad_value_changes_nothing(chat):
    before = (await begin(chat, alice(), goblin())).state
    for line in ("set Alice hp lots", "set Alice hpp 3", "set Alice name E4", "place Alice E2"):
        heard = await chat.say(f"!{line}")
        assert (heard.status, heard.state) == ("refused", before), line


async def test_reordering_skips_nobody_and_repeats_nobody(chat):
    await begin(chat, alice(), bob(), goblin())
    await chat.say("!walk E4", "alice")
    heard = await chat.say("!swap Alice Goblin")
    assert (heard.state["turn"], heard.unit("Alice")["ap"]) == ("Alice", 3)
    turns = [(await chat.say("!next")).state["turn"] for _ in range(3)]
    assert turns == ["Goblin", "Bob", "Goblin"]


async def test_a_reinforcement_rolls_and_goes_if_its_place_is_to_come(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!spawn orc", rolls=[5])
    assert heard.state["order"] == ["Alice", "Goblin", "Orc"] and "1D100 = 5" in heard.text


async def test_removing_the_target_cancels_its_defence(chat):
    await begin(chat, goblin(at="E4"), alice(), bob())
    assert (await chat.say("!attack Alice", rolls=[1])).status == "asked"
    await chat.say("!remove Alice")
    assert (await chat.say("!next")).state["turn"] == "Bob"


async def test_an_effect_announces_its_end(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!effect Goblin slow move-2 1 turn")
    assert max((await chat.say("!range Goblin")).data["cells"].values()) == 1
    await chat.say("!next")
    assert "slow ends on Goblin" in (await chat.say("!next")).text


async def test_an_effect_is_lifted_by_name(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!effect Alice nap sleep")).unit("Alice")["statuses"] == ["sleep"]
    assert (await chat.say("!effect Alice remove nap")).unit("Alice")["statuses"] == []


async def test_a_rule_changes_mid_battle_with_autocomplete(chat):
    await begin(chat, alice(), goblin(at="L1"))
    assert "two_one" in await chat.complete("rule", "value", earlier="diagonal")
    await chat.say("!rule diagonal equal")
    assert (await chat.say("!range Alice")).data["cells"]["H8"] == 3
    assert "Changed at this table: diagonal=equal" in (await chat.say("!rules")).text


async def test_corrections_to_a_hidden_unit_stay_with_the_gm(chat):
    await begin(chat, alice(), goblin(at="L1"), goblin(name="Lurker", hidden=True))
    for line in ("set Lurker hp 5", "place Lurker A1", "damage Lurker 1", "undo", "range Lurker"):
        heard = await chat.say(f"!{line}")
        assert (heard.text, list(heard.private)) == ("", ["gm"]), line
    assert (await chat.say("!status Lurker", "alice")).code == "unknown_unit"
    assert "Lurker" in (await chat.say("!reveal Lurker")).text


async def test_a_hidden_unit_acts_while_the_channel_goes_on(chat):
    await begin(chat, alice(), goblin(hidden=True, at="A7"), bob())
    heard = await chat.say("!end", "alice")
    assert (heard.state["turn"], heard.pings) == ("Bob", ("bob",))
    assert "Goblin's turn" in heard.private["gm"]
    moved = await chat.say("!walk B7")
    assert moved.text == "" and moved.unit("Goblin")["at"] == "B7"
    struck = await chat.say("!shoot Bob", rolls=[100])
    assert struck.code == "after_moving" and struck.text == ""
    assert (await chat.say("!next")).text == ""
    assert (await chat.say("!next")).state["turn"] == "Alice"


async def test_enemy_hp_as_bands_shows_no_figure(chat):
    await begin(chat, alice(), goblin(at="E4", hp=77), enemy_hp="bands")
    heard = await chat.say("!attack Goblin", "alice", rolls=[1, 99, 3, 4])
    assert "hurt" in heard.text and "72" not in heard.text
    assert heard.unit("Goblin")["hp"] is None
    assert "72/77" in (await chat.say("!status Goblin")).private["gm"]


async def test_set_says_what_the_value_became_in_the_table_s_words(chat_ja):
    await begin(chat_ja, alice(), goblin())
    said = {"hp -3": "27", "size large": "大型", "team red": "赤", "statuses prone": "俯せ"}
    for change, shown in said.items():
        assert f"（{shown}）" in (await chat_ja.say(f"!set Alice {change}")).text


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("set Alice hp to 5", "hp", 5),
        ("設定 AliceのHPを5に", "hp", 5),
        ("ダメージ Aliceに5点", "hp", 25),
        ("place Alice at D7", "at", "D7"),
        ("配置 AliceをD7に", "at", "D7"),
        ("effect Alice off balance", "statuses", ["off_balance"]),
    ],
)
async def test_a_correction_may_be_a_sentence(chat, line, field, value):
    await begin(chat, alice(), goblin())
    assert (await chat.say(f"!{line}")).unit("Alice")[field] == value


async def test_an_effect_s_name_may_hold_a_keyword(chat):
    await begin(chat, alice(), goblin())
    assert "gains clear mind" in (await chat.say("!effect Alice clear mind hit+5")).text
    assert "clear mind ends" in (await chat.say("!effect Alice remove clear mind")).text
    assert (await chat.say("!effect Alice remove prone")).status == "refused"


async def test_a_unit_s_own_status_is_lifted_like_an_effect(chat):
    await begin(chat, alice(statuses=["prone", "invisible"]), goblin())
    heard = await chat.say("!effect Alice remove prone")
    assert heard.unit("Alice")["statuses"] == ["invisible"]


@pytest.mark.parametrize("lang", ["chat", "chat_ja"])
async def test_an_option_s_values_are_worded_and_can_be_typed_back(lang, chat, chat_ja):
    table = chat if lang == "chat" else chat_ja
    await table.say("!new")
    assert ("block" in (await table.say("!rules")).text) == (lang == "chat")
    for key in Options.__struct_fields__:
        offered = await table.complete("rule", "value", earlier=key)
        for value, shown in zip(option_values(key), offered, strict=True):
            assert f"→ {shown}" in (await table.say(f"!rule {key} {shown}")).text
            assert str(getattr((await table.session()).battle.options, key)).lower() == value


async def test_the_gm_acts_for_a_player_s_hidden_unit_on_its_turn(chat):
    heard = await begin(chat, alice(hidden=True), bob(), goblin())
    assert heard.state["turn"] == "Alice"
    heard = await chat.say("!walk E4")
    assert (heard.text, heard.unit("Alice")["at"]) == ("", "E4")
    assert (await chat.say("!next")).state["turn"] == "Bob"


@pytest.mark.parametrize(
    "line", ["set Lurker hp lots", "place lurk Z99", "spawn goblin hidden Z99", "damage Lurker"]
)
async def test_a_mistake_about_a_hidden_unit_is_refused_in_private(chat, line):
    await begin(chat, alice(), goblin(name="Lurker", hidden=True))
    heard = await chat.say(line, addressed=True)
    assert (heard.status, heard.text, list(heard.private)) == ("refused", "", ["gm"])


async def test_a_stale_secret_button_is_refused_in_private(chat):
    begun = await begin(chat, goblin(hidden=True), alice())
    (post,) = (post for post in begun.reply.posts if post.to)
    await chat.say("!walk E1")
    heard = await chat.say("end", addressed=True, stamp=post.stamp)
    assert (heard.code, heard.text) == ("not_now", "")


async def test_setting_banded_troops_shows_no_figure(chat):
    units = alice(hp=8), goblin(hp=8)
    await begin(chat, *units, ruleset="wargame", enemy_hp="bands")
    heard = await chat.say("!set Goblin troops 7")
    assert "7" not in heard.text and "now 7" in heard.private["gm"]


@pytest.mark.parametrize(
    ("area", "count"),
    [("line H1 J3", 3), ("rect H1 J3", 9), ("H1 to H4", 4), ("H1からH4", 4), ("H1 J3", 2)],
)
async def test_an_area_to_paint_may_be_named_in_words(chat, area, count):
    await begin(chat, alice(), goblin())
    await chat.say(f"!paint wall {area}")
    assert (await chat.session()).battle.board.symbols.count("#") == count


async def test_units_buried_deep_by_paint_come_out_at_the_nearest_ground(chat):
    await begin(chat, alice(), goblin(), rows="\n".join(["." * 60] * 60))
    heard = await chat.say("!paint wall A1:BH50")
    assert (heard.unit("Alice")["at"], heard.unit("Goblin")["at"][1:]) == ("E51", "51")
    assert (await chat.say("!paint water" + " A1:BH60" * 30)).code == "too_big"


async def test_a_unit_that_the_gm_knocks_prone_can_stand_up(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!effect Alice prone")).unit("Alice")["statuses"] == ["prone"]
    assert (await chat.say("!stand", "alice")).unit("Alice")["statuses"] == []


@pytest.mark.parametrize("pair", ["Alice Lurker", "Lurker Alice"])
async def test_swapping_with_a_hidden_unit_names_it_only_to_the_gm(chat, pair):
    await begin(chat, alice(), goblin(name="Lurker", hidden=True))
    heard = await chat.say(f"swap {pair}", addressed=True)
    assert "Lurker" not in heard.text and list(heard.private) == ["gm"]


async def test_ally_and_enemy_name_the_same_teams_in_every_command(chat):
    lines = ["new", "spawn Ann witch 味方", "spawn Orc orc", "spawn Imp imp team=enemy"]
    lines += ["set Orc team 味方", "goal ally survive 3", "paint base enemy A1", "ally enemy green"]
    heard = await chat.say("!" + "\n".join(lines))
    assert [heard.unit(name)["team"] for name in ("Ann", "Orc", "Imp")] == ["blue", "blue", "red"]
    battle = (await chat.session()).battle
    assert (battle.goals[0].team, battle.bases[0].team) == ("blue", "red")
    assert battle.alliances == (("red", "green"),)


async def test_a_team_that_a_file_calls_enemy_keeps_its_name(chat):
    await chat.load('units = [{ name = "Orc", team = "enemy" }, { name = "Imp" }]')
    assert (await chat.say("!set Imp team enemy")).unit("Imp")["team"] == "enemy"


@pytest.mark.parametrize("words", ["team to green", "team is green", "チーム を 緑 にする"])
async def test_a_value_in_words_is_set_without_its_grammar(chat, words):
    await chat.say("!new\nspawn Orc orc")
    assert (await chat.say(f"!set Orc {words}")).unit("Orc")["team"] == "green"
