"""A way of moving: all that a step's cost depends on, apart from the map and other units."""

from typing import NamedTuple

from engine.battle import Battle
from engine.board.terrain import Passage, Terrain
from engine.movement.speed import own_speed, swimming
from engine.space import footing
from engine.unit import Unit

STEP = 2
"""Costs are in half steps, so that a road's is a whole number."""


class Style(NamedTuple):
    """Movers of one style share their costs on a map."""

    width: int
    squeeze: bool
    passages: frozenset[Passage]
    airborne: bool
    effort: int
    """What a step on plain floor costs."""
    diagonal: str
    corners: str
    dearer: bool
    wading: bool
    """It sets out from dry land, so each cell of water takes two of its move."""
    wind: int
    gusts: bool
    """Flying over a void costs one more."""
    ledge_cost: int
    falls: bool
    void_falls: bool
    leap: int
    """How many void cells it can clear at once."""
    leap_cost: int

    @property
    def scales(self) -> bool:
        """Walls and heights are nothing to it."""
        return "wall" in self.passages


def style_of(battle: Battle, body: Unit, *, carrying: bool, zircon: bool) -> Style:
    options, conditions = battle.options, body.conditions
    slow = body.mode in ("climb", "swim", "crawl") or "climbing" in conditions
    slow = slow and not own_speed(battle, body)
    if conditions:
        slow |= any(rule.crawls for s in conditions if (rule := battle.rules.statuses.get(s)))
    wades = battle.rules.wading and not body.swim and body.mode != "swim"
    jumping = body.mode == "jump" and not battle.rules.flies_by_altitude
    leap = (options.jump_distance or battle.board.width + battle.board.height) if jumping else 0
    return Style(
        width=body.width,
        squeeze=options.squeeze,
        passages=footing(body),
        airborne=body.flying,
        effort=STEP * (1 + (slow and not body.flying)),
        diagonal=options.diagonal if battle.board.grid.diagonals else "equal",
        corners="both_open" if carrying and not body.flying else options.corners,
        dearer=options.terrain_cost == "dearer",
        wading=wades or (battle.rules.water is not None and not swimming(battle, body)),
        wind=0 if zircon else options.wind,
        gusts=options.wind > 0,
        ledge_cost=options.ledge_cost,
        falls=options.fall_damage > 0,
        void_falls=options.void_damage > 0,
        leap=leap or int(options.void_jump > 0),
        leap_cost=STEP * (1 if jumping else max(1, options.void_jump - zircon)),
    )


def ground_cost(style: Style, terrain: Terrain) -> int:
    """What a kind of ground adds to a step."""
    if style.airborne:
        gust = style.gusts and terrain.passage == "void"
        return STEP * (terrain.fly_cost + style.wind + gust)
    if terrain.road:
        return -STEP // 2
    return STEP * max(terrain.cost, terrain.water and style.wading)
