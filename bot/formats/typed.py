"""A sheet typed on one line, or as the `key=value` lines of a form."""

import re

from bot.formats.gear import is_unfinished
from bot.formats.problems import excess, flaw, quoted
from bot.formats.sheet import SHEET, read_sheet
from bot.formats.text import narrow
from bot.formats.values import Fields, flag
from bot.formats.vocabulary import choose, find
from engine import limits
from engine.refusal import Refusal
from engine.scores import ABILITIES

FIELDS = (*(key for key in SHEET if key != "portrait"), "max_hp", "max_ap")
"""A portrait comes from a file, never from text."""
SCORES = ("abilities", "saves", "checks", "resist_nonmagical")
"""Tables of figures by a fixed name."""
_SETS = ("immune", "features", "short_rest")
LISTS = ("nicknames", "weapons", "tags", "statuses", "effects", "skills", "resist", *SCORES, *_SETS)
TABLES = ("counters", "params")
_SPEED = "speed_in_feet"
_NAMES = ("name", "player", "team", "squad", "template", "owner", "riding")
_SPACED = (*LISTS, *TABLES, *_NAMES, "spells", "move", _SPEED)
"""Fields whose value may run on past a space."""

ALSO_NAMES = ("fly", "swim", "climb", "creature", "stance", "challenge")
"""As in Giant Fly: these are keys only before a sign or a figure."""

_FIGURE = re.compile(r"[0-9]{1,7}")
_SIGN = re.compile(r"[=:＝：]")
_SPACED_SIGN = re.compile(r"(?<![^\S\n])[^\S\n]*+([=:＝：])[^\S\n]*+")
_WORD = re.compile(r"""(?:"[^"]*"|“[^”]*”|「[^」]*」|\S)+""")
_QUOTES = re.compile(r'"([^"]*)"|“([^”]*)”|「([^」]*)」')
_RUN_ON = re.compile(r"([^0-9+-]+)([+-]?[0-9]+(?:/[0-9]+)?)[,、]?")
_KEY_AND_NUMBER = re.compile(r"([^0-9+-]+)([+-]?[0-9].*)")
_NEXT_FIELD = re.compile(r"[,、，](?=[^,、，=＝\s]{1,20}[=＝])")


def read_line_sheet(text: str, *, feet: bool = False, scored: bool = False) -> Fields:
    """With `scored`, `init=+3` is a bonus."""
    if len(text) > limits.MESSAGE_LENGTH:
        raise excess("text_size", limit=limits.MESSAGE_LENGTH)
    written: dict[str, str] = {}
    for line in _NEXT_FIELD.sub(" ", _SPACED_SIGN.sub(r"\1", text)).splitlines():
        for key, value in _pairs(_WORD.findall(line)):
            if key == _SPEED:
                key, value = "move", speed_in_feet(value.rstrip(",、，;")) if feet else value
            if key in ABILITIES:
                key, value = "abilities", f"{key} {value}"
            key = field_for(key, value.rstrip(",、，;"))
            key = "initiative_bonus" if scored and is_initiative_bonus(key, value) else key
            check_value(key, value)
            if key in written and key not in (*LISTS, *TABLES):
                raise flaw("repeated_key", key=key)
            if value := _unquoted(value.rstrip(",、，;")):
                written[key] = f"{written[key]},{value}" if key in written else value
    _check_pools(written)
    sheet: Fields = read_sheet(with_maximums(written))
    return sheet


def field_for(key: str, value: str) -> str:
    """`fly` holds a speed, but `fly=yes` says that the unit can."""
    answer = not narrow(value).isdecimal() and find(value, ("true", "false"))
    return "can_fly" if key == "fly" and answer else key


def is_speed(key: str) -> bool:
    return find(key, [_SPEED]) is not None


def speed_in_feet(value: str) -> str:
    """A multiple of 5 from 10 up is feet, as stat blocks give it. Anything else stays."""
    figure = narrow(value)
    is_feet = _FIGURE.fullmatch(figure) and int(figure) >= 10 and int(figure) % 5 == 0
    return f"{figure}ft" if is_feet else value


def is_initiative_bonus(key: str, value: str) -> bool:
    text = narrow(value).removeprefix("=")
    return key == "initiative" and text.startswith(("+", "-")) and bool(text[1:])


