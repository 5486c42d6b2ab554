"""Slash commands, made from the one definition of each command."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.chat.discord.groups import group_name, group_of, own_name
from bot.chat.discord.markup import clip
from bot.commands.registry import COMMANDS, Command, Param
from bot.language.quoting import quoted
from bot.table.tables import Tables
from bot.words import Lang, words_for

log = logging.getLogger(__name__)

_DESCRIPTION_LENGTH = 100
_OPTION_TYPES = {
    "text": discord.AppCommandOptionType.string,
    "user": discord.AppCommandOptionType.user,
    "file": discord.AppCommandOptionType.attachment,
}
_SERVERS_AND_BOT_DMS = [0, 1]
_INSTALLED_ON_A_SERVER = [0]
_TOP_LEVEL = {
    "type": discord.AppCommandType.chat_input.value,
    "contexts": _SERVERS_AND_BOT_DMS,
    "integration_types": _INSTALLED_ON_A_SERVER,
}
_SUBCOMMAND = {"type": discord.AppCommandOptionType.subcommand.value}


def definitions() -> list[Any]:
    members: dict[str, list[dict[str, Any]]] = {}
    for name in sorted(COMMANDS):
        members.setdefault(group_of(COMMANDS[name]), []).append(_definition(COMMANDS[name]))
    alone = members.pop("")
    groups = [_group(group, commands) for group, commands in members.items()]
    return [one | _TOP_LEVEL for one in alone + groups]


def invocation(data: Any) -> tuple[str, list[dict[str, Any]]]:
    """The name of the command that was used, without its group, and the options given."""
    options = data.get("options", [])
    if options and options[0]["type"] == _SUBCOMMAND["type"]:
        return invocation(options[0])
    return data["name"], options


async def sync(client: discord.Client, tables: Tables) -> None:
    """Only on a change, since Discord allows 200 new commands a day."""
    assert client.application_id is not None
    payload = definitions()
    digest = hashlib.sha256(json.dumps(payload).encode()).hexdigest()
    key = f"discord.commands.{client.application_id}"
    if await tables.note(key) != digest:
        await client.http.bulk_upsert_global_commands(client.application_id, payload)
        await tables.set_note(key, digest)
        log.info("Registered %d slash commands", len(payload))


def option_name(param: Param, lang: Lang = "en") -> str:
    """Discord knows an option by its English name, whichever the user saw."""
    return words_for(lang)(f"param.{param.name}.name")


def typed_arguments(params: Iterable[Param], given: Mapping[str, Any]) -> str:
    """What would follow the command's name. A user is written as Discord writes a mention."""
    parts = []
    for param in params:
        if param.kind != "file" and (value := str(given.get(option_name(param), "")).strip()):
            value = quoted(value) if param.quoted else value
            parts += [param.lead, f"<@{value}>" if param.kind == "user" else value]
    return " ".join(filter(None, parts))


def _group(group: str, commands: list[dict[str, Any]]) -> dict[str, Any]:
    naming = _naming(group_name(group, "en"), group_name(group, "ja"), f"slash.{group}.help")
    return naming | {"options": [command | _SUBCOMMAND for command in commands]}


def _definition(command: Command) -> dict[str, Any]:
    # Discord wants the required options first. The typed form keeps the command's own order.
    params = sorted(command.params, key=lambda param: not param.required)
    naming = _naming(command.name, own_name(command, "ja"), f"command.{command.name}.help")
    return naming | {"options": [_option(param) for param in params]}


def _option(param: Param) -> dict[str, Any]:
    names = (option_name(param, "en"), option_name(param, "ja"))
    option = _naming(*names, f"param.{param.name}.help")
    option |= {"type": _OPTION_TYPES[param.kind].value, "required": param.required}
    return option | ({"autocomplete": True} if param.complete and param.kind == "text" else {})


def _naming(name: str, japanese: str, help_key: str) -> dict[str, Any]:
    return {
        "name": name,
        "name_localizations": {"ja": japanese.lower()},
        "description": _description(words_for("en")(help_key)),
        "description_localizations": {"ja": _description(words_for("ja")(help_key))},
    }


def _description(help: str) -> str:
    return clip(help.strip().partition("\n")[0], _DESCRIPTION_LENGTH)
