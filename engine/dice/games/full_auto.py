"""Automatic fire in Call of Cthulhu's 7th edition: volleys that grow harder one by one."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.dice.cup import Cup
from engine.dice.games.percentile import DIFFICULTIES, Level, bonus_note, level_of, roll_percentile
from engine.dice.games.system import SUM, Match, number
from engine.refusal import Refusal

FULL_AUTO = rf"FAR\(({SUM}),({SUM}),({SUM})(?:,({SUM})?(?:,([RHE])?(?:,({SUM})?)?)?)?\)"
"""Rounds, skill, malfunction number, bonus dice, the last difficulty to try, rounds a volley."""

_ROUNDS, _BONUS_DICE, _LEAST_VOLLEY = 100, 2, 3
_HARDER = {Level.HARD: "ハード", Level.EXTREME: "イクストリーム", Level.CRITICAL: "クリティカル"}


@dataclass(frozen=True)
class FullAuto:
    rounds: int
    skill: int
    malfunction: int
    bonus: int
    last: Level
    volley: int
    notes: tuple[str, ...]
    """What was brought within the rules, which the result says first."""
    throws = 28

    def roll(self, cup: Cup) -> str:
        lines, left, hits, impales = [*self.notes, bonus_note(self.bonus)], self.rounds, 0, 0
        for count, (difficulty, bonus) in enumerate(self._volleys(), 1):
            if difficulty in _HARDER:
                lines.append(f"【難易度が{_HARDER[difficulty]}に変更】")
            readings, roll = roll_percentile(cup, bonus)
            level = level_of(roll, self.skill, risky=difficulty in _HARDER)
            line = f"{count}回目: ＞ {readings} ＞ {level!s}\u3000"
            if roll >= self.malfunction:
                lines.append(line + "ジャム")
                break
            fired = min(self.volley, left)
            hit, impaled = _struck(fired, level, difficulty)
            lines.append(f"{line}（{hit}発が命中、{impaled}発が貫通）")
            left, hits, impales = left - fired, hits + hit, impales + impaled
            if not left:
                break
        else:
            if self.last < Level.CRITICAL:
                lines.append("【指定の難易度となったので、処理を終了します。】")
        return "\n".join([*lines, f"＞ {hits}発が通常命中、{impales}発が貫通、残弾{left}発"])

    def _volleys(self) -> Iterator[tuple[Level, int]]:
        """Each takes one more penalty die, and past two of those a harder difficulty."""
        yield from ((Level.REGULAR, bonus) for bonus in range(self.bonus, -_BONUS_DICE - 1, -1))
        yield from ((level, -_BONUS_DICE) for level in _HARDER if level <= self.last)


def _struck(fired: int, level: Level, difficulty: Level) -> tuple[int, int]:
    """The rounds that hit plainly, and those that impale."""
    half = max(1, fired // 2)
    if level < difficulty:
        return 0, 0
    if level >= Level.EXTREME and difficulty < Level.CRITICAL:
        return fired - half, half
    return half, 0


def read_full_auto(match: Match) -> FullAuto:
    rounds, skill, malfunction, bonus = map(number, match.groups()[:4])
    most = max(_LEAST_VOLLEY, skill // 10)
    asked = number(match[6], most)
    if min(rounds, skill, asked) < 1:
        raise Refusal("not_understood", "dice_full_auto_positive")
    if abs(bonus) > _BONUS_DICE:
        raise Refusal("too_big", "dice_bonus_dice", limit=_BONUS_DICE)
    volley, notes = min(max(asked, _LEAST_VOLLEY), most), []
    if rounds > _ROUNDS:
        notes.append(f"弾薬が多すぎます。装填された弾薬を{_ROUNDS}発に変更します。")
    if volley != asked:
        notes.append(f"{_volley_rule(asked, most)}ボレーの弾丸の数を{volley}発に変更します。")
    if malfunction < 0:
        notes.append("故障ナンバーは正の数です。マイナス記号を外します。")
    last = DIFFICULTIES[match[5] or "C"]
    return FullAuto(min(rounds, _ROUNDS), skill, abs(malfunction), bonus, last, volley, (*notes,))


def _volley_rule(asked: int, most: int) -> str:
    if asked < _LEAST_VOLLEY:
        return "ボレーの弾丸の数の下限は3発です。"
    if most == _LEAST_VOLLEY:
        return "技能値が39以下ではボレーの弾丸の数の上限および下限は3発です。"
    return (
        "ボレーの弾丸の数の上限は[技能値÷10（切り捨て）]発なので、それより高い数を指定できません。"
    )
