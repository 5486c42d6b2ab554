"""Text as people save it: in any usual encoding, width and letter case."""

import re
import unicodedata

from charset_normalizer import from_bytes

from bot.budget import in_thread
from bot.formats.problems import excess, flaw
from engine import limits

MIB = 2**20
TEXT_LENGTH = MIB
"""Characters of a file, pictures apart. Parsing more would take over a second."""
MARKUP_LENGTH = 8 * MIB
"""The same for JSON and XML, whose parsers are faster."""

_ENCODINGS = {"ascii": 2, "utf_8": 2, "utf_16_le": 0, "utf_16_be": 0} | dict.fromkeys(
    ("utf_16", "utf_32", "cp932", "cp1252"), 1
)
"""Each with its precedence. Bytes are seldom valid UTF-8 by chance, and often unmarked UTF-16."""
_MUCH_MESS, _NO_LANGUAGE = 2, 1.1
"""A map is all punctuation, and a roster's English keys say nothing of its names' language."""
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_LOOKALIKES = str.maketrans("−‐‑–—〜", "-----~")
_JOINERS = re.compile(r"[\s_\-・\u200b\ufeff]+")


def narrow(text: str) -> str:
    """Full-width letters, digits and signs as ASCII, with no space at either end."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).strip()


def fold(text: str) -> str:
    """What two spellings of one name share: `Max HP`, `max_hp` and `ＭＡＸＨＰ` are alike."""
    return _JOINERS.sub("", narrow(text).casefold().translate(_HIRAGANA)).rstrip(".。")


def check_upload(data: bytes) -> None:
    if len(data) > limits.UPLOAD_BYTES:
        raise excess("upload_size", limit=limits.UPLOAD_BYTES // MIB)


def check_length(length: int, limit: int = TEXT_LENGTH) -> None:
    if length > limit:
        raise excess("text_size", limit=limit)


@in_thread
def decode(data: bytes) -> str:
    """The text of a file, with no byte order mark and with `\\n` between its lines."""
    matches = from_bytes(
        data,
        cp_isolation=list(_ENCODINGS),
        threshold=_MUCH_MESS,
        language_threshold=_NO_LANGUAGE,
        preemptive_behaviour=False,
    )
    match = max(matches, key=lambda one: _ENCODINGS[one.encoding], default=None)
    if match is None:
        raise flaw("encoding")
    text = str(match).replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise flaw("on_line", line=line, cause=flaw("encoding"))
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Without the code fence that chat puts round pasted text. Lines keep their numbers."""
    body = text.strip()
    if body.startswith("```") and body.endswith("```"):
        return re.sub(r"```(?:[a-z]{3,9}(?=\n))?", "", text, count=1).rstrip().removesuffix("```")
    return text
