"""Double Cross: the highest of a pool of d10s, where criticals count 10 and are rolled again."""

from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.comparison import Comparison
from engine.dice.cup import Cup, check_count, listed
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
from engine.refusal import Refusal


@dataclass(frozen=True)
class Check:
    count: int
    critical: int
    modifier: int
    goal: Comparison | None

    @property
    def throws(self) -> float:
        return max(self.count, 0) * 10 / min(self.critical - 1, 10)

    def roll(self, cup: Cup) -> str:
        head = f"({self.count}DX{self.critical}{signed(self.modifier)}{self.goal or ''})"
        if self.count < 1:
            return steps(head, "自動失敗")
        count, values, shown = self.count, [], []
        while count:
            faces = sorted(cup.throw_many(count, 10))
            count = sum(face >= self.critical for face in faces)
            values.append(10 if count else faces[-1])
            shown.append(f"{values[-1]}[{listed(faces)}]")
        fumble, total = values == [1], sum(values) + self.modifier
        working = "+".join(shown) + signed(self.modifier)
        result = steps(head, working, "0 (ファンブル)" if fumble else total)
        if self.goal is None:
            return result
        return steps(result, verdict(not fumble and self.goal.holds(total)))


def _read(match: Match) -> Check:
    if match["before"] and match["after"]:
        raise Refusal("not_understood", "dice_option_twice", option="@" + match["after"])
    count, critical = number(match["count"]), number(match["before"] or match["after"], 10)
    check_count(count)
    if critical < 2:
        raise Refusal("not_understood", "dice_critical_too_low", least=2)
    modifier = number(match["modifier"]) + number(match["more"])
    return Check(count, critical, modifier, goal_of(match))


SYSTEM = GameDice(
    "DoubleCross",
    {
        rf"(?P<count>{TERM})DX(?P<before>{TERM})?{MODIFIER}"
        rf"(?:@(?P<after>{TERM})(?P<more>(?=[-+]){SUM})?)?{GOAL}": _read
    },
    tables="ET|HC|PCP|PCN",
    sides=10,
)
