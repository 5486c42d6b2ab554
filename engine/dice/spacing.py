"""Where dice end and their comment begins. Spaces round an operator count for nothing."""

import re

from engine.dice.lexer import narrow

_SIGN = r"[-+*/<>=!≦≤≧≥≠]"
_TERM = r"(?:\(\s*)*(?:[-+]\s*)?(?:[0-9?]|[dD][0-9(])"
_OPERATION = re.compile(rf"(?!->)(?:{_SIGN}\s*){{1,3}}{_TERM}|\+|[<>]=|[≦≤≧≥≠]")
"""A dash, an arrow or a mention may begin a comment, but a plus or a target never does."""
_UNFINISHED = re.compile(r"[-+*/<>=≦≤≧≥≠(\[@]")


def split_comment(text: str) -> tuple[str, str]:
    """The dice, without their spaces, and the comment."""
    narrowed, dice, depth = narrow(text), "", 0
    for word in re.finditer(r"\S+", narrowed):
        goes_on = not dice or depth > 0 or _UNFINISHED.match(narrow(dice[-1]))
        if not goes_on and not _OPERATION.match(narrowed, word.start()):
            return dice, text[word.start() :].strip()
        # Inside brackets two numbers are still two, which no command allows.
        dice += " " * (dice[-1:].isdigit() and word[0][0].isdigit()) + text[slice(*word.span())]
        depth += sum(map(word[0].count, "([")) - sum(map(word[0].count, ")]"))
    return dice, ""
