import pytest

from tests.support.scenarios import alice, begin, goblin


@pytest.mark.parametrize("words", ["orc x2", "orc 2", "2 orcs", "x2 orc", "orc ２体"])
async def test_a_count_is_read_however_it_is_given(chat, words):
    await chat.say("!new")
    assert list((await chat.say(f"!spawn {words}")).state["units"]) == ["Orc A", "Orc B"]


async def test_a_count_out_of_bounds_is_refused(chat):
    await chat.say("!new")
    assert (await chat.say("!spawn orc x0")).code == "not_understood"
    assert (await chat.say("!spawn orc x99999")).code == "too_big"


@pytest.mark.parametrize("words", ["orc H8", "orc at H8", "orc hp=50 H8"])
async def test_a_cell_is_read_wherever_it_stands(chat, words):
    await chat.say("!new")
    assert (await chat.say(f"!spawn {words}")).unit("Orc")["at"] == "H8"


async def test_a_template_keeps_the_language_that_it_was_typed_in(chat_ja):
    await chat_ja.say("!new")
    await chat_ja.say("!spawn goblin")
    assert list((await chat_ja.say("!spawn オーク")).state["units"]) == ["Goblin", "オーク"]


@pytest.mark.parametrize("line", ["join Carol G5", "join Carol H6", "join Carol"])
async def test_a_hidden_unit_gives_way_to_a_newcomer(chat, line):
    heard = []
    for hiding in ([], [goblin(name="Lurker", at="G5", size="large", hidden=True)]):
        await begin(chat, alice(), goblin(), *hiding)
        await chat.say("!config joins open")
        joined = await chat.say(f"!{line}", "carol", rolls=[50])
        heard.append((joined.text, joined.state, joined.private.get("carol")))
        await chat.say("!finish")
    assert heard[0] == heard[1]
    assert "Lurker is placed" in joined.private["gm"]


async def test_the_gm_names_a_user_by_their_unit_or_in_any_case(chat):
    await begin(chat, alice(name="Lina"), goblin(player="gob"))
    await chat.say("!gm Lina")
    await chat.say("!gm GOB")
    assert (await chat.session()).gms == ("gm", "alice", "gob")
    assert (await chat.say("!gm", "carol")).code == "not_allowed"
