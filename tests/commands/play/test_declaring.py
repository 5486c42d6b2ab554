from tests.support.scenarios import BOW, SPELL, alice, begin, bob, goblin


async def test_a_sentence_moves_attacks_and_shows_its_arithmetic(chat_ja):
    await begin(chat_ja, alice(name="アリス"), goblin(name="ゴブリンA"))
    heard = await chat_ja.say("E3に移動してゴブリンAを攻撃", "alice", rolls=[23, 80, 3, 4])
    assert heard.data["actions"] == ["walk E3", "attack ゴブリンA"]
    assert "歩行 E3（1AP） → 近接 ゴブリンA（2AP）" in heard.text
    assert "1D100＝23" in heard.text
    assert "2D6[3,4]－2（防御点）＝5 → HP 25/30" in heard.text
    assert heard.unit("アリス")["ap"] == 1
    assert [str(cell) for cell in heard.scene.overlay.path] == ["E5", "E4", "E3"]


async def test_a_refusal_gives_the_rule_and_its_numbers(chat_ja):
    await begin(chat_ja, alice(ap=2), goblin())
    heard = await chat_ja.say("!歩行E3、攻撃Goblin", "alice")
    assert heard.code == "no_ap"
    assert "AP不足：歩行1＋近接2＝3、残り2" in heard.text
    assert heard.unit("Alice")["at"] == "E5"


async def test_each_new_turn_pings_its_player_once(chat):
    started = await begin(chat, alice(), bob(), goblin())
    assert started.pings == ("alice",)
    assert all(part in started.text for part in ("HP 30/30", "AP 4/4", "Next: Bob"))
    assert (
        started.scene.overlay.walk and started.scene.overlay.run and started.scene.overlay.targets
    )
    assert (await chat.say("!walk E4", "alice")).pings == ()
    assert (await chat.say("!end", "alice")).pings == ("bob",)
    assert (await chat.say("!end", "bob")).pings == ("gm",)


async def test_a_refusal_offers_the_nearest_legal_way(chat):
    await begin(chat, alice(), goblin(at="E6", facing="N"))
    heard = await chat.say("!attack Goblin", "alice")
    assert heard.code == "not_in_front"
    done = await chat.press("face S, attack Goblin", "alice", rolls=[100])
    assert (done.status, done.unit("Alice")["ap"]) == ("ok", 1)


async def test_too_far_offers_a_run_and_the_closest_cell(chat):
    await begin(chat, alice(at="E9"), goblin(at="L1"))
    heard = await chat.say("!walk E4", "alice")
    assert "costs 5" in heard.text and "allows 3" in heard.text
    assert list(heard.buttons.values()) == ["run E4", "walk E6"]


async def test_a_provoking_move_is_confirmed_and_can_be_dropped(chat):
    await begin(chat, alice(), bob(), goblin(at="E4"))
    assert (await chat.say("!walk E7", "alice")).status == "asked"
    assert (await chat.say("!yes", "bob")).code == "not_your_turn"
    assert (await chat.say("no", "alice")).unit("Alice")["at"] == "E5"
    assert (await chat.say("!yes", "alice")).code == "not_now"
    await chat.say("!walk E7", "alice")
    heard = await chat.press("Yes", "alice", rolls=[100])
    assert heard.unit("Alice")["at"] == "E7"
    assert heard.data["attacks"][0]["free"]


async def test_a_question_lapses_when_the_battle_changes(chat):
    await begin(chat, alice(), goblin(at="E4"))
    await chat.say("!walk E7", "alice")
    await chat.say("!set Goblin hit 5")
    assert (await chat.say("!yes", "alice")).code == "not_now"


async def test_an_ambiguous_name_is_asked_about(chat):
    await begin(chat, alice(), goblin(name="Goblin A", at="D4"), goblin(name="Goblin B", at="F4"))
    assert (await chat.say("attack the goblin", "alice")).status == "asked"
    heard = await chat.say("2", "alice", rolls=[100])
    assert heard.data["attacks"][0]["target"] == "Goblin B"


