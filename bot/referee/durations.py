"""Lengths of time, as a table types and reads them."""

from bot.model.outcome import Note

SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60}


def duration(seconds: int) -> Note:
    unit = next(unit for unit, length in SECONDS.items() if seconds % length == 0)
    return Note(f"config.{unit}", count=seconds // SECONDS[unit])
