import pytest

from tests.support.scenarios import alice, begin, goblin


@pytest.fixture
async def second(chat):
    """The first battle had a secret, and the second has another GM."""
    await begin(chat, alice(), goblin(), goblin(name="Lurker", at="A1", hidden=True))
    for line in ("damage Alice 17", "set Lurker hp 3", "finish"):
        await chat.say(f"!{line}")
    await chat.say("!new", "eve")
    return chat


async def test_battles_are_numbered_in_their_own_channel(second):
    first, latest, _ = (await second.say("!battles")).text.splitlines()
    assert first.startswith("#1") and "finished" in first
    assert latest.startswith("#2") and "still open" in latest
    assert "No battle" in (await second.say("!battles", channel="other")).text
    assert (await second.say("!log 1", channel="other")).code == "no_battle"


async def test_an_earlier_battle_s_log_and_replay_hold_no_secret(second):
    heard = await second.say("!log 1", "eve")
    assert "17" in heard.text and b"17" in heard.files["gunbai-log.txt"]
    assert "Lurker" not in heard.text and b"Lurker" not in heard.files["gunbai-log.txt"]
    assert "replay.gif" in (await second.say("!replay 1", "eve")).files


async def test_its_secrets_are_for_its_own_gms(second):
    assert (await second.say("!log 1 private", "eve")).code == "not_allowed"
    heard = await second.say("!log 1 private")
    assert list(heard.private) == ["gm"] and b"Lurker" in heard.files["gunbai-log.txt"]


@pytest.mark.parametrize("line", ["log 1 last 2", "log last 2 1", "ログ １ 直近2件", "ログ 1 2件"])
async def test_the_last_entries(second, line):
    heard = await second.say(f"!{line}")
    assert heard.text.count("\n\n") == 1 and "17" in heard.text and not heard.files


@pytest.mark.parametrize("line", ["log 10", "log export soon", "replay 3", "log 1 2", "battles x"])
async def test_a_word_that_names_no_battle_is_refused(second, line):
    assert (await second.say(f"!{line}")).code == "not_understood"
