"""Log Horizon: a sum of d6s, critical on two sixes and a fumble on all ones."""

from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.comparison import Comparison
from engine.dice.cup import Cup, check_dice, listed
from engine.dice.games.system import (
    GOAL,
    MODIFIER,
    TERM,
    GameDice,
    Match,
    goal_of,
    number,
    signed,
    verdict,
)


@dataclass(frozen=True)
class Check:
    throws: int
    modifier: int
    goal: Comparison | None

    def roll(self, cup: Cup) -> str:
        faces, modifier = cup.throw_many(self.throws, 6), signed(self.modifier)
        total = sum(faces) + self.modifier
        head = f"({self.throws}LH{modifier}{self.goal or ''})"
        result = steps(head, f"{sum(faces)}[{listed(faces)}]{modifier}", total)
        if faces.count(6) >= 2:
            return steps(result, "クリティカル！")
        if max(faces) == 1:
            return steps(result, "ファンブル！")
        return steps(result, verdict(self.goal.holds(total))) if self.goal else result


def _read_check(match: Match) -> Check:
    count = number(match[1])
    check_dice(count, 6)
    return Check(count, number(match["modifier"]), goal_of(match))


@dataclass(frozen=True)
class Consumption:
    """The number to look up in a consumption table. A rank, as in CT3, leaves it the same."""

    modifier: int
    throws = 1

    def roll(self, cup: Cup) -> str:
        face, modifier = cup.throw(6), signed(self.modifier)
        working = [f"{face}{modifier}"] if modifier else []
        return steps(f"(1D6{modifier})", *working, face + self.modifier)


@dataclass(frozen=True)
class Treasure:
    """The number to look up in a treasure table."""

    rank: int
    modifier: int
    throws = 2

    def roll(self, cup: Cup) -> str:
        faces, bonus = cup.throw_many(2, 6), 5 * self.rank + self.modifier
        return steps(
            f"(2D6+{self.rank}*5{signed(self.modifier)})",
            f"{sum(faces)}[{listed(faces)}]{signed(bonus)}",
            sum(faces) + bonus,
        )


SYSTEM = GameDice(
    "LogHorizon",
    {
        rf"({TERM})LH{MODIFIER}{GOAL}": _read_check,
        rf"CT[0-9]*{MODIFIER}": lambda m: Consumption(number(m["modifier"])),
        rf"TRS({TERM})?{MODIFIER}": lambda m: Treasure(number(m[1]), number(m["modifier"])),
    },
    tables=r"(?:(?:[PEGC]|[EC]S)CT|[CMIHGO]TRSE?|ESTL|MGR|MII)(?:[-+(0-9$].*)?"
    r"|IAT[ABMDLT]*|PTAG|KOYU|HLOC|PCNM|TIAS|ABDC",
)
