"""Which game system's dice a channel rolls, and whether it rolls those typed bare."""

from bot.language.keywords import keyword
from bot.model.call import Call
from bot.model.session import Server
from bot.words import LANGS, Words, words_for
from engine.dice.games.registry import SYSTEMS, find_system
from engine.dice.games.system import GameDice

COMMON, OFF = "common", "off"
"""With `OFF`, only `roll` rolls, so that another dice bot can share the channel."""


def setting_in(server: Server, channel: str) -> str:
    return server.channel_dice.get(channel) or server.dice or COMMON


def system_here(call: Call) -> GameDice | None:
    return SYSTEMS.get(setting_in(call.server, call.message.channel))


def read_setting(text: str) -> str:
    if found := keyword(text, OFF, COMMON, "on"):
        return OFF if found == OFF else COMMON
    names = {
        id_: [name for lang in LANGS for name in _names(id_, words_for(lang))] for id_ in SYSTEMS
    }
    return find_system(text, names).id


def title(setting: str, words: Words) -> str:
    return (
        _names(setting, words)[0] if setting in SYSTEMS else words(f"keyword.{setting}").split()[0]
    )


def _names(system: str, words: Words) -> list[str]:
    return words(f"dice_system.{system}").split("|")
