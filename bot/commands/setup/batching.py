"""The form for several commands at once. `bot.table.batches` carries out what is written in it."""

from bot.commands.registry import command
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said


@command("batch", "anyone")
async def batch(call: Call) -> Outcome:
    return said(Note("batch.how"), shows.BatchForm())
