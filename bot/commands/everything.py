"""Every module of commands. Importing one registers its commands."""

# ruff: noqa: F401
from bot.commands.gm import (
    correcting,
    damage,
    gm_seat,
    goals,
    narrating,
    npcs,
    resting,
    revealing,
    simulating,
    timers,
)
from bot.commands.library import abilities, bestiary, characters, encounters, forgetting, spells
from bot.commands.look import areas, helping, history, looking, measuring, records, rulebook
from bot.commands.play import (
    acting,
    answering,
    counting,
    exploring,
    maneuvers,
    menus,
    palettes,
    rolling,
    undo,
)
from bot.commands.setup import (
    admission,
    batching,
    joining,
    labelling,
    loading,
    opening,
    painting,
    settings,
)
