import pytest

from tests.support.scenarios import BOW, SWORD, alice, begin, bob, goblin

UNSURE = "I hoof it along to E3 and clobberate the goblin"


@pytest.fixture
async def table(chat):
    await begin(chat, alice(weapons=[SWORD, BOW]), bob(), goblin())
    return chat


async def test_an_offer_is_one_line_with_a_button_for_each_reading(table):
    before = (await table.say("!order")).state
    heard = await table.say(UNSURE, "alice")
    assert (heard.status, heard.state) == ("asked", before)
    assert heard.data["offers"][0] == ["walk E3", "attack Goblin"]
    assert len(heard.buttons) == len(heard.data["offers"]) <= 3
    assert "\n" not in heard.text and heard.scene is None and heard.pings == ()


async def test_it_names_the_word_that_it_leaves_out(table):
    heard = await table.say("I shoot the goblin with advantage", "alice")
    assert heard.data["offers"][0] == ["shoot Goblin"] and "“advantage”" in heard.text


@pytest.mark.parametrize("answer", ["yes", "!yes", "はい", "1", "!choose 1", None])
async def test_yes_takes_the_first(table, answer):
    offered = await table.say(UNSURE, "alice")
    first = next(iter(offered.buttons))
    heard = await (table.say(answer, "alice") if answer else table.press(first, "alice"))
    assert heard.data["actions"] == ["walk E3", "attack Goblin"]
    assert heard.unit("Alice")["at"] == "E3"


async def test_yes_to_an_offer_is_no_yes_to_a_risk(chat):
    await begin(chat, alice(), goblin(at="E4"))
    assert (await chat.say("skedaddle to E8", "alice")).data["offers"][0] == ["walk E8"]
    heard = await chat.say("yes", "alice")
    assert (heard.status, heard.unit("Alice")["at"]) == ("asked", "E5")


@pytest.mark.parametrize(
    ("text", "user"),
    [("brb, kettle", "alice"), ("7", "alice"), ("!order", "alice"), ("!damage Goblin 1", "gm")],
)
async def test_it_lapses_when_its_speaker_or_the_battle_moves_on(table, text, user):
    await table.say(UNSURE, "alice")
    assert "offer" not in (await table.say(text, user)).text.lower()
    heard = await table.say("yes", "alice")
    assert (heard.status, heard.unit("Alice")["at"]) == ("ignored", "E5")


async def test_it_outlasts_the_talk_of_others_and_is_not_theirs_to_take(table):
    await table.say(UNSURE, "alice")
    await table.say("!order", "bob")
    assert (await table.say("!yes", "bob")).code == "not_your_turn"
    assert (await table.say("yes", "alice")).unit("Alice")["at"] == "E3"


async def test_it_leaves_the_board_s_controls_good(table):
    board = table.history[-1]
    await table.say(UNSURE, "alice")
    assert (await table.press("shoot Goblin", "alice", on=board)).status != "refused"


async def test_an_old_button_does_not_pick_from_a_new_offer(table):
    old = await table.say("skedaddle to E6", "alice")
    await table.say("skedaddle to F6", "alice")
    heard = await table.press(next(iter(old.buttons)), "alice", on=old)
    assert (heard.code, heard.unit("Alice")["at"]) == ("not_now", "E5")


async def test_no_drops_it_without_a_picture(table):
    await table.say(UNSURE, "alice")
    assert (await table.say("no", "alice")).scene is None
    assert (await table.session()).question is None


async def test_a_hidden_unit_s_offer_is_private(chat):
    await begin(chat, alice(hidden=True), bob(), goblin())
    heard = await chat.say("skedaddle to E6", "alice")
    assert heard.text == "" and "E6" in heard.private["alice"]
    assert (await chat.say("yes", "alice")).unit("Alice")["at"] == "E6"


@pytest.mark.parametrize("text", ["Mira: go to E3", "[E3に移動]", "m; go to E3", "b: !walk E3"])
async def test_a_proxy_s_tag_hides_no_order(table, text):
    heard = await table.say(text, "alice")
    assert (heard.data.get("offers") or [heard.data["actions"]])[0] == ["walk E3"]


@pytest.mark.parametrize("user", ["alice", "gm"])
@pytest.mark.parametrize(
    ("text", "shown"),
    [("skedaddle to E6", "E6"), ("make it rain frogs", "rain"), ("ほげほげ", "ほげほげ")],
)
async def test_spoken_to_it_is_never_silent(table, user, text, shown):
    assert shown in (await table.say(text, user, addressed=True)).text
    assert shown in (await table.say(f"!act {text}", user)).text


async def test_the_gm_s_sentence_about_another_unit_moves_nobody(table):
    heard = await table.say("the goblin moves to E3", addressed=True)
    assert (heard.code, heard.unit("Alice")["at"]) == ("not_your_turn", "E5")


@pytest.mark.parametrize(
    ("text", "user"),
    [
        ("tank to E5 and attack the archer", "alice"),
        ("!tank to E5 and attack the archer", "gm"),
        ("!act move the tank to E5, attack archer", "gm"),
        ("TankをE5に移動してArcherを攻撃", "alice"),
    ],
)
async def test_in_a_team_s_phase_an_order_names_its_unit(chat, text, user):
    units = (
        alice(name="Scout", at="A1", attack=5),
        alice(name="Tank", at="E7", attack=5),
        goblin(name="Archer", at="E4"),
    )
    await begin(chat, *units, ruleset="wargame")
    heard = await chat.say(text, user)
    assert heard.data["actions"] == ["walk E5", "attack Archer"]
    assert (heard.unit("Tank")["at"], heard.unit("Scout")["at"]) == ("E5", "A1")


@pytest.mark.parametrize("by_button", [False, True])
async def test_each_explorer_keeps_an_offer_while_the_other_moves(table, by_button):
    await table.say("!explore")
    goals = {"alice": ("Alice", "A1"), "bob": ("Bob", "A2")}
    asked = {user: await table.say(f"walk {at} glorp", user) for user, (_, at) in goals.items()}
    for user, (name, at) in goals.items():
        assert asked[user].status == "asked"
        button = next(iter(asked[user].buttons))
        heard = await (
            table.press(button, user, on=asked[user]) if by_button else table.say("yes", user)
        )
        assert heard.unit(name)["at"] == at
    assert (await table.say("!yes", "alice")).code == "not_now"
