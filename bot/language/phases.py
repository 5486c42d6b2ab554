"""A message that ends its speaker's whole phase, and says nothing else."""

import re
from functools import cache

from bot.language.text import fold
from bot.language.vocabulary import load


@cache
def _ending() -> re.Pattern[str]:
    return re.compile("|".join(load("maneuvers")["phases"]["ending"]))


def ends_the_phase(text: str) -> bool:
    return _ending().fullmatch(fold(text[:100]).strip(" .。!~")) is not None
