from tests.support.scenarios import alice, begin, bob, goblin


async def test_a_player_takes_back_their_own_moves(chat):
    await begin(chat, alice(), bob(), goblin())
    await chat.say("!walk D5", "alice")
    await chat.say("!face S", "alice")
    assert (await chat.say("!undo", "bob")).code == "not_allowed"
    heard = await chat.say("!undo 2", "alice")
    assert (heard.unit("Alice")["at"], heard.unit("Alice")["ap"]) == ("E5", 4)
    assert (await chat.say("!undo", "alice")).code == "not_allowed"


async def test_a_roll_or_a_search_ends_a_player_s_undo(chat):
    await begin(chat, alice(detection=2), goblin(at="E4"))
    await chat.say("!seek", "alice")
    assert (await chat.say("!undo", "alice")).code == "not_allowed"
    await chat.say("!attack Goblin", "alice", rolls=[100])
    assert (await chat.say("!undo", "alice")).code == "not_allowed"


async def test_the_gm_undoes_and_redoes_any_number_of_steps(saved_chat):
    states = [(await begin(saved_chat, alice(), bob(), goblin())).state]
    for line in ("walk E4", "next", "set Bob hp 3", "next"):
        states.append((await saved_chat.say(f"!{line}")).state)
    assert (await saved_chat.say("!undo 3")).state == states[1]
    assert (await saved_chat.say("!undo")).state == states[0]
    await saved_chat.restart()
    assert (await saved_chat.say("!redo")).state == states[1]
    assert (await saved_chat.say("!redo 2")).state == states[3]
    assert (await saved_chat.say("!undo")).state == states[2]
    assert (await saved_chat.say("!undo 50")).code == "not_now"
    await saved_chat.say("!set Bob hp 9")
    assert (await saved_chat.say("!redo")).code == "not_now"


async def test_undo_cancels_an_awaited_defence(chat):
    await begin(chat, goblin(at="E4"), alice())
    await chat.say("!attack Alice", rolls=[1])
    assert (await chat.say("!undo")).unit("Goblin")["ap"] == 4
    assert (await chat.say("!defend", "alice")).code == "not_now"


async def test_a_finish_by_mistake_is_undone(chat):
    before = (await begin(chat, alice(), goblin())).state
    await chat.say("!finish")
    assert (await chat.say("!undo", "alice")).code == "no_battle"
    assert (await chat.say("!undo")).state == before


async def test_a_player_s_own_roll_ends_their_undo_and_a_bystander_s_does_not(chat):
    await begin(chat, alice(), goblin(at="E4"), resolution="manual")
    for roller, status in (("bob", "ok"), ("alice", "refused")):
        await chat.say("!attack Goblin", "alice")
        await chat.say("1D100", roller)
        assert (await chat.say("!undo", "alice")).status == status


async def test_a_player_cannot_undo_in_a_pause(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!walk E4", "alice")
    await chat.say("!pause")
    assert (await chat.say("!undo", "alice")).code == "not_now"
