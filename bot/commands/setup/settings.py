"""A table's settings, and a server's."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace as changed

import msgspec
from msgspec.structs import replace

from bot.access.authority import check_gm
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.characters import MOVE_FIELDS
from bot.formats.text import narrow
from bot.language.accounting import shortened
from bot.language.keywords import keyword, spelling
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.model.session import Settings
from bot.model.store import Put
from bot.referee import dice_systems
from bot.referee.change import Stage
from bot.referee.durations import SECONDS, duration
from bot.words import LANGS, Words
from engine import limits
from engine.dice.games.registry import SYSTEMS
from engine.refusal import Refusal

_DURATION = re.compile(r"([0-9]{1,5}) ?(\D+)")
_LONGEST_WAIT = 90 * SECONDS["days"]
_MOVE_FIELDS = 20
_FIELD_LENGTH = 32
_DICE_CHANNELS = 2_000


def _choice(*values: str) -> Callable[[str], object]:
    def read(text: str) -> str:
        if (found := keyword(text, *values)) is None:
            raise Refusal("not_understood", "setting_choice", text=text[:32], values=values)
        return found

    return read


def _switch(text: str) -> bool:
    return _choice("on", "off")(text) == "on"


def _duration(text: str) -> int:
    if keyword(text, "off") or narrow(text) == "0":
        return 0
    match = _DURATION.fullmatch(narrow(text))
    unit = keyword(match[2], *SECONDS) if match else None
    if match is None or unit is None or int(match[1]) * SECONDS[unit] > _LONGEST_WAIT:
        raise Refusal("not_understood", "setting_duration", text=text[:32])
    return int(match[1]) * SECONDS[unit]


def _prefix(text: str) -> str:
    if not 1 <= len(text) <= limits.PREFIX_LENGTH or len(text.split()) > 1 or text[0] in "/@<":
        raise Refusal("not_understood", "setting_prefix", limit=limits.PREFIX_LENGTH)
    return narrow(text)


def _move_fields(text: str) -> tuple[str, ...] | None:
    names = tuple(filter(None, map(str.strip, re.split("[,、，]", text))))
    if lost := [name for name in names if len(name) > _FIELD_LENGTH] or names[_MOVE_FIELDS:]:
        room = {"most": _MOVE_FIELDS, "length": _FIELD_LENGTH}
        raise Refusal("too_big", "move_fields_limit", text=shortened(lost[0]), **room)
    return None if keyword(text, "off") else names or None


_TABLE: dict[str, Callable[[str], object]] = {
    "lang": _choice(*LANGS),
    "theme": _choice("light", "dark"),
    "pictures": _switch,
    "zones": _switch,
    "listen": _switch,
    "joins": _choice("ask", "open"),
    "remind": _duration,
    "timer": _duration,
}
_SERVER: dict[str, Callable[[str], object]] = {
    "prefix": _prefix,
    "server_lang": _choice(*LANGS),
    "move_fields": _move_fields,
    "server_dice": dice_systems.read_setting,
}
_ALL = (*_TABLE, "dice", *_SERVER)
_DICE = (*SYSTEMS, dice_systems.COMMON, dice_systems.OFF)
_SUGGESTED = {
    "lang": LANGS,
    "server_lang": LANGS,
    "theme": ("light", "dark"),
    "pictures": ("on", "off"),
    "zones": ("on", "off"),
    "listen": ("on", "off"),
    "joins": ("ask", "open"),
    "remind": ("10m", "1h", "12h", "1d", "off"),
    "timer": ("5m", "1h", "1d", "3d", "off"),
}


def _key(word: str) -> str | None:
    found = keyword(word, *(f"setting_{key}" for key in _ALL))
    return found and found.removeprefix("setting_")


def _name(key: str, words: Words) -> str:
    return spelling(f"setting_{key}", words)


_KEYS = completion.offering(lambda call: (_name(key, call.words) for key in _ALL))


def _suggested(call: Call) -> Iterable[str]:
    key = _key(call.args) or ""
    if key.endswith("dice"):
        return [dice_systems.title(setting, call.words) for setting in _DICE]
    return _SUGGESTED.get(key, ())


_VALUES = completion.offering(_suggested)


@command(
    "config",
    "anyone",
    Param("setting", required=False, complete=_KEYS),
    Param("value", required=False, complete=_VALUES),
)
async def config(call: Call) -> Outcome:
    word, *value = call.args.split(maxsplit=1) or [""]
    key = _key(word)
    if word and key is None:
        raise Refusal("not_understood", "setting_choice", text=word[:32], values=await _KEYS(call))
    if key == "dice":
        return _set_dice(call, value[0]) if value else _dice_menu(call)
    if key is None or not value:
        return said(*_in_force(call))
    if key in _SERVER or (key == "lang" and call.open_session is None):
        return _set_for_server(call, "server_lang" if key == "lang" else key, value[0])
    check_gm(call)
    stage = Stage.of(call)
    settings = replace(stage.session.settings, **{key: _TABLE[key](value[0])})
    stage.session = stage.session.changed(settings=settings)
    stage.tell(Note("config.set", setting=_table_line(key, settings, stage.words)))
    return stage.close()


def _set_for_server(call: Call, key: str, text: str) -> Outcome:
    if not call.message.moderator:
        raise Refusal("not_allowed", "moderators_only")
    server = replace(call.server, **{key.removeprefix("server_"): _SERVER[key](text)})
    after = changed(call, server=server)  # The answer is in the language just set.
    return _storing(after, after.words("config.set", setting=_server_line(key, after)))


def _storing(call: Call, *parts: Part) -> Outcome:
    data = msgspec.json.encode(call.server)
    write = Put(shelf="server", owner=call.message.server, name="settings", data=data)
    return said(*parts).but(writes=(write,))


def _set_dice(call: Call, text: str) -> Outcome:
    """It is the channel's, and outlasts its battles. Between them anyone may choose."""
    if call.open_session and not call.message.moderator:
        check_gm(call)
    setting, channel = dice_systems.read_setting(text), call.message.channel
    if call.server.dice == dice_systems.OFF and not (call.message.moderator or call.is_gm):
        raise Refusal("not_allowed", "moderators_only")
    chosen = call.server.channel_dice | {channel: setting}
    if len(chosen) > _DICE_CHANNELS:
        raise Refusal("too_big", "dice_channels", limit=_DICE_CHANNELS, prefix=call.prefix)
    after = changed(call, server=replace(call.server, channel_dice=chosen))
    note = Note("config.dice_off", prefix=call.prefix) if setting == dice_systems.OFF else ""
    return _storing(after, Note("config.set", setting=_dice_line(after)), note)