def check_value(key: str, value: str) -> None:
    """Refuses a value of which a part would be lost."""
    text = narrow(value).rstrip(",、;")
    if key == "initiative" and text.startswith(("+", "-")) and text[1:]:
        raise Refusal("not_understood", "initiative_bonus", text=quoted(value))
    if key == "move" and (more := re.split(r"[/(]|, ", text, maxsplit=1)[1:]):
        # `25ft./5sq.` says one thing twice.
        same = re.fullmatch(r" ?[0-9.]+ ?([^0-9 )]+)\)?", more[0])
        if not same or not find(same[1], ("m", "sq")):
            raise Refusal("not_understood", "two_moves", text=quoted(value))


def _check_pools(written: dict[str, str]) -> None:
    """Refuses keys that would overwrite one another. A sheet has no AP but its maximum."""
    hp = [key for key in ("hp", "max_hp", "current_hp") if key in written]
    if len(hp) + ("/" in narrow(written.get("hp", ""))) > 2:
        raise flaw("repeated_key", key="hp")
    if "ap" in written and written.get("max_ap", written["ap"]) != written["ap"]:
        raise flaw("repeated_key", key="ap")


def _field(key: str) -> str | None:
    return _SPEED if is_speed(key) else find(key, FIELDS)


def _unquoted(value: str) -> str:
    match = _QUOTES.fullmatch(value)
    return "".join(filter(None, match.groups())) if match else value


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    while words:
        if pairs and _goes_on_a_weapon(*pairs[-1], words[0]):
            pairs[-1] = pairs[-1][0], f"{pairs[-1][1]} {words.pop(0)}"
        elif started := _start(words):
            pairs += started
        elif pairs and pairs[-1][0] in _SPACED and not _is_slip(pairs[-1][0], words[0]):
            pairs[-1] = pairs[-1][0], f"{pairs[-1][1]} {words.pop(0)}"
        elif not pairs and not _SIGN.search(words[0]):
            pairs.append(("name", words.pop(0)))
        else:
            key = re.split(r"[=:]|[+-]?[0-9]", narrow(words[0]))[0] or words[0]
            choose(key, FIELDS, "unknown_key")
            raise flaw("no_value", text=quoted(words[0]))
    return pairs


def _goes_on_a_weapon(key: str, value: str, word: str) -> bool:
    """The `hit-10` of `Curse/effect curse hit-10` is the effect's, and `hit=70` the unit's."""
    *before, part = re.split("[/,、]", narrow(value))
    return key == "weapons" and bool(before) and not _SIGN.search(word) and is_unfinished(part)


def _is_slip(key: str, word: str) -> bool:
    """Whether a word is a misspelt field rather than more of the last field's value."""
    if key in ("resist", *SCORES, *TABLES):
        return False
    numbered = key != "name" and "/" not in word and _RUN_ON.fullmatch(narrow(word))
    return bool(_SIGN.search(word) or numbered)


def _start(words: list[str]) -> list[tuple[str, str]]:
    """Takes the fields with which the words begin, if they begin with any."""
    for count in (3, 2, 1):
        *lead, last = words[:count]
        key, *value = _SIGN.split(last, maxsplit=1)
        if value and (field := _field(" ".join([*lead, key])) or find(key * (not lead), ABILITIES)):
            del words[:count]
            return [(field, value[0])]
    figure_follows = narrow("".join(words[1:2]))[:1].isdecimal()
    if (field := _field(words[0])) and (figure_follows or field not in ALSO_NAMES):
        word = words.pop(0)
        if SHEET.get(field) is flag and not (words and find(words[0], ("true", "false"))):
            return [(field, "true")]
        if not words:
            raise flaw("no_value", text=quoted(word))
        return [(field, words.pop(0))]
    found = _run_together(narrow(words[0]))
    del words[: bool(found)]
    return found


def _run_together(word: str) -> list[tuple[str, str]]:
    """`命中70`, `移動30ft` or `HP30命中70`."""
    several = _RUN_ON.findall(word) if not _RUN_ON.sub("", word) else []
    one = _KEY_AND_NUMBER.fullmatch(word)
    for pairs in (several, [one.groups()] if one else []):
        fields = [(field, value) for key, value in pairs if (field := _field(key))]
        if fields and len(fields) == len(pairs):
            return fields
    return []


def with_maximums(given: dict[str, str]) -> dict[str, str]:
    """Turns `max_hp`, `max_ap` and `hp=12/30` into a sheet's keys."""
    written = dict(given)
    now, slash, most = narrow(written.get("hp", "")).partition("/")
    if slash:
        written |= {"current_hp": now, "hp": most}
    elif "max_hp" in written and now:
        written.setdefault("current_hp", now)
    for key in ("hp", "ap"):
        if f"max_{key}" in written:
            written[key] = written.pop(f"max_{key}")
    return written
