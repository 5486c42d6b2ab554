"""The tables of the load benchmark: what each one's battle is, and what it says next."""

import itertools
import random
from collections import deque
from dataclasses import dataclass, field

from tests.support import largest

SCENARIO = """
{heading}
[map]
rows = '''
{rows}
'''
{units}
"""
UNIT = """
[[units]]
name = "{name}"
team = "{team}"
at = "{at}"
facing = "{facing}"
initiative = {initiative}
hp = 300
weapons = [{{ name = "剣", damage = "1D6+2" }}{spell}]
"""
SPELL = ', { name = "火球", kind = "magic", damage = "1D6", range = 8, area = "circle 1" }'
HEADINGS = {"fog": '[rules]\nfog = "sight"', "5e": 'ruleset = "5e"'}
MIXES = {"plain": ["plain"], "mixed": ["plain", "fog", "plain", "5e", "areas"]}
UNITS = 12


def name(side, rank):
    return ("騎士", "ゴブリン")[side] + "ABCDEF"[rank]


def in_melee(rank):
    return rank % 2 == 0


@dataclass
class Table:
    """Twelve units in two lines, on a 20x20 map of its own. Each acts, then ends its turn."""

    guild: int
    channel: int
    kind: str
    played: int = 0
    waiting: deque = field(default_factory=deque)
    """When each command that has yet to see its board was due."""
    told: int = 0
    """How many of those have had their text."""
    controls: list = field(default_factory=list)

    def scenario(self):
        dice = random.Random(self.channel)
        rows = [
            "".join("." if 7 < x < 14 and y < 12 else dice.choice("......#~T1") for x in range(20))
            for y in range(20)
        ]
        units = [
            UNIT.format(
                name=name(side, rank),
                team=("blue", "red")[side],
                at=f"{('KL' if in_melee(rank) else 'IN')[side]}{2 * rank + 1}",
                facing="EW"[side],
                # Tables begin with different units, so that every kind of turn is always in play.
                initiative=99 - (2 * rank + side - self.channel) % UNITS,
                spell=SPELL if self.kind == "areas" and not in_melee(rank) else "",
            )
            for rank in range(UNITS // 2)
            for side in range(2)
        ]
        heading = HEADINGS.get(self.kind, "")
        return SCENARIO.format(heading=heading, rows="\n".join(rows), units="".join(units))

    def next_command(self):
        """How it is given, and what it says."""
        turn, ending = divmod(self.played, 2)
        self.played += 1
        rank, side = divmod((turn + self.channel) % UNITS, 2)
        cell = f"{'IN'[side]}{2 * rank + 2 - turn // UNITS % 2}"
        if ending:
            return ("typed", "button")[side], "end"
        if in_melee(rank):
            return "typed", f"{name(1 - side, rank)}を攻撃"
        if self.kind == "areas":
            return "typed", f"{'NI'[side]}{2 * rank + 1}に火球"
        return ("slash", cell) if side else ("typed", f"{cell}に移動")


@dataclass
class Giant(Table):
    """The largest battle, where the slowest commands are given one after another."""

    def __post_init__(self):
        lines = ["targets", "board all", "threat", "range", "try walk GR200, attack Foe199"]
        lines += ["walk B1", "undo", "area circle 60 B2", "log export", "zones"]
        self._lines = itertools.cycle(lines)

    def scenario(self):
        return largest.scenario(*largest.BATTLES["d20"]).replace('player = "gm"\n', "")

    def next_command(self):
        self.played += 1
        return "typed", next(self._lines)
