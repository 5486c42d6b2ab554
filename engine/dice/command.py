"""What every dice command offers, and the way BCDice lays out a result."""

from typing import Protocol

from engine.dice.cup import Cup


class Command(Protocol):
    @property
    def throws(self) -> float:
        """How many dice it takes: on average, where some are rolled again."""

    def roll(self, cup: Cup) -> str: ...


def steps(*parts: object) -> str:
    return " ＞ ".join(map(str, parts))
