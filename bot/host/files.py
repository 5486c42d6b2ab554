"""Files on the host's computer that a person names."""

from pathlib import Path

from engine import limits
from engine.refusal import Refusal


def read_file(path: Path) -> bytes:
    """At most one byte past the upload limit, so that a huge file is refused unread."""
    try:
        if not path.is_file():
            raise Refusal("bad_file", "no_such_file", path=str(path))
        with path.open("rb") as file:
            return file.read(limits.UPLOAD_BYTES + 1)
    except OSError as error:
        raise Refusal("bad_file", "unreadable_file", path=str(path), cause=error.strerror) from None


def is_path(scenario: str) -> bool:
    """Anything else is the name of a shipped or saved scenario."""
    path = Path(scenario)
    return bool(path.suffix) or len(path.parts) > 1 or path.is_file()
