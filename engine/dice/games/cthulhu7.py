"""Call of Cthulhu, 7th edition."""

from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.cup import Cup
from engine.dice.games.full_auto import FULL_AUTO, read_full_auto
from engine.dice.games.percentile import (
    DIFFICULTIES,
    Level,
    bonus_note,
    level_of,
    needed,
    roll_percentile,
)
from engine.dice.games.system import SUM, TERM, GameDice, Match, number, verdict
from engine.refusal import Refusal

_BONUS_DICE = 100
_BY_SUCCESSES = ("失敗", "部分的成功", "成功")


@dataclass(frozen=True)
class Skill:
    skill: int
    """0 asks for the roll alone."""
    bonus: int
    difficulty: Level | None

    @property
    def throws(self) -> int:
        return 2 + abs(self.bonus)

    def roll(self, cup: Cup) -> str:
        if not self.skill and not self.bonus:
            return steps("(1D100)", cup.throw(100))
        readings, roll = roll_percentile(cup, self.bonus)
        if not self.skill:
            return steps(f"(1D100) {bonus_note(self.bonus)}", readings, roll)
        target = needed(self.skill, self.difficulty or Level.REGULAR)
        level = level_of(roll, target)
        graded = self.difficulty is None or level in (Level.FUMBLE, Level.CRITICAL)
        outcome = level if graded else verdict(level >= Level.REGULAR)
        return steps(f"(1D100<={target}) {bonus_note(self.bonus)}", readings, roll, outcome)


def _read_skill(match: Match) -> Skill:
    bonus = number(match[1])
    if abs(bonus) > _BONUS_DICE:
        raise Refusal("too_big", "dice_bonus_dice", limit=_BONUS_DICE)
    return Skill(number(match[2]), bonus, DIFFICULTIES.get(match[3]))


@dataclass(frozen=True)
class Combined:
    first: int
    second: int
    throws = 1

    def roll(self, cup: Cup) -> str:
        roll = cup.throw(100)
        levels = level_of(roll, self.first), level_of(roll, self.second)
        return steps(
            f"(1d100<={self.first},{self.second})",
            f"{roll}[{','.join(map(str, levels))}]",
            _BY_SUCCESSES[sum(level >= Level.REGULAR for level in levels)],
        )


SYSTEM = GameDice(
    "Cthulhu7th",
    {
        rf"CC([-+]?{TERM})?(?:<=({SUM})([RHEC])?)?": _read_skill,
        rf"CBR\(({SUM}),({SUM})\)": lambda m: Combined(number(m[1]), number(m[2])),
        FULL_AUTO: read_full_auto,
    },
    tables="BMR|BMS|FCL|FCM|PH|MA",
)
