"""Quotation marks, as keyboards and phones write them, which hold words together as plain text."""

import re

_MARKS = ('""', "“”", "””", '“"', "„“", "＂＂", "「」", "｢｣", "『』", "‘’", "«»")
_QUOTED = "|".join(f"{m[0]}[^{m[1]}]*{m[1]}" for m in _MARKS) + r"|'[^']+'(?!\S)"
_WHOLE = re.compile(_QUOTED)
_WORD = re.compile(rf"{_QUOTED}|(?:{_QUOTED}|\S)+")


def words_of(text: str) -> list[str]:
    """A quotation is one word, marks included."""
    return _WORD.findall(text)


def is_quoted(text: str) -> bool:
    return _WHOLE.fullmatch(text) is not None


def unquoted(text: str) -> str:
    return text[1:-1].strip() if is_quoted(text) else text


def quoted(text: str) -> str:
    """In the first marks that the text does not itself close."""
    forms = (f"{marks[0]}{text}{marks[1]}" for marks in _MARKS if marks[1] not in text)
    return text if is_quoted(text) else next(forms, text)
