"""What the bot says on joining a server."""

import discord

from bot.model.messages import Button, Message, Post, Reply
from bot.table.tables import Delivery
from bot.words import LANGS, Lang, words_for


def greeting(guild: discord.Guild, default: Lang) -> Delivery | None:
    """In the channel for welcomes, or else the first that the bot may post in."""
    channels = filter(None, [guild.system_channel, *guild.text_channels] if guild.me else [])
    channel = next((one for one in channels if one.permissions_for(guild.me).send_messages), None)
    if channel is None:
        return None
    # Only a community server can choose its locale, so English here says nothing.
    words = words_for("ja" if guild.preferred_locale is discord.Locale.japanese else default)
    buttons = (
        Button(label=words("discord.try_demo"), command="demo solo", style="primary"),
        Button(label=words("discord.demo_together"), command="demo"),
        Button(label=words("discord.get_help"), command="help"),
        *(
            Button(label=words_for(lang)("discord.language"), command=f"config server_lang {lang}")
            for lang in LANGS
        ),
    )
    message = Message(
        id=f"joined-{channel.id}", server=str(guild.id), channel=str(channel.id), user="", text=""
    )
    return message, Reply(posts=(Post(text=words("discord.greeting"), controls=buttons),))
