"""The percentile roll of Call of Cthulhu's 7th edition, and its levels of success."""

from enum import IntEnum

from engine.dice.cup import Cup


class Level(IntEnum):
    FUMBLE = -2
    FAILURE = -1
    REGULAR = 0
    HARD = 1
    EXTREME = 2
    CRITICAL = 3

    def __str__(self) -> str:
        return _NAMES[self - Level.FUMBLE]


_NAMES = (
    "ファンブル",
    "失敗",
    "レギュラー成功",
    "ハード成功",
    "イクストリーム成功",
    "クリティカル",
)
DIFFICULTIES = {"R": Level.REGULAR, "H": Level.HARD, "E": Level.EXTREME, "C": Level.CRITICAL}


def needed(skill: int, level: Level) -> int:
    """The highest roll that reaches a level. A 1 is critical whatever this says."""
    return (skill, skill // 2, skill // 5, 0)[level]


def level_of(roll: int, skill: int, *, risky: bool = False) -> Level:
    """A skill under 50 fumbles from 96 up, and so does a `risky` roll."""
    if roll == 1:
        return Level.CRITICAL
    if roll >= (96 if risky or skill < 50 else 100):
        return Level.FUMBLE
    levels = (Level.EXTREME, Level.HARD, Level.REGULAR)
    return next((level for level in levels if roll <= needed(skill, level)), Level.FAILURE)


def roll_percentile(cup: Cup, bonus: int) -> tuple[str, int]:
    """The readings of each tens die, and the one that counts. A penalty is a negative bonus."""
    tens = [cup.throw_digit() for _ in range(1 + abs(bonus))]
    units = cup.throw_digit()
    readings = [10 * ten + units or 100 for ten in tens]
    return ", ".join(map(str, readings)), min(readings) if bonus > 0 else max(readings)


def bonus_note(bonus: int) -> str:
    return f"ボーナス・ペナルティダイス[{bonus}]"
