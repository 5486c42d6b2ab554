"""A few turns played in memory before the first player comes.

Vocabulary, patterns and rulesets are loaded when first used. On a busy start that would be by many
commands at once, which take turns, so that each would load a copy of its own.
"""

from bot.formats.shipped import documents
from bot.model.messages import Message
from bot.table.pipeline import result_of
from bot.table.tables import Tables
from bot.words import LANGS

_LINES = ("!start", "!C3に移動してゴブリンを攻撃", "!attack the gobln", "!end", "!end", "!2D6")


async def rehearse() -> None:
    async with Tables.open(None, seed=0, dispatch=result_of) as tables:
        for number, demo in enumerate(documents("scenarios")):
            lang = LANGS[number % len(LANGS)]
            for text in (f"!demo {demo}", *_LINES):
                await tables.handle(Message(user="gm", channel=demo, text=text, lang=lang))
