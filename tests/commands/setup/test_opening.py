import pytest

from tests.support.scenarios import alice, begin, bob, goblin


async def test_the_demo_is_claimed_and_started_by_buttons(chat):
    await chat.say("!demo")
    await chat.press("claim Alice", "ann")
    assert (await chat.press("start", "ann")).code == "not_allowed"
    heard = await chat.press("start", rolls=[90, 20, 55, 3])
    assert heard.state["order"] == ["Alice", "Goblin A", "Bob", "Goblin B"]
    assert all(f"[{roll}]" in heard.text for roll in (90, 20, 55, 3))
    assert heard.pings == ("ann",)


async def test_a_tie_shows_its_reroll(chat):
    await chat.say("!demo")
    heard = await chat.say("!start", rolls=[50, 50, 9, 8, 20, 80])
    assert "[50, reroll 80] Bob" in heard.text


@pytest.mark.parametrize("ruleset", ["", "d20", "free", "wargame"])
async def test_a_battle_is_built_with_no_file(chat, ruleset):
    await chat.say(f"!new {ruleset}")
    await chat.say("!join", "ann", user_name="Ann")
    await chat.say("!spawn raider x3")
    heard = await chat.say("!start")
    assert set(heard.state["order"]) == {"Ann", "raider A", "raider B", "raider C"}
    assert len({unit["at"] for unit in heard.state["units"].values()}) == 4


async def test_join_takes_a_name_a_template_and_fields(chat_ja):
    await chat_ja.say("!新規 天環宮")
    heard = await chat_ja.say("!参加 リナ 弓兵 ＨＰ＝２８ 命中85", "rina")
    unit = (await chat_ja.session()).battle.units[0]
    assert (unit.name, unit.hp, unit.hit, unit.player) == ("リナ", 28, 85, "rina")
    assert unit.weapons[0].kind == "bow" and heard.status == "ok"
    assert (await chat_ja.say("!参加 リナ", "other")).status == "refused"
    assert (await chat_ja.say("!参加 北東", "other")).status == "refused"
    assert (await chat_ja.say("!参加 影 隠密", "other")).code == "not_allowed"


async def test_pc1_is_a_name_since_no_map_has_such_a_cell(chat_ja):
    await chat_ja.say("!新規")
    await chat_ja.say("!参加 PC1 E5", "a")
    await chat_ja.say("!召喚 ゴブリン E4")
    await chat_ja.say("!開始", rolls=[1, 99])
    assert (await chat_ja.say("!PC1を攻撃", rolls=[100])).data["actions"] == ["attack PC1"]
    assert (await chat_ja.say("!参加 AB1", "b")).status == "refused"


async def test_spawn_names_on_from_those_already_there(chat_ja):
    await chat_ja.say("!デモ")
    heard = await chat_ja.say("!召喚 ゴブリン×2 B8")
    assert heard.unit("ゴブリンC")["at"] == "B8" and "ゴブリンD" in heard.state["units"]
    assert (await chat_ja.say("!召喚 ゴブリン x500")).code == "too_big"


async def test_a_claimed_unit_changes_hands_only_through_the_gm(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!claim Alice", "bob")).code == "not_allowed"
    await chat.say("!claim Alice bob")
    assert (await chat.say("!walk E4", "bob")).status == "ok"


async def test_a_running_battle_is_not_replaced(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!new")).code == "not_now"


async def test_the_seat_is_shared_handed_over_and_taken_by_a_moderator(chat):
    await begin(chat, alice(), bob(), goblin())
    assert (await chat.say("!gm alice", "alice")).code == "not_allowed"
    await chat.say("!gm alice")
    await chat.say("!gm bob handover", "alice")
    assert (await chat.session()).gms == ("bob",)
    assert (await chat.say("!gm remove", "bob")).code == "not_now"
    await chat.say("!gm", "mod", moderator=True)
    assert (await chat.say("!next", "mod")).status == "ok"


@pytest.mark.parametrize(("units", "rolled"), [(4, False), (5, True)])
async def test_an_arena_battle_of_more_than_four_ends_with_experience(chat, units, rolled):
    await chat.say("!new classroom")
    await chat.say(f"!spawn goblin x{units}")
    await chat.say("!start")
    assert ("3D6[1,2,3] = 6" in (await chat.say("!finish", rolls=[1, 2, 3])).text) == rolled


async def test_an_unknown_word_after_new_gets_the_choices(chat):
    heard = await chat.say("!new d2o")
    assert heard.code == "not_understood" and "d20" in heard.text and "tenkankyu" in heard.text
