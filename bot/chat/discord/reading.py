"""Discord's messages and interactions, as the tables' messages."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import discord

from bot.chat.discord.markup import unescape
from bot.chat.discord.places import Place
from bot.chat.discord.routes import SEND_ERRORS
from bot.model.messages import File, Message
from bot.table.errors import check_files
from bot.words import Lang
from engine.refusal import Refusal

_USER = re.compile(r"<@!?(\d{1,20})>")
_MENTION = re.compile(r"\s*<@[!&]?(\d{1,20})>[\s,、:：]*")
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
_DOWNLOAD_SECONDS = 30


class Arrival(NamedTuple):
    """A message whose files are not fetched yet."""

    message: Message
    attachments: Sequence[discord.Attachment] = ()


def from_message(client: discord.Client, posted: discord.Message) -> Arrival | None:
    """None for what no person typed, and for a message whose text the bot is not shown."""
    author = posted.author
    if not is_spoken(posted) or not posted.content:
        return None
    place = _place_of(posted)
    text, addressed = _addressing(client, posted)
    allowed = place.permissions(client, author) if isinstance(author, discord.Member) else None
    message = _message(
        place,
        author,
        unescape(text),
        {str(user.id): user.display_name for user in posted.mentions},
        id=str(posted.id),
        addressed=addressed,
        moderator=place.guild is None or _moderates(allowed),
    )
    return Arrival(message, posted.attachments)


def is_spoken(posted: discord.Message) -> bool:
    """A proxy's repost comes by webhook, and a system message's content may be a thread's title."""
    return not (posted.author.bot or posted.webhook_id) and posted.type in _SPOKEN


def withheld_reply(client: discord.Client, posted: discord.Message) -> Message | None:
    """Without the intent, a reply to an interaction's response pings the bot and comes empty."""
    empty = not (posted.content or posted.attachments or posted.stickers)
    if not (empty and _only_way_in(client, posted) and client.user in posted.mentions):
        return None
    return _message(_place_of(posted), posted.author, "", {}, id=str(posted.id))


def _place_of(posted: discord.Message) -> Place:
    # A server that is not cached yet must not pass for a DM.
    guild = posted.guild.id if posted.guild else getattr(posted.channel, "guild_id", None)
    return Place(guild, posted.channel.id)


def _only_way_in(client: discord.Client, posted: discord.Message) -> bool:
    """Whether a ping is all that makes Discord show the bot a message here."""
    return not client.intents.message_content and _place_of(posted).guild is not None


def _addressing(client: discord.Client, posted: discord.Message) -> tuple[str, bool]:
    """The text without the bot's mention, and whether it is meant for the bot."""
    text, any_ping = posted.content, _only_way_in(client, posted)
    for found in _MENTION.finditer(text):
        if (any_ping or found.start() == 0) and _is_bot(int(found[1]), client, posted.guild):
            return " ".join(filter(None, (text[: found.start()], text[found.end() :]))), True
    return text, any_ping and client.user in posted.mentions


def from_interaction(
    interaction: discord.Interaction[Any], place: Place, text: str, stamp: str = ""
) -> Arrival:
    data: Any = interaction.data
    resolved = data.get("resolved", {})
    members = resolved.get("members", {})
    names = {
        id: members.get(id, {}).get("nick") or user.get("global_name") or user["username"]
        for id, user in resolved.get("users", {}).items()
    }
    message = _message(
        place,
        interaction.user,
        text,
        names,
        id=str(interaction.id),
        addressed=True,
        stamp=stamp or None,
        moderator=place.guild is None or _moderates(interaction.permissions),
        lang=lang_of(interaction),
    )
    files = resolved.get("attachments", {}).values()
    state = interaction._state
    attachments = [discord.Attachment(data=file, state=state) for file in files]
    return Arrival(message, attachments)


def mention_of(client: discord.Client) -> str:
    """As a user types it."""
    assert client.user is not None
    return f"@{client.user.name}"


def lang_of(interaction: discord.Interaction[Any]) -> Lang:
    return "ja" if interaction.locale is discord.Locale.japanese else "en"


async def download(attachments: Sequence[discord.Attachment]) -> tuple[File, ...]:
    """Raises `Refusal`, before anything is fetched if a file is too big.

    A command reads one file, and refuses any more.
    """
    check_files([(file.filename, file.size) for file in attachments])
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            first = [File(name=_name(file), data=await file.read()) for file in attachments[:1]]
    except SEND_ERRORS:
        raise Refusal("bad_file", "discord.download") from None
    return (*first, *unfetched(attachments[1:]))


def unfetched(attachments: Sequence[discord.Attachment]) -> tuple[File, ...]:
    """Empty files, so that a command with no use for them can name them."""
    return tuple(File(name=_name(file), data=b"") for file in attachments)


def _name(file: discord.Attachment) -> str:
    """Discord strips Japanese from a file's name, and keeps the original stem as its title."""
    _, dot, extension = file.filename.rpartition(".")
    suffix = dot + extension if dot else ""
    return file.title.removesuffix(suffix) + suffix if file.title else file.filename


def _message(
    place: Place,
    user: discord.User | discord.Member,
    text: str,
    names: Mapping[str, str],
    **fields: Any,
) -> Message:
    return Message(
        server=place.server,
        channel=str(place.channel),
        user=str(user.id),
        user_name=user.display_name,
        text=_USER.sub(r"@\1", text),
        mentions={id: names.get(id, id) for id in _USER.findall(text)},
        **fields,
    )


def _is_bot(id: int, client: discord.Client, guild: discord.Guild | None) -> bool:
    """The bot's own role has its name, and is as often picked from the list."""
    role = guild.self_role if guild else None
    return any(own is not None and own.id == id for own in (client.user, role))


def _moderates(allowed: discord.Permissions | None) -> bool:
    return allowed is not None and (
        allowed.manage_messages or allowed.manage_guild or allowed.administrator
    )
