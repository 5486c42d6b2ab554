"""Sword World 2.5: checks on 2D6, where double six always succeeds and double one fails."""

from dataclasses import dataclass

from engine.dice.command import Command, steps
from engine.dice.comparison import Comparison
from engine.dice.cup import Cup, listed
from engine.dice.games.power_roll import POWER_ROLL, read_power_roll
from engine.dice.games.system import (
    GOAL,
    MODIFIER,
    SUM,
    TERM,
    GameDice,
    Match,
    goal_of,
    number,
    signed,
    verdict,
)
from engine.dice.totals import Total
from engine.refusal import Refusal

_AUTOMATIC = {2: "自動的失敗", 12: "自動的成功"}
_SUPER_SUCCESS = 41


@dataclass(frozen=True)
class Check:
    total: Total
    throws = 2

    def roll(self, cup: Cup) -> str:
        result = self.total.roll(cup)
        sides, faces = zip(*cup.thrown[-2:], strict=True)
        if sides != (6, 6) or sum(faces) not in _AUTOMATIC:
            return result
        unjudged = result if self.total.target is None else result.rpartition(" ＞ ")[0]
        return steps(unjudged, _AUTOMATIC[sum(faces)])


def _judge(total: Total) -> Command:
    is_check = total.sign and total.tree.dice == 2 and "D66" not in total.tree.text
    return Check(total) if is_check else total


@dataclass(frozen=True)
class Transcendent:
    """A check whose dice are rolled again and added while they reach the critical value."""

    critical: int
    modifier: int
    goal: Comparison | None

    @property
    def throws(self) -> float:
        return 72 / sum(a + b < self.critical for a in range(1, 7) for b in range(1, 7))

    def roll(self, cup: Cup) -> str:
        pairs, modifier = [cup.throw_many(2, 6)], signed(self.modifier)
        while sum(pairs[-1]) >= self.critical:
            pairs.append(cup.throw_many(2, 6))
        dice, shown = sum(map(sum, pairs)), "".join(f"[{listed(pair)}]" for pair in pairs)
        total = dice + self.modifier
        head = f"(2D6@{self.critical}{modifier}{self.goal or ''})"
        result = steps(head, f"{dice}{shown}{modifier}", total)
        if self.goal is None:
            return result
        success = self.goal.holds(total)
        superb = success and len(pairs) > 1 and total >= _SUPER_SUCCESS
        outcome = "超成功" if superb else verdict(success)
        return steps(result, _AUTOMATIC.get(sum(pairs[0]), outcome))


def _read_transcendent(match: Match) -> Transcendent:
    critical = number(match[1])
    if critical < 3:
        raise Refusal("not_understood", "dice_critical_too_low", least=3)
    return Transcendent(critical, number(match["modifier"]), goal_of(match))


@dataclass(frozen=True)
class Druid:
    """A druid's spell has three powers: for a roll of up to 6, of 7 to 9, and of 10 or more."""

    powers: list[int]
    modifier: int
    throws = 2

    def roll(self, cup: Cup) -> str:
        faces, modifier = cup.throw_many(2, 6), signed(self.modifier)
        power = self.powers[(sum(faces) >= 7) + (sum(faces) >= 10)]
        return steps(
            f"(Dru[{listed(self.powers)}]{modifier})",
            f"2D[{listed(faces)}]={sum(faces)}",
            f"{power}{modifier}",
            power + self.modifier,
        )


@dataclass(frozen=True)
class Bibliomancy:
    """A check that also fails on one given roll."""

    mishap: int
    modifier: int
    goal: Comparison | None
    throws = 2

    def roll(self, cup: Cup) -> str:
        faces, modifier = cup.throw_many(2, 6), signed(self.modifier)
        dice, total = sum(faces), sum(faces) + self.modifier
        head = f"(Bib[{self.mishap}]{modifier}{self.goal or ''})"
        result = steps(head, f"{dice}[{listed(faces)}]{modifier}", total)
        if outcome := {self.mishap: "特殊失敗", **_AUTOMATIC}.get(dice):
            return steps(result, outcome)
        return steps(result, verdict(self.goal.holds(total))) if self.goal else result


SYSTEM = GameDice(
    "SwordWorld2.5",
    {
        POWER_ROLL: read_power_roll,
        rf"2D6?@({TERM}){MODIFIER}{GOAL}": _read_transcendent,
        rf"DRU\[({SUM}),({SUM}),({SUM})\]{MODIFIER}": lambda m: Druid(
            [*map(number, m.groups()[:3])], number(m["modifier"])
        ),
        rf"BIB\[({SUM})\]{MODIFIER}{GOAL}": lambda m: Bibliomancy(
            number(m[1]), number(m["modifier"]), goal_of(m)
        ),
    },
    tables="GR[0-9]*|FT|TT|A?ABT",
    judge=_judge,
)
