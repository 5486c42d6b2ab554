"""Sword World's roll on the power table: K20+5@9, and all its options."""

import re
from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.cup import Cup, listed
from engine.dice.games.power_table import HIGHEST_POWER, damage
from engine.dice.games.system import SUM, TERM, Match, number, signed
from engine.refusal import Refusal

_NEVER = 13
"""A critical value that two dice cannot reach."""
_SCALES = {"H": ("/2", 1), "OH": ("*1.5", 3), "DB": ("*2", 4)}
"""How each is shown, and its factor in halves."""
_OPTIONS = {
    "modifier": rf"([-+]++{TERM}(?:[*/][-+]*+{TERM})*+)",
    "critical": rf"(?:@([-+]?{TERM})|\[({SUM})\])",
    "first_roll": rf"\$({TERM})",
    "first_bonus": rf"\$([-+]{TERM})",
    "first_low_bonus": rf"\$~([-+]{TERM})",
    "roll_bonus": rf"#([-+]?{TERM})",
    "power_step": rf"R(?:([-+]?{TERM})|\[({SUM})\])",
    "critical_damage": rf"AD([-+]?{TERM})",
    "doubled_die": "GF",
    "fixed_die": rf"SF({TERM})",
    "first_fixed_die": rf"TF({TERM})",
    "nothing_up_to": rf"SZ({TERM})",
    "after_scale": rf"(?:H|OH|DB)([-+]{TERM})?",
}
_RIVALS = (
    {"first_roll", "first_bonus", "first_low_bonus"},
    {"doubled_die", "fixed_die", "first_fixed_die"},
)
_OPTION = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _OPTIONS.items()))
POWER_ROLL = rf"(H|OH|DB)?K({TERM})((?>{'|'.join(_OPTIONS.values())})*)"


@dataclass(frozen=True)
class PowerRoll:
    power: int
    critical: int
    scale: str = ""
    after_scale: int = 0
    modifier: int = 0
    first_roll: int = 0
    """Takes the place of the first roll."""
    first_bonus: int = 0
    first_low_bonus: int = 0
    """Added to the first roll if that is 10 or less."""
    roll_bonus: int = 0
    power_step: int = 0
    """The power gained with each critical."""
    critical_damage: int = 0
    doubled_die: int = 0
    fixed_die: int = 0
    first_fixed_die: int = 0
    nothing_up_to: int = 0
    """A roll of this or less does no damage."""
    throws = 4

    def roll(self, cup: Cup) -> str:
        pairs: list[list[int]] = []
        rolls: list[int] = []
        while not rolls or rolls[-1] >= self.critical:
            pairs.append(self._throw(cup, first=not rolls))
            rolls.append(self._modified(sum(pairs[-1]), first=not rolls))
        start = steps(self._head(), f"2D:[{' '.join(map(listed, pairs))}]={listed(rolls)}")
        return steps(start, "**", "自動的失敗") if rolls == [2] else steps(start, *self._sum(rolls))

    def _throw(self, cup: Cup, first: bool) -> list[int]:
        face = cup.throw(6)
        fixed = self.fixed_die or (self.first_fixed_die if first else 0)
        return [face, face if self.doubled_die else fixed or cup.throw(6)]

    def _modified(self, roll: int, first: bool) -> int:
        if first and self.first_roll:
            roll = self.first_roll
        if roll <= 2:
            return 2  # No bonus saves a double one.
        if first:
            roll += self.first_bonus + (self.first_low_bonus if roll <= 10 else 0)
        return min(max(roll + self.roll_bonus, 2), 12)

    def _sum(self, rolls: list[int]) -> list[object]:
        values = [
            damage(self.power + turn * self.power_step, roll) if roll > self.nothing_up_to else 0
            for turn, roll in enumerate(rolls)
        ]
        criticals = len(rolls) - 1
        total = sum(values) + self.modifier + self.critical_damage * criticals
        shown = ("**" if roll == 2 else str(v) for roll, v in zip(rolls, values, strict=True))
        working = ",".join(shown) + signed(self.modifier)
        if criticals and self.critical_damage:
            working += f"{self.critical_damage:+}*{criticals}"
        several = criticals or self.modifier
        if self.scale:
            sign, halves = _SCALES[self.scale]
            working = (f"({working})" if several else working) + sign + signed(self.after_scale)
            total = (total * halves + 1) // 2 + self.after_scale
        parts: list[object] = [working] if several or self.scale else []
        return [*parts, f"{criticals}回転", total] if criticals else [*parts, total]

    def _head(self) -> str:
        options = (
            ("c[{}]", self.critical if self.critical < _NEVER else 0),
            ("m[{}]", self.first_roll),
            ("m[{:+}]", self.first_bonus),
            ("m[~{:+}]", self.first_low_bonus),
            ("r[{}]", self.power_step),
            ("ad[{}]", self.critical_damage),
            ("gf", self.doubled_die),
            ("sf[{}]", self.fixed_die),
            ("tf[{}]", self.first_fixed_die),
            ("sz[{}]", self.nothing_up_to),
            ("a[{:+}]", self.roll_bonus),
            ("{:+}", self.modifier),
        )
        return f"KeyNo.{self.power}" + "".join(form.format(n) for form, n in options if n)


def read_power_roll(match: Match) -> PowerRoll:
    power, (scale, options) = number(match[2]), _read_options(match[1] or "", match[3])
    if not 0 <= power <= HIGHEST_POWER:
        raise Refusal("too_big", "dice_power_range", limit=HIGHEST_POWER)
    for name in options.keys() & {"fixed_die", "first_fixed_die"}:
        options[name] = min(max(options[name], 1), 6)
    critical = options.pop("critical", _NEVER if scale in ("H", "OH") else 10)
    # A fixed die over 1 rules out the double one that ends any run of criticals.
    fixed, bonus = options.get("fixed_die", 0), options.get("roll_bonus", 0)
    least = min(max(fixed + bonus + 2, 3), _NEVER) if fixed > 1 else 3
    if critical < least:
        raise Refusal("not_understood", "dice_critical_too_low", least=least)
    return PowerRoll(power, critical, scale, **options)


def _read_options(scale: str, text: str) -> tuple[str, dict[str, int]]:
    options = {"modifier": 0}
    for found in _OPTION.finditer(text):
        name = str(found.lastgroup)
        _, *values = filter(None, found.groups())
        if name == "modifier":
            options[name] += number(values[0])
            continue
        clash = any(name in group and not group.isdisjoint(options) for group in _RIVALS)
        if name == "after_scale":
            letters = re.split("[-+]", found[0])[0]
            clash, scale = scale not in ("", letters), letters
        if clash or name in options:
            raise Refusal("not_understood", "dice_option_twice", option=found[0][:40])
        options[name] = number(values[0]) if values else int(name == "doubled_die")
    return scale, options
