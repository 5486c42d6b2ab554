import asyncio
from unittest.mock import AsyncMock

import pytest

import bot.table.dispatch  # noqa: F401  (registers the commands)
from bot.commands.registry import COMMANDS
from bot.words import LANGS, words_for
from tests.support.scenarios import alice, begin, bob, goblin
from tests.support.table import Chat

OF_FIFTH = [
    "dash",
    "disengage",
    "grapple",
    "shove",
    "ready",
    "bonus",
    "standard",
    "react",
    "check",
    "savingthrow",
]


@pytest.mark.parametrize("line", ["!歩行E4", "！歩行 Ｅ４", "!walkE4", "!WALK e4", "! E4に移動"])
async def test_a_command_is_read_however_it_is_spaced_and_cased(chat, line):
    await begin(chat, alice(), goblin(at="L1"))
    assert (await chat.say(line, "alice")).unit("Alice")["at"] == "E4"


@pytest.mark.parametrize("line", ["!play despacito", "!次回予告", "!!!", "hello"])
async def test_with_no_battle_other_words_get_no_answer(chat, line):
    assert (await chat.say(line)).status == "ignored"


async def test_with_no_battle_bare_dice_are_rolled(chat):
    heard = await chat.say("2D6", rolls=[5, 6])
    assert heard.status == "ok" and "11" in heard.text


@pytest.mark.parametrize("line", ["grapple Goblin", "disengage", "早足", "check athletics"])
async def test_another_systems_command_is_not_suggested_for_itself(chat, line):
    await begin(chat, alice(), goblin())
    heard = await chat.say(f"!{line}")
    assert heard.code == "cannot" and f'ruleset has no "{line.split()[0]}"' in heard.text


async def test_with_a_battle_a_misspelt_command_gets_a_suggestion(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!bord", "bob")
    assert heard.code == "not_understood" and "!board" in heard.text


@pytest.mark.parametrize(
    "line", ["!i madd goblin -n 3", "!i attack goblin -b 2", "!play never gonna", "!skip", "!rank"]
)
async def test_another_bot_s_command_gets_no_answer(chat, line):
    await begin(chat, alice(), goblin())
    assert (await chat.say(line, "alice")).status == "ignored"


async def test_only_a_command_that_could_apply_is_suggested(chat):
    await begin(chat, alice(), goblin())
    assert "!spawn" in (await chat.say("!spwan orc")).text
    assert (await chat.say("!spwan orc", "alice")).status == "ignored"
    assert (await chat.say("!defned", "alice")).status == "ignored"


async def test_the_longest_name_wins(chat_ja):
    await begin(chat_ja, alice(), goblin())
    assert (await chat_ja.say("!防御魔法", "alice")).data["actions"] == ["ward"]
    assert (await chat_ja.say("!終了", "alice")).state["turn"] == "Goblin"
    assert (await chat_ja.say("!戦闘終了")).state is None


async def test_each_channel_has_its_own_battle(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!order", channel="other")).code == "no_battle"
    assert (await chat.say("!demo", "bob")).code == "not_allowed"
    assert (await chat.say("!demo", "bob", channel="other")).status == "ok"


async def test_an_end_that_races_next_ends_one_turn(chat):
    await begin(chat, alice(), bob(), goblin())
    raced = await asyncio.gather(chat.say("!end", "alice"), chat.say("!next"))
    assert sorted(heard.status for heard in raced) == ["ok", "refused"]
    assert (await chat.say("!order")).state["turn"] == "Bob"


async def test_bare_dice_are_answered_where_a_battle_is_open(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("２Ｄ６＋１ 跳躍", "anyone", rolls=[3, 4])
    assert heard.data["dice"] == "(2D6+1) ＞ 7[3,4]+1 ＞ 8"
    assert "＞ 8" in (await chat.say("!why")).text


async def test_a_secret_roll_goes_to_its_roller_and_the_gm(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!roll S1D100", "alice", rolls=[87])
    assert "87" not in heard.text
    assert {user for user, text in heard.private.items() if "87" in text} == {"alice", "gm"}


async def test_a_long_roll_is_attached_whole(chat):
    heard = await chat.say("!roll x100 20D6")
    assert len(heard.text) < 2000
    assert heard.files["roll.txt"].decode() == heard.data["dice"]


@pytest.mark.parametrize("lang", LANGS)
async def test_the_example_in_every_command_s_help_is_understood(lang, monkeypatch):
    # Starting the simulator's processes would take longer than all the rest.
    monkeypatch.setattr("bot.commands.gm.simulating.simulate", AsyncMock(return_value="odds"))
    async with Chat(lang=lang) as chat:
        for name in COMMANDS:
            place = {"channel": name}
            await chat.say("!demo 5e" if name in OF_FIFTH else "!demo", **place)
            # A GM, who has many units, would have to say which one reacts.
            user = "ann" if name == "react" else "gm"
            if user != "gm":
                await chat.say("!join Ann", user, **place)
            await chat.say("!start", **place)
            if name in OF_FIFTH:
                goblin_a = "Goblin A" if lang == "en" else "ゴブリンA"
                await chat.say(f'!spawn name="{goblin_a}"', **place)
            example = words_for(lang)(f"command.{name}.example", prefix="!")
            assert example in (await chat.say(f"!help {name}", **place)).text
            heard = await chat.say(example, user, **place)
            assert heard.code not in ("not_understood", "bad_file"), (example, heard)
