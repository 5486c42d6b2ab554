"""Seeded random boards, units and movement options. The first unit is the mover."""

import re
from typing import get_args

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import GridKind
from engine.board.map import Board, Layout
from engine.board.terrain import Edge, EdgeKind
from engine.rules import Options, Passing, Ruleset
from engine.space import cells_of, fits, footing
from engine.terms import Mode
from engine.unit import Unit, Weapon

GROUNDS = ["#", "#X", "#+/", "129", "=", "=3#", "_", "__#1", "#X+/13=_"]


def random_options(dice):
    pick, passing = dice.choice, get_args(Passing)
    return Options(
        diagonal=pick(["none", "equal", "one_two", "two_one", "double"]),
        corners=pick(["free", "one_open", "both_open"]),
        terrain_cost=pick(["entered", "dearer"]),
        pass_ally=pick(passing),
        pass_enemy=pick(passing),
        pass_neutral=pick(passing),
        pass_cost=pick([0, 1, 3]),
        downed_cost=pick([0, 1, 2]),
        overlap=dice.random() < 0.3,
        squeeze=dice.random() < 0.5,
        jump_distance=pick([0, 1, 2]),
        ledge_cost=pick([1, 2]),
        fall_damage=pick([0, 1]),
        void_jump=pick([0, 3]),
        void_damage=pick([0, 200]),
        zoc=pick(["none", "stop", "stop", "block", "cost", "cost"]),
        zoc_cost=pick([1, 2]),
        zoc_range=pick([0, 1, 1, 1, 2]),
        zoc_sides=pick(["team", "team", "npc"]),
        engagement=dice.random() < 0.4,
        break_out=pick(["weighed", "weighed", "cost", "block", "free"]),
        break_out_cost=pick([1, 2]),
        weigh_by_size=dice.random() < 0.7,
        opportunity_attacks=dice.random() < 0.5,
    )


def random_board(dice):
    """Some are wider than the patches in which the engine surveys a map."""
    width, height = dice.choice([(2, 9), (8, 8), (11, 9), (22, 7), (7, 22)])
    ground, share = dice.choice(GROUNDS), dice.choice([0.03, 0.1, 0.3])
    rows = tuple(
        "".join(dice.choice(ground) if dice.random() < share else "." for _ in range(width))
        for _ in range(height)
    )
    board = Board(Layout(rows=rows, grid=dice.choice(["square", *get_args(GridKind)])))
    if dice.random() < 0.3:
        heights = dice.choices([0, 1, 1.5, 2, 3.5, 6], [12, 2, 2, 2, 1, 1], k=width * height)
        board = board.changed(elevation=tuple(heights))
    if dice.random() < 0.3:
        grid = board.grid
        ways = [way for way in grid.directions if way not in grid.diagonals]
        sides = [
            (a, b) for a in board for way in ways if a < (b := grid.step(a, way)) and b in board
        ]
        chosen = dice.sample(sides, len(sides) // dice.choice([6, 25]))
        kinds = get_args(EdgeKind)
        board = board.changed(edges=tuple(Edge(a, b, dice.choice(kinds)) for a, b in chosen))
    return board


def random_unit(dice, board, number):
    return Unit(
        id=number,
        name=f"unit {number}",
        at=Cell(dice.randrange(board.width), dice.randrange(board.height)),
        team=dice.choice(["blue", "blue", "red", "red", "red", "green", None]),
        player=dice.choice([None, "alice"]),
        hp=int(number == 1 or dice.random() < 0.9),
        footprint=dice.choice([1, 1, 1, 1, 1, 2, 2, 3, 4]),
        mode=dice.choice(get_args(Mode)) if dice.random() < 0.4 else "walk",
        altitude=dice.choice([1, 2]) if dice.random() < 0.08 else 0,
        held_by=dice.choice([None, None, 1, 2]),
        weapons=(Weapon(name="spear", bands=(dice.choice([1, 1, 2]),)),),
    )


def random_table(dice):
    """Units may overlap, as the GM can leave them."""
    contact = dice.choice(["zones", "zones", "holding"])
    resolver = "percentile" if contact == "holding" else "manual"
    options = random_options(dice)
    rules = Ruleset(name="x", economy="pool", contact=contact, resolver=resolver, options=options)
    alliances = dice.choice([(), (("blue", "green"),), (("red", "green"),)])
    battle = Battle(board=random_board(dice), rules=rules, alliances=alliances)
    for _ in range(dice.randint(3, 14)):
        unit = random_unit(dice, battle.board, len(battle.units) + 1)
        if fits(battle.board, cells_of(battle, unit), footing(unit)):
            battle = battle.changed(units=(*battle.units, unit))
    return battle if battle.units else random_table(dice)


def even_table(dice):
    """Alternating diagonals where every step costs alike, for which the search has a short cut."""
    battle = random_table(dice)
    while battle.board.grid.kind != "square":
        battle = random_table(dice)
    rows = tuple(re.sub("[^#X+]", ".", row) for row in battle.board.layout.rows)
    return battle.changed(board=battle.board.changed(rows=rows, elevation=())).with_options(
        diagonal=dice.choice(["one_two", "two_one"]),
        zoc=dice.choice(["none", "stop", "block"]),
        engagement=False,
        opportunity_attacks=False,
    )
