"""Zip files and XML from other tools, within limits that are checked before unpacking."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from bot.budget import in_thread
from bot.formats.problems import excess, flaw, quoted
from bot.formats.text import MARKUP_LENGTH, MIB, check_length
from engine import limits

_MEMBERS = 5_000
_TAGS = 200_000
_DECLARATION = re.compile(r"\A(\s*)(?:<\?xml[^>]*>)?")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


class Archive:
    """Members by file name alone: a save that was unpacked and zipped again gains a folder."""

    def __init__(self, data: bytes) -> None:
        if (count := data.count(b"PK\x01\x02")) > _MEMBERS:
            raise excess("too_many", count=count, limit=_MEMBERS)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise flaw("bad_zip") from None
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            raise excess("unpacked_size", limit=limits.UNPACKED_BYTES // MIB)
        self.members = {
            PurePosixPath(member.filename.replace("\\", "/")).name.lower(): member
            for member in members
            if "__MACOSX" not in member.filename
        }

    @in_thread
    def read(self, name: str) -> bytes:
        member = self.members[name]
        # Only these two are unpacked a piece at a time, so that a false size cannot fill memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise flaw("bad_zip")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE:
            raise flaw("bad_zip") from None

    def by_stem(self, stem: str) -> bytes | None:
        names = (name for name in self.members if name.rpartition(".")[0] == stem.lower())
        return next(map(self.read, names), None)


def parse_xml(text: str) -> Element:
    check_length(len(text), MARKUP_LENGTH)
    if (count := text.count("<")) > _TAGS:
        raise excess("too_many", count=count, limit=_TAGS)
    try:
        # The text is decoded already, whatever encoding its declaration names.
        return ElementTree.fromstring(_DECLARATION.sub(r"\1", text), forbid_dtd=True)
    except DefusedXmlException:
        raise flaw("xml_entities") from None
    except ParseError as error:
        line = error.position[0]
        written = quoted("".join(text.split("\n", line)[line - 1 : line]).strip())
        cause = flaw("syntax", language="XML", text=written, detail=str(error).partition(":")[0])
        raise flaw("on_line", line=line, cause=cause) from None