async def test_each_player_hit_by_one_spell_defends_in_turn_across_a_restart(saved_chat):
    mage = goblin(weapons=[SPELL], level=20, extra_targets=1)
    await begin(saved_chat, mage, alice(), bob(at="F5"))
    first = await saved_chat.say("!cast Alice Bob, end", rolls=[1])
    assert (first.status, first.pings) == ("asked", ("alice",))
    assert (await saved_chat.say("!defend", "bob")).code == "not_your_turn"
    await saved_chat.restart()
    second = await saved_chat.press("Defend", "alice", rolls=[30, 1])
    assert (second.status, second.pings) == ("asked", ("bob",))
    assert (await saved_chat.press("Defend", "gm", on=first)).code == "not_now"
    last = await saved_chat.say("受ける", "bob", rolls=[3, 4])
    assert (last.unit("Alice")["hp"], last.unit("Bob")["hp"]) == (30, 25)
    assert last.state["turn"] == "Alice"


async def test_text_with_no_prefix_is_read_only_from_the_awaited_player(chat):
    await begin(chat, alice(), goblin(), bob())
    for user in ("bob", "gm"):
        assert (await chat.say("move to E4", user)).status == "ignored"
    assert (await chat.say('"Move to E4!"', "alice")).status == "ignored"
    await chat.say("!next")
    assert (await chat.say("move to E3", "gm")).status == "ignored"


async def test_a_question_is_answered_as_a_preview(chat_ja):
    await begin(chat_ja, alice(weapons=[BOW]), goblin(name="ゴブリン"))
    heard = await chat_ja.say("ゴブリン撃てる？", "alice")
    assert "命中率70%" in heard.text
    assert heard.unit("Alice")["ap"] == 4


async def test_manual_resolution_gives_the_modifiers_and_takes_damage(chat):
    await begin(chat, alice(), goblin(at="E4", facing="N"), resolution="manual")
    heard = await chat.say("!attack Goblin", "alice")
    assert "hit 70 + 45 (rear) = 115" in heard.text
    assert heard.unit("Goblin")["hp"] == 30
    assert (await chat.say("!damage Goblin 9")).unit("Goblin")["hp"] == 21
    assert (await chat.say("!damage Goblin 9 armour")).unit("Goblin")["hp"] == 14


async def test_an_advisory_table_warns(chat):
    await begin(chat, alice(), goblin(at="L1"), ruleset="free")
    heard = await chat.say("!walk E12", "alice")
    assert "⚠" in heard.text and heard.unit("Alice")["at"] == "E12"


async def test_only_the_gm_forces(chat):
    await begin(chat, alice(ap=0), goblin(at="L1"))
    assert (await chat.say("!force walk E12", "alice")).code == "not_allowed"
    heard = await chat.say("!force walk E12")
    assert (heard.unit("Alice")["at"], heard.unit("Alice")["ap"]) == ("E12", 0)


async def test_the_end_button_lasts_its_turn_and_no_longer(chat):
    started = await begin(chat, alice(), goblin())
    await chat.say("!walk D5", "alice")
    assert (await chat.press("End turn", "alice", on=started)).state["turn"] == "Goblin"
    assert (await chat.press("End turn", "gm", on=started)).code == "not_now"


async def test_finish_is_offered_when_a_side_falls_and_nothing_else_ends_it(chat):
    await begin(chat, alice(), goblin(at="E4", hp=1))
    heard = await chat.say("!attack Goblin", "alice", rolls=[1, 99, 6, 6])
    assert "finish" in heard.buttons.values() and heard.state is not None
    assert (await chat.press("finish", "alice")).code == "not_allowed"
    summary = await chat.press("finish")
    assert "Winner: blue" in summary.text and "dealt 10" in summary.text
    assert (await chat.say("!board")).code == "no_battle"


async def test_nobody_acts_while_a_defence_is_awaited(chat):
    await begin(chat, goblin(at="E4"), alice())
    await chat.say("!attack Alice", rolls=[1])
    heard = await chat.say("!walk E6", "alice")
    assert heard.code == "not_now" and "defend" in heard.text


async def test_an_unnamed_effect_is_echoed_once(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!ward", "alice")
    assert heard.data["actions"] == ["ward"] and "Alice: ward (1 AP)" in heard.text


async def test_rulesets_without_ap_use_their_own_terms(chat_ja):
    for ruleset in ("d20", "wargame"):
        await begin(chat_ja, alice(hp=8), goblin(at="E4", hp=8), ruleset=ruleset)
        lines = ("try attack Goblin", "attack Goblin", "do 祈る 1")
        text = "".join([(await chat_ja.say(f"!{line}")).text for line in lines])
        assert "攻撃 Goblin" in text and "行動回数" in text
        assert "AP" not in text and "近接" not in text
        await chat_ja.say("!finish")
