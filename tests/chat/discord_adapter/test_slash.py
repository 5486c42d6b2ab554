import re

import pytest

from bot.chat.discord import slash
from bot.chat.discord.groups import with_groups
from bot.commands.registry import COMMANDS, Command, Param
from bot.words import LANGS, words_for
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


def subcommands(definition):
    return [option for option in definition["options"] if option["type"] == 1]


def characters(part):
    """As Discord counts them: each name and description, in its longest language."""
    fields = ("name", "description")
    own = sum(max(len(part[key]), len(part[f"{key}_localizations"]["ja"])) for key in fields)
    return own + sum(map(characters, part.get("options", ())))


def test_every_command_is_valid_for_discord():
    definitions = slash.definitions()
    commands = [each for one in definitions for each in subcommands(one) or [one]]
    assert sorted(one["name"] for one in commands) == sorted(COMMANDS)
    check_naming(definitions)
    for options in (one["options"] for one in commands):
        check_naming(options)
        required = [option["required"] for option in options]
        assert len(options) <= 25 and required == sorted(required, reverse=True)


def test_a_dozen_stand_alone_and_each_group_is_within_discords_limits():
    """If a group is full, name some of its commands in bot/chat/discord/groups.py."""
    definitions = slash.definitions()
    assert sum(not subcommands(one) for one in definitions) == 12 and len(definitions) <= 25
    for one in definitions:
        check_naming(subcommands(one))
        assert len(subcommands(one)) <= 25 and characters(one) <= 8000, one["name"]


@pytest.mark.parametrize("lang", LANGS)
def test_every_prompt_names_a_slash_command_that_exists(lang):
    def names(one):
        return (one["name"], one["name_localizations"]["ja"])

    real = tuple(
        f"{names(one)[at]} {names(sub)[at]}" if sub else names(one)[at]
        for one in slash.definitions()
        for sub in subcommands(one) or [None]
        for at in (0, 1)
    )
    prompts = [text for text in words_for(lang).entries.values() if re.search(r"{prefix}\w", text)]
    assert len(prompts) > 100
    for prompt in prompts:
        taught = with_groups(re.sub(r"/|{prefix}(?!\w)", "", prompt).replace("{prefix}", "/"))
        assert all(rest.startswith(real) for rest in taught.split("/")[1:]), taught


async def test_without_message_content_a_prompt_teaches_the_grouped_command():
    async with Guild(config={"message_content": False}) as guild:
        assert "/setup start" in (await guild.slash("demo")).text
        started = await guild.slash("start")
        assert "/setup start" in started.text and (await guild.session()).battle.started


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
