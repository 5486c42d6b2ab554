"""Call of Cthulhu, 6th edition. A B after a command widens criticals and fumbles from 1% to 5%."""

from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.cup import Cup
from engine.dice.games.system import SUM, TERM, GameDice, Match, number

_BY_SUCCESSES = ("失敗", "部分的成功", "成功")


def _passes(roll: int, skill: int) -> bool:
    return roll <= min(skill, 99)


def _grade(roll: int, skill: int, margin: int) -> str:
    if not _passes(roll, skill):
        return "致命的失敗" if roll > 100 - margin else "失敗"
    grades = ["決定的成功"] * (roll <= margin) + ["スペシャル"] * (roll <= max(1, skill // 5))
    return "/".join(grades) or "成功"


@dataclass(frozen=True)
class Skill:
    skill: int
    """0 asks for the roll alone."""
    malfunction: int
    margin: int
    throws = 1

    def roll(self, cup: Cup) -> str:
        roll = cup.throw(100)
        head = f"(1D100<={self.skill})" if self.skill else "(1D100)"
        grade = _grade(roll, self.skill, self.margin) if self.skill else ""
        if self.malfunction:
            head += f" 故障ナンバー[{self.malfunction}]"
            if roll >= self.malfunction:
                grade = "致命的失敗/故障" if grade == "致命的失敗" else "故障"
        return steps(head, roll, grade) if grade else steps(head, roll)


@dataclass(frozen=True)
class Resistance:
    lead: int
    """The active side's characteristic less the passive side's."""
    margin: int
    throws = 1

    def roll(self, cup: Cup) -> str:
        chance = 50 + 5 * self.lead
        head = f"(1d100<={chance})"
        if not 0 < chance < 100:
            return steps(head, "自動成功" if chance > 0 else "自動失敗")
        roll = cup.throw(100)
        return steps(head, roll, _grade(roll, chance, self.margin))


@dataclass(frozen=True)
class Combined:
    skills: tuple[int, int]
    margin: int
    throws = 1

    def roll(self, cup: Cup) -> str:
        roll = cup.throw(100)
        grades = ",".join(_grade(roll, skill, self.margin) for skill in self.skills)
        passed = sum(_passes(roll, skill) for skill in self.skills)
        first, second = self.skills
        return steps(f"(1d100<={first},{second})", f"{roll}[{grades}]", _BY_SUCCESSES[passed])


def _margin(match: Match) -> int:
    return 5 if match[1] else 1


SYSTEM = GameDice(
    "Cthulhu",
    {
        rf"CC(B?)({TERM})?(?:<=({SUM}))?": lambda m: Skill(number(m[3]), number(m[2]), _margin(m)),
        rf"RES(B?)({TERM})": lambda m: Resistance(number(m[2]), _margin(m)),
        rf"CBR(B?)\(({SUM}),({SUM})\)": lambda m: Combined(
            (number(m[2]), number(m[3])), _margin(m)
        ),
    },
)
