"""What an ability costs, and the ground that it covers."""

from typing import NamedTuple, cast

from msgspec.structs import replace

from engine import counters, limits
from engine.board.shapes import LARGEST, Shape
from engine.events import Damaged
from engine.lengths import in_cells, parse_length
from engine.params import expand, sum_for
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import Options
from engine.unit import Unit, UnitId, Weapon


class Template(NamedTuple):
    shape: Shape
    size: int
    """Cells."""

    @property
    def pointed(self) -> bool:
        """It starts beside its caster, and is not placed on a cell."""
        return self.shape in ("line", "cone")


def cells_in(length: str, options: Options) -> int:
    """A bare figure is cells. A length short of one cell still reaches the next."""
    if length.isdecimal():
        return int(length)
    parsed = parse_length(length)
    return max(in_cells(length, options), int(bool(parsed and parsed.amount)))


def template_of(area: str, options: Options) -> Template:
    shape, size = area.split()
    return Template(cast(Shape, shape), cells_in(size, options))


def ranges_of(weapon: Weapon, options: Options) -> tuple[int, ...]:
    """Its normal range in cells and, if it has one, its long range."""
    if not weapon.range:
        return ()
    lengths = weapon.range.split("/")
    return tuple(min(limits.MAP_SIDE, cells_in(length, options)) for length in lengths)


def shortfall(unit: Unit, weapon: Weapon) -> Refusal | None:
    """Why the unit cannot pay for it, or lacks a figure that its dice name."""
    hp, cost = _price(weapon)
    if hp and unit.hp <= hp:
        return Refusal("cannot", "cost_of_last_hp", unit=unit, name=weapon.name, price=hp)
    try:
        counters.check_cost(unit, cost)
        sum_for(unit, weapon.damage)
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return None


def check_sheet(unit: Unit, weapon: Weapon, options: Options) -> None:
    """Refuses an ability that the unit could never use, as its sheet stands."""
    for name in _price(weapon)[1]:
        counters.name_on(unit, name)
    sum_for(unit, weapon.damage)
    if weapon.area and template_of(weapon.area, options).size > LARGEST:
        raise Refusal("too_big", "area_size", limit=LARGEST)


def pay(play: Play, unit: UnitId, weapon: Weapon) -> None:
    hp, cost = _price(weapon)
    counters.pay(play, unit, cost)
    if hp:
        play.update(unit, hp=play[unit].hp - hp)
        play.emit(Damaged(unit, hp, play[unit].hp, dice=str(hp)))


def _price(weapon: Weapon) -> tuple[int, dict[str, int]]:
    """In HP, and in counters."""
    if not weapon.cost:
        return 0, {}
    cost = dict(weapon.cost)
    return cost.pop(counters.spelling("hp", cost) or "", 0), cost


def wielded(unit: Unit, weapon: Weapon) -> Weapon:
    """With the unit's figures put into its dice."""
    if "{" not in weapon.damage:
        return weapon
    return replace(weapon, damage=expand(weapon.damage, unit).replace(" ", ""))
