import re

import pytest

from bot.chat.discord import slash
from bot.commands.registry import COMMANDS, Command, Param
from tests.support.discord_env import Guild

NAME = re.compile(r"[-_\w]{1,32}")


def check_naming(siblings):
    """Each language's names are valid and unique, and none is another's English name."""
    english = [one["name"] for one in siblings]
    japanese = [one["name_localizations"]["ja"] for one in siblings]
    assert len(set(english)) == len(set(japanese)) == len(siblings), japanese
    for one, name in zip(siblings, japanese, strict=True):
        assert name == one["name"] or name not in english
        assert all(NAME.fullmatch(each) and each == each.lower() for each in (name, one["name"]))
        texts = (one["description"], one["description_localizations"]["ja"])
        assert all(1 <= len(text) <= 100 and not re.search(r"{\w+}", text) for text in texts)


def test_every_command_is_valid_for_discord():
    definitions = slash.definitions()
    assert {one["name"] for one in definitions} == set(COMMANDS) and len(definitions) <= 100
    check_naming(definitions)
    for options in (one["options"] for one in definitions):
        check_naming(options)
        required = [option["required"] for option in options]
        assert len(options) <= 25 and required == sorted(required, reverse=True)


def syncs(guild):
    return sum(request.method == "PUT" for request in guild.env.http_requests)


async def test_commands_are_registered_only_when_they_change(staged, monkeypatch):
    await staged.restart()
    assert syncs(staged) == 1
    monkeypatch.delitem(COMMANDS, "walk")
    await staged.restart()
    assert syncs(staged) == 2


async def test_only_the_process_with_shard_0_registers_them():
    async with Guild(config={"shard_count": 2, "shard_ids": (1,)}) as guild:
        assert syncs(guild) == 0


async def test_options_are_joined_into_the_typed_form(staged, script):
    await staged.slash("walk", via="B2 C2", cell=" E3 ")
    await staged.slash("gm", user=staged.member("carol", nick="キャロル"))
    walk, gm = script.heard
    assert (walk.text, walk.addressed, walk.lang) == ("walk E3 via B2 C2", True, "en")
    [(carol, name)] = gm.mentions.items()
    assert (gm.text, name) == (f"gm @{carol}", "キャロル")


async def test_an_option_goes_by_its_english_wording(guild):
    await guild.say("!demo")
    assert "Alice" in await guild.complete("measure", "to")
    assert "C3" in (await guild.slash("measure", guild.alice, to="C3", **{"from": "A1"})).text


@pytest.fixture
def offered(monkeypatch):
    async def cells(call):
        return ["x" * 101, *(f"{call.args} {number}" for number in range(40))]

    params = (Param("via", lead="via"), Param("cell", complete=cells))
    monkeypatch.setitem(COMMANDS, "walk", Command("walk", "unit", None, params))


async def test_autocomplete_knows_earlier_options_and_keeps_to_the_limits(offered, staged):
    choices = await staged.complete("walk", "cell", via="B2")
    assert choices[0] == "via B2 0" and len(choices) <= 25
    assert await staged.complete("walk", "cell", "39", via="B2") == ["via B2 39"]
