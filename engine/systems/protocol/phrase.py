"""What a system has to say, as data: the engine knows no human language."""

from collections.abc import Mapping
from typing import NamedTuple


class Phrase(NamedTuple):
    key: str
    """Of a locale entry."""
    facts: Mapping[str, object]