def _dice_menu(call: Call) -> Outcome:
    options = [(dice_systems.title(one, call.words), f"config dice {one}") for one in _DICE]
    heading = Note("config.channel", settings=_dice_line(call))
    return said(heading, shows.Options("config.dice_menu", options))


def _dice_line(call: Call) -> Note:
    setting = dice_systems.setting_in(call.server, call.message.channel)
    value = dice_systems.title(setting, call.words)
    return Note("list.pair", name=_name("dice", call.words), value=value)


def _in_force(call: Call) -> tuple[Part, ...]:
    words, session = call.words, call.open_session
    table = [_table_line(key, session.settings, words) for key in _TABLE] if session else []
    return (
        Note("config.table", settings=table) if table else "",
        Note("config.channel", settings=_dice_line(call)),
        Note("config.server", settings=[_server_line(key, call) for key in _SERVER]),
        Note("config.how", prefix=call.prefix),
    )


def _table_line(key: str, settings: Settings, words: Words) -> Note:
    value = getattr(settings, key)
    if isinstance(value, bool) or value == 0:
        value = "on" if value else "off"
    shown = duration(value) if isinstance(value, int) else spelling(value, words)
    return Note("list.pair", name=_name(key, words), value=shown)


def _server_line(key: str, call: Call) -> str:
    values = {
        "prefix": call.typed_prefix,
        "server_lang": spelling(call.server.lang or call.default_lang, call.words),
        "server_dice": dice_systems.title(call.server.dice or dice_systems.COMMON, call.words),
        "move_fields": ",".join(call.server.move_fields or MOVE_FIELDS),
    }
    return f"{_name(key, call.words)}={values[key]}"
