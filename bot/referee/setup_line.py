"""The words of `new`: a ruleset, an arena or a size, a grid, and the rest as the title."""

import re
from collections.abc import Callable

from rapidfuzz.distance import OSA

from bot.formats import catalog, shipped
from bot.formats.maps import open_board
from bot.formats.shipped import documents
from bot.formats.text import fold
from bot.formats.values import label
from bot.language.accounting import at_most_one, shortened
from bot.language.asides import aside_in, not_a_name
from bot.language.quoting import is_quoted, unquoted, words_of
from bot.model.call import Call
from bot.referee.shelves import server_rulesets
from bot.words import LANGS, words_for
from engine.battle import Battle
from engine.board.grid import GRIDS
from engine.refusal import Refusal
from engine.rules import Ruleset

_SIZE = re.compile(r"([0-9]{1,6})[x×*]([0-9]{1,6})")
_SPELT_SIZE = re.compile(
    r"「[^」]*」|\"[^\"]*\""
    r"|[(（]?(?:横(\d+)(?:マス)?[ 　、x×]*縦(\d+)|縦(\d+)(?:マス)?[ 　、x×]*横(\d+)"
    r"|(?<![\dx×])(\d+)(?:[xｘ×]| by )(\d+)(?![\dx×]))(?:マス)?[)）]?"
)
_FIGURES = re.compile(r"[0-9x×* ]*[0-9][0-9x×* ]*")
_TITLE_LENGTH = 100
_LONGEST_NAME = 3
"""Words, as in `20 x 15`."""
_LONG_WORD = 8
"""Letters from which two slips still leave a name recognisable."""

Names = dict[str, tuple[str, str]]
"""The kind and the key of each spelling."""


async def read_setup(call: Call, text: str, usual: Ruleset | None = None) -> Battle:
    """`usual` is the ruleset if none is named."""
    uploaded = await server_rulesets(call)
    names = _names([*shipped.ruleset_names(), *uploaded])
    given, title = _sort_out(words_of(_SPELT_SIZE.sub(_plain_size, text)), names)
    name = given.get("ruleset", shipped.DEFAULT_RULESET)
    rules, place = uploaded.get(name) or shipped.ruleset(name), given.get("place", "")
    rules = usual if usual and "ruleset" not in given else rules
    size = _SIZE.fullmatch(place)
    arena = place if place and not size else shipped.DEFAULT_ARENA
    battle = catalog.arena(arena, call.words.lang, rules)
    kind = next((kind for kind in GRIDS if kind == given.get("grid")), battle.board.grid.kind)
    board = open_board(int(size[1]), int(size[2]), kind) if size else battle.board
    return battle.changed(board=board.changed(grid=kind), title=title or battle.title)


def _plain_size(match: re.Match[str]) -> str:
    """`16×12マス`, `横16 縦12` and `(16 by 12)` are all `16x12`. Quoted text stays."""
    width, height = match[1] or match[4] or match[5], match[2] or match[3] or match[6]
    return f" {width}x{height} " if width else match[0]


def read_title(text: str) -> str:
    if aside := aside_in(text, "secrecy"):
        raise not_a_name(aside)
    try:
        return label(unquoted(text), _TITLE_LENGTH)
    except Refusal as refusal:
        code = "not_understood" if refusal.code == "bad_file" else refusal.code
        raise Refusal(code, refusal.reason, **refusal.facts) from None


def _names(rulesets: list[str]) -> Names:
    def spellings(key: str) -> list[str]:
        listed = (words_for(lang).entries.get(f"names.{key}", key) for lang in LANGS)
        return [key, *"|".join(listed).split("|")]

    arenas = documents("arenas").items()
    return (
        {text: ("place", key) for key, file in arenas for text in (key, *file["title"].values())}
        | {text: ("grid", key) for key in GRIDS for text in spellings(key)}
        | {text: ("ruleset", key) for key in rulesets for text in spellings(key)}
    )


def _sort_out(words: list[str], names: Names) -> tuple[dict[str, str], str]:
    """What the words name, by kind, and the title."""
    folded = {fold(text): meaning for text, meaning in names.items()}

    def meaning(text: str) -> tuple[str, str] | None:
        return folded.get(fold(text)) or (("place", fold(text)) if _is_size(text) else None)

    given: dict[str, str] = {}
    typed: dict[str, str] = {}
    title: list[str] = []
    while words:
        text, found = _take_name(words, meaning)
        if found is None:
            _check_not_a_slip(text, names)
            title.append(text)
            continue
        kind, key = found
        if given.setdefault(kind, key) != key:
            at_most_one([typed[kind], text])
        typed[kind] = text
    if _FIGURES.fullmatch(" ".join(map(fold, title))):
        raise _not_a_title(" ".join(title), names)
    if aside := aside_in(" ".join(title), "denial", "exception", "condition"):
        raise not_a_name(aside)
    return given, read_title(" ".join(title)) if title else ""


def _is_size(text: str) -> bool:
    """Folding takes out spaces and dashes, which must not join two numbers into one."""
    return bool(_SIZE.fullmatch(fold(text))) and len(re.findall(r"\d+", text)) == 2


def _take_name(
    words: list[str], meaning: Callable[[str], tuple[str, str] | None]
) -> tuple[str, tuple[str, str] | None]:
    """Takes the longest name with which the words begin, or else one word."""
    for count in range(_LONGEST_NAME, 0, -1):
        text = " ".join(words[:count])
        if (found := meaning(text)) or count == 1:
            del words[:count]
            break
    return text, found


def _check_not_a_slip(word: str, names: Names) -> None:
    """Short names are a slip away from many plain words: `war` from `bar`, `hex` from `her`."""
    if is_quoted(word) or word.isdecimal():
        return
    if re.search(r"[0-9][x×*]|^[x×*][0-9]", fold(word)):
        raise _not_a_title(word, names)
    for name in (*names, *(words_for(lang)("keyword.shown.carry_on") for lang in LANGS)):
        slips = 0 if re.fullmatch("[a-z]{1,3}|..", name) else 1 if len(name) < _LONG_WORD else 2
        if name == "keep" and word.istitle():  # Deep Mine, or the Old Keep.
            continue
        if " " not in name and OSA.distance(fold(word), fold(name), score_cutoff=slips) <= slips:
            facts = {"cause": _not_a_title(word, names), "slip": word, "nearest": [name]}
            raise Refusal("not_understood", "near_setup", near=name, **facts)


def _not_a_title(text: str, names: Names) -> Refusal:
    rulesets = list(dict.fromkeys(key for kind, key in names.values() if kind == "ruleset"))
    arenas = {lang: shipped.offered("arenas", lang) for lang in LANGS}
    known = {"rulesets": rulesets, "arenas": arenas}
    cause = Refusal("not_understood", "new_what", text=shortened(text), **known)
    return Refusal("not_understood", "not_a_title", cause=cause)
