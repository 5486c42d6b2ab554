"""Text as people save it: in any usual encoding, width and letter case."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

from bot.formats.problems import excess, flaw
from engine import limits

MIB = 2**20
TEXT_LENGTH = MIB
"""Characters of a file, pictures apart. Parsing more would take over a second."""
MARKUP_LENGTH = 8 * MIB
"""The same for JSON and XML, whose parsers are faster."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Shift_JIS starts kana and common kanji with these bytes. Western text has few accents in a row.
_JAPANESE = re.compile(rb"[\x81-\x9f]|[\x80-\xff]{3}")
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


def decode(data: bytes) -> str:
    """The text of a file, with no byte order mark and with `\\n` between its lines."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
            break
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
    else:
        raise flaw("on_line", line=line, cause=flaw("encoding"))
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        if text.count("\0") > 1:
            raise flaw("unknown_kind")
        raise flaw(
            "on_line", line=text.count("\n", 0, text.index("\0")) + 1, cause=flaw("encoding")
        )
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encodings(data: bytes) -> Iterator[str]:
    head = data[:4096].rstrip(b"\0")
    if marked := next((name for mark, name in _MARKS if data.startswith(mark)), None):
        yield marked
    elif head.count(0) > 1:
        yield "utf-16-le" if head[1::2].count(0) >= head[::2].count(0) else "utf-16-be"
    else:
        yield "utf-8"
        yield "cp932" if _JAPANESE.search(data) else "cp1252"


def unfenced(text: str) -> str:
    """Without the code fence that chat puts round pasted text. Lines keep their numbers."""
    body = text.strip()
    if body.startswith("```") and body.endswith("```"):
        return re.sub(r"```(?:[a-z]{3,9}(?=\n))?", "", text, count=1).rstrip().removesuffix("```")
    return text
