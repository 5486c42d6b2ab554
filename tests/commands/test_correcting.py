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
