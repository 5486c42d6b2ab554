"""TOML and JSON, forgiving what an input method or a word processor does to them."""

import json
import re
import tomllib
import unicodedata
from typing import Any

from bot.formats.problems import excess, flaw, quoted
from bot.formats.text import MARKUP_LENGTH, check_length, check_upload, decode, unfenced
from bot.words import LANGS, Lang
from engine import limits

Document = dict[str, Any]

_DEPTH = 12
_VALUES = 80_000
_TICKET = re.compile("\ue000[0-9]+\ue000")
_PICTURE = re.compile(r"['\",][A-Za-z0-9+/=]{1000,}+")
_UNIT_HEADING = re.compile(r"^[ \t]*+\[\[ *units *\]\]", re.MULTILINE)
# tomllib needs time and memory in the square of a dotted key's length.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){101}""")
_POSITION = re.compile(r"\(at line ([0-9]+),")
_TOKEN = re.compile(
    r'''(?P<kept>"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|\#.*)"""
    r"|(?P<comment>＃.*)"
    r"|[“”＂]{3}(?P<block>(?s:.*?))(?:[“”＂]{3}|\Z)"
    r"|[“”＂](?P<curly>[^“”＂\"\n]*+)[“”＂\"]?"
    r"|(?P<word>\w++)|[^\x00-\x7f]"
)


def read_toml(data: bytes) -> Document:
    check_upload(data)
    return parse_toml(unfenced(decode(data)))


def without_pictures(text: str) -> str:
    return _PICTURE.sub("", text)


def parse_toml(text: str) -> Document:
    """Pictures are set aside meanwhile, since tomllib reads a string a character at a time."""
    pictures: dict[str, str] = {}

    def set_aside(match: re.Match[str]) -> str:
        ticket = f"\ue000{len(pictures)}\ue000"
        pictures[ticket] = match[0][1:]
        return match[0][0] + ticket

    bare = _PICTURE.sub(set_aside, text)
    _check_toml(bare)
    try:
        try:
            document = tomllib.loads(bare)
        except tomllib.TOMLDecodeError:
            document = tomllib.loads(_TOKEN.sub(_mended, bare))
        return dict(_with_pictures(document, pictures)) if pictures else document
    except tomllib.TOMLDecodeError as error:
        position = _POSITION.search(str(error))
        line = int(position[1]) if position else text.rstrip().count("\n") + 1
        raise _syntax("TOML", text, line, str(error).partition(" (at ")[0]) from None
    except (RecursionError, ValueError):
        raise flaw("too_deep") from None


def _check_toml(text: str) -> None:
    """Refuses what would be slow to parse."""
    check_length(len(text))
    if (count := len(_UNIT_HEADING.findall(text))) > limits.UNITS:
        raise excess("too_many_units", count=count, limit=limits.UNITS)
    if (count := max(text.count(","), text.count("\n"))) > _VALUES:
        raise excess("too_many", count=count, limit=_VALUES)
    if _ENDLESS_KEY.search(text):
        raise flaw("too_deep")


def _with_pictures(value: Any, pictures: dict[str, str]) -> Any:
    """A ticket is good once, so that copies of it cannot fill memory."""
    if isinstance(value, str):
        return _TICKET.sub(lambda ticket: pictures.pop(ticket[0], ticket[0]), value)
    if isinstance(value, list):
        return [_with_pictures(item, pictures) for item in value]
    if isinstance(value, dict):
        return {key: _with_pictures(item, pictures) for key, item in value.items()}
    return value


def _mended(token: re.Match[str]) -> str:
    """Full-width syntax as ASCII, and quotes round a bare Japanese word. Strings stay as typed."""
    match token.lastgroup:
        case "kept":
            return token[0]
        case "comment":
            return ""
        case "block":
            return f'"""{token["block"]}"""'
        case "curly":
            return f'"{token["curly"]}"'
    plain = unicodedata.normalize("NFKC", token[0]).replace("、", ",").replace("−", "-")
    if plain.lower() in ("true", "false"):
        return plain.lower()
    return plain if plain.isascii() or not token["word"] else f'"{token[0]}"'


def parse_json(text: str) -> tuple[object, list[str]]:
    """With the keys that one object gives different values, of which the last is kept."""
    check_length(len(without_pictures(text)), MARKUP_LENGTH)
    repeated: list[str] = []

    def as_table(pairs: list[tuple[str, Any]]) -> Document:
        kept = dict(pairs)
        if len(kept) < len(pairs):
            repeated.extend(key for key, value in pairs if kept[key] != value)
        return kept

    try:
        return json.loads(text, strict=False, object_pairs_hook=as_table), repeated
    except json.JSONDecodeError as error:
        raise _syntax("JSON", text, error.lineno, error.msg) from None
    except (RecursionError, ValueError):
        raise flaw("too_deep") from None


def _syntax(language: str, text: str, line: int, detail: str) -> Exception:
    written = quoted(text.split("\n", line)[line - 1].strip())
    cause = flaw("syntax", language=language, text=written, detail=detail[:100])
    return flaw("on_line", line=line, cause=cause)


def localised(value: Any, lang: Lang, depth: int = 0) -> Any:
    """With each `{ ja = ..., en = ... }` replaced by its value in one language."""
    if depth > _DEPTH:
        raise flaw("too_deep")
    if isinstance(value, list):
        return [localised(item, lang, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == set(LANGS):
        return localised(value[lang], lang, depth + 1)
    return {key: localised(item, lang, depth + 1) for key, item in value.items()}
