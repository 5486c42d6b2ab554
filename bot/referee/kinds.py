"""The kinds of unit that a line can name: the ruleset's templates and the server's monsters."""

import re
from dataclasses import dataclass

from rapidfuzz import process

from bot.formats import shipped
from bot.formats.bestiary import name_key
from bot.formats.text import narrow
from bot.language.accounting import shortened
from bot.language.quoting import is_quoted
from bot.language.text import fold
from bot.words import LANGS
from engine.refusal import Refusal
from engine.rules import Ruleset

_JOINER = "\u2060"
_LONGEST = 8
"""Words in a kind's name."""
_LEVEL = re.compile(
    r"(?<![a-z\d])(?:(?:level|lvl?\.?|レベル) ?([0-9]{1,2})"
    r"|([0-9]{1,2})(?:レベル|(?:st|nd|rd|th)[- ]level))"
    r"の?(?![a-z\d])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Kinds:
    rules: Ruleset
    monsters: dict[str, str]
    """Names by their `name_key`."""
    without_uploads: bool = False
    """The server may have monsters that this line cannot name."""

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self.monsters or shipped.is_template(parted(name), self.rules)

    def has_levels(self, name: str) -> bool:
        return bool(shipped.levels(parted(name), self.rules))

    def joined(self, words: list[str]) -> list[str]:
        """With each kind as one word, so that the end of `animated armor` is taken for no field."""
        done, at = [], 0
        while at < len(words):
            runs = (words[at : at + count] for count in range(_LONGEST, 1, -1))
            run = next((run for run in runs if self._spell_one(run)), words[at : at + 1])
            done.append(_JOINER.join(run))
            at += len(run)
        return done

    def _spell_one(self, words: list[str]) -> bool:
        name = " ".join(words)
        return not any(map(is_quoted, words)) and (name in self or name.removesuffix("s") in self)

    def take_level(self, words: list[str]) -> tuple[str | None, list[str]]:
        """A class's, wherever it stands: `level 5 wizard`, `wizard 5`, `5レベルのウィザード`."""
        if any(map(is_quoted, words[1:])):
            return None, words
        head = words[:1] if words and is_quoted(words[0]) else []
        text = " ".join(words[len(head) :])
        if match := _LEVEL.search(narrow(text)):
            rest = _LEVEL.sub(" ", narrow(text), count=1).split()
            if any(map(self.has_levels, rest)):
                return match[1] or match[2], head + rest
        for at, word in enumerate(words[1:], 1):
            if word.isdecimal() and self.has_levels(words[at - 1]):
                return word, words[:at] + words[at + 1 :]
        return None, words

    def unknown(self, text: str) -> Refusal:
        base, text = shipped.base_of(self.rules).name, shortened(text)
        langs = [lang for lang in LANGS if (lang == "en") == text.isascii()]
        names = {name for lang in langs for name in shipped.templates(base, lang)}
        known = sorted(names | set(self.monsters.values()))
        near = [name for name, _, _ in process.extract(text, known, processor=fold, limit=3)]
        reason = "near_built_in" if self.without_uploads else "near_templates"
        return Refusal("not_understood", reason, text=text, near=near, slip=text, nearest=near)


def parted(word: str) -> str:
    """As it was before `Kinds.joined`."""
    return word.replace(_JOINER, " ")
