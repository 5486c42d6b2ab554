"""Plain text in Discord's markdown, so that it shows exactly as it was written."""

import re
from collections.abc import Iterable, Iterator

# Each alternative is a place where a backslash goes. Discord hides it before any punctuation.
_MARKUP = re.compile(
    r"""
      (?=[\\*_~`|])        # emphasis, code and spoilers
    | (?=<\S)              # mentions, custom emoji, timestamps and command links
    | (?<=\])(?=\()        # a masked link
    | (?=://)              # a bare link, inside which the other backslashes would show
    | (?=:[\w+-]{1,64}:)   # an emoji by name
    """,
    re.VERBOSE,
)
_BLOCK = re.compile(r"^([^\S\n]*+(?:(?=[#>]|[-+]\s|-\#)|\d++(?=\.\s)))", re.MULTILINE)
_EVERYONE = re.compile(r"@(?=everyone|here)")
_ESCAPED = re.compile(
    r"""
      \\(?P<shown>[^0-9A-Za-z\s])
    | ```.+?``` | ``.+?`` | `[^`]+`   # code, where a backslash shows
    | \{\s*".*\}                     # a pasted sheet, whose backslashes are JSON's own
    """,
    re.VERBOSE | re.DOTALL,
)


def escape(text: str) -> str:
    """At most doubles the length."""
    text = _BLOCK.sub(r"\1\\", _MARKUP.sub(r"\\", text))
    # A backslash does not stop these two from being highlighted.
    return _EVERYONE.sub("@\N{ZERO WIDTH SPACE}", text)


def unescape(text: str) -> str:
    """A user's text without the backslashes that Discord hides."""
    return _ESCAPED.sub(lambda found: found["shown"] or found[0], text)


def code_block(text: str) -> str:
    """Nothing is escaped in a block, so a backtick gives way to its look-alike."""
    return "```\n" + text.replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}") + "\n```"


def small(text: str) -> str:
    """One line of small print."""
    return "-# " + escape(" ".join(text.split()))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def lines_of(text: str, limit: int) -> Iterator[str]:
    """Escaped lines. One that is too long is cut first, so that no escape is cut in two."""
    for line in text.splitlines():
        if len(escaped := escape(line)) <= limit:
            yield escaped
        else:
            step = limit // 2
            yield from (escape(line[at : at + step]) for at in range(0, len(line), step))


def pages_of(blocks: Iterable[str], limit: int) -> list[str]:
    """Joins blocks of markdown into as few pages as will hold them. None of the pages is blank."""
    pages: list[str] = []
    for block in blocks:
        if pages and len(pages[-1]) + 1 + len(block) <= limit:
            pages[-1] += "\n" + block
        elif block.strip():
            pages.append(block)
    return pages
