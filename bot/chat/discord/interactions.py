"""Slash commands, autocomplete and controls, each of which needs a response within 3 seconds."""

import asyncio
from typing import Any

import discord
from cachetools import LRUCache
from discord.app_commands import Choice
from msgspec.structs import replace

from bot.chat.discord import controls, inbox, reading, slash
from bot.chat.discord.delivery import Courier
from bot.chat.discord.groups import path_of
from bot.chat.discord.intake import Desk
from bot.chat.discord.markup import escape
from bot.chat.discord.places import Place
from bot.chat.discord.posting import Asker
from bot.chat.discord.progress import quietly
from bot.chat.discord.reading import Arrival
from bot.chat.discord.responder import Responder
from bot.commands.registry import COMMANDS
from bot.model.messages import Field, Form, Message, Reply
from bot.table.tables import Tables
from bot.words import words_for

DEFER_SECONDS = 1.5
"""Half of Discord's 3 s. The rest is for the event's way here, and the response's way back."""
DOUBLE_CLICK_SECONDS = 1.0
_REMEMBERED = 10_000
_CHOICE_LENGTH = 100
_LOOKING = ("range", "targets", "status", "zones", "threat")

Interaction = discord.Interaction[Any]


class Interactions:
    def __init__(self, tables: Tables, desk: Desk, courier: Courier) -> None:
        self._tables = tables
        self._desk = desk
        self._courier = courier
        self._presses: LRUCache[tuple[int, int, str], float] = LRUCache(_REMEMBERED)

    async def slash(self, interaction: Interaction) -> None:
        name, given = _invocation(interaction)
        if name == "batch":
            await quietly(interaction.response.send_modal(_batch_modal(interaction)))
            return
        # Discord may go on offering a command for a while after it is gone.
        command = COMMANDS.get(name)
        arguments = slash.typed_arguments(command.params if command else (), given)
        text = f"{name} {arguments}".rstrip()
        arrival = reading.from_interaction(interaction, _here(interaction), text)
        shown = arrival.message.text.removeprefix(name)
        for user, user_name in arrival.message.mentions.items():
            shown = shown.replace(f"@{user}", f"@{user_name}")
        if command:
            name = path_of(command, arrival.message.lang or "en")
        asker = Asker(Responder(interaction), f"/{name}{shown}", has_options=bool(given))
        await self._answer(arrival, asker)

    async def press(self, interaction: Interaction) -> None:
        """A button, a menu or a filled form."""
        data: Any = interaction.data
        if controls.opens_form(data["custom_id"]):
            await quietly(self._open_form(interaction, data["custom_id"]))
            return
        source, responder = interaction.message, Responder(interaction)
        press = controls.press_of(data, source)
        if self._double_click(interaction, press.command):
            await quietly(responder.finish())
            return
        in_dm = interaction.guild_id is None
        origin = Place.in_footer(source.content) if source and in_dm else None
        place = origin or _here(interaction)
        private = origin is not None or (source is not None and source.flags.ephemeral)
        arrival = reading.from_interaction(interaction, place, press.command, press.stamp)
        if press.command == inbox.COMMAND:
            await quietly(responder.defer())
            await self._courier.show_held(arrival.message, responder)
            return
        asker = Asker(responder, press.label, discreet=private, away=origin is not None)
        await self._answer(arrival, asker)

    async def complete(self, interaction: Interaction) -> None:
        name, given = _invocation(interaction)
        _, options = slash.invocation(interaction.data)
        focused = next(option["name"] for option in options if option.get("focused"))
        params = COMMANDS[name].params if name in COMMANDS else ()
        names = [slash.option_name(param) for param in params]
        if focused not in names:
            return
        at = names.index(focused)
        earlier, typed = slash.typed_arguments(params[:at], given), str(given[focused])
        message = reading.from_interaction(interaction, _here(interaction), earlier).message
        try:
            async with asyncio.timeout(DEFER_SECONDS):
                found = await self._tables.complete(message, name, params[at].name, typed)
        except TimeoutError:
            found = []
        choices = [Choice(name=one, value=one) for one in found if 0 < len(one) <= _CHOICE_LENGTH]
        await quietly(interaction.response.autocomplete(choices))

    async def _answer(self, arrival: Arrival, asker: Asker) -> None:
        self._courier.access.used_in(asker.responder.interaction.channel)
        deferral = asyncio.create_task(_defer_in_time(asker.responder))
        reset = await _begin_reset(asker.responder)
        try:
            reply = await self._desk.carry_out(arrival, asker.responder.show_progress)
            if not reply.repeat:
                await self._courier.deliver(arrival.message, _aside(arrival.message, reply), asker)
                if reset:
                    await reset
                await quietly(asker.responder.finish())
        finally:
            deferral.cancel()

    async def _open_form(self, interaction: Interaction, custom_id: str) -> None:
        if modal := self._courier.forms.modal(custom_id):
            await interaction.response.send_modal(modal)
        else:
            lapsed = words_for(reading.lang_of(interaction))("discord.form_lapsed")
            await interaction.response.send_message(escape(lapsed), ephemeral=True)

    def _double_click(self, interaction: Interaction, command: str) -> bool:
        """Two clicks are two events, and a command such as `board` never goes stale."""
        if interaction.type is not discord.InteractionType.component or not interaction.message:
            return False
        key = (interaction.user.id, interaction.message.id, command)
        now = interaction.created_at.timestamp()
        if now - self._presses.get(key, 0.0) < DOUBLE_CLICK_SECONDS:
            return True
        self._presses[key] = now
        return False


def _batch_modal(interaction: Interaction) -> discord.ui.Modal:
    """A slash option has only one line, so the command is nothing but its form."""
    words = words_for(reading.lang_of(interaction))
    lines = Field(key="lines", label=words("batch.field"), required=True, long=True)
    return controls.modal_of(Form(label=words("batch.write"), command="batch", fields=(lines,)))


def _aside(message: Message, reply: Reply) -> Reply:
    """Looking something up is no business of the channel's."""
    if message.text.partition(" ")[0] not in _LOOKING:
        return reply
    return replace(reply, posts=tuple(replace(p, to=p.to or message.user) for p in reply.posts))


async def _begin_reset(responder: Responder) -> asyncio.Task[None] | None:
    """Of a menu that was used. It must be the first response, but the command does not wait."""
    data: Any = responder.interaction.data
    source = responder.interaction.message
    if source is None or not controls.is_menu(data["custom_id"]):
        return None
    reset = asyncio.create_task(quietly(responder.reset_menu(source)))
    await asyncio.sleep(0)
    return reset


async def _defer_in_time(responder: Responder) -> None:
    await asyncio.sleep(DEFER_SECONDS)
    await quietly(responder.defer())


def _invocation(interaction: Interaction) -> tuple[str, dict[str, Any]]:
    name, options = slash.invocation(interaction.data)
    return name, {one["name"]: one.get("value", "") for one in options}


def _here(interaction: Interaction) -> Place:
    assert interaction.channel_id is not None
    return Place(interaction.guild_id, interaction.channel_id)
