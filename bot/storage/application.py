"""Which Discord application a database belongs to. To any other, all its servers look left."""

from sqlite3 import Connection

from bot.storage import retention, shelves
from bot.storage.faults import Fault

_OWNER = "application"
_REGISTERED = "discord.commands."


def claim(db: Connection, application: str) -> None:
    """Raises `Fault` if the database is another's."""
    recorded = shelves.note(db, _OWNER)
    if recorded == application:
        return
    # With no owner recorded, whoever registered slash commands from this database has run on it.
    owners = _registered(db) if recorded is None else [recorded] if recorded else []
    if owners and application not in owners:
        raise Fault("other_application", owner=owners[-1], application=application)
    if owners != [application]:
        retention.doubt_servers(db)
    shelves.set_note(db, _OWNER, application)


def release(db: Connection) -> None:
    """The next application to run takes it over."""
    shelves.set_note(db, _OWNER, "")


def _registered(db: Connection) -> list[str]:
    rows = db.execute("SELECT key FROM notes WHERE key GLOB ?", (f"{_REGISTERED}*",))
    return [key.removeprefix(_REGISTERED) for (key,) in rows]
