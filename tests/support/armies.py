"""Even battles for NPCs to fight, and a player who picks legal actions at random."""

import random
import re
from collections import Counter
from functools import cache

from msgspec.structs import replace

from bot.formats import shipped
from bot.formats.traits import playbook
from engine.actions import End, Face, Move
from engine.ai.playbook import Rule, Trait
from engine.ai.playing import play_turn, sides
from engine.applying import apply
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.map import Board, Layout
from engine.dice.rolling import Dice
from engine.events import Breathless
from engine.guidance import legal, openings_here, reach_for
from engine.play import Play
from engine.setup import add_unit
from engine.space import nearest_room
from engine.turns import order
from engine.unit import Unit, Weapon

MAPS = {
    "plain": "............ " * 12,
    "ruins": """
        ............
        ............
        ..##....o...
        ..#.....##..
        .....T......
        .o..TT...#..
        ..#...TT..o.
        ......T.....
        ..##.....#..
        ...o....##..
        ............
        ............""",
    "river": """
        ............
        ............
        ..T......T..
        ....o.......
        .1........1.
        ~~...~~...~~
        ~~...~~...~~
        .1........1.
        .......o....
        ..T......T..
        ............
        ............""",
    "keep": """
        ............
        ............
        ............
        .####+###...
        .#......#...
        .+...o..###+
        +###..o...+.
        ...#......#.
        ...###+####.
        ............
        ............
        ............""",
    "terraces": """
        ............
        ............
        ........^^^.
        .^^^^...^AA.
        .^AA^....AA.
        ..AA........
        ........AA..
        .AA....^AA^.
        .AA^...^^^^.
        .^^^........
        ............
        ............""",
}
HEIGHTS = {"^": 2.0, "A": 4.0}
"""Floor that is raised by one ledge, and by two."""


def _weapon(kind, damage):
    return {"weapons": (Weapon(name=kind, kind=kind, damage=damage),)}


SQUADS = {
    "tactics": [
        {**_weapon("one_handed", "2D6+3"), "armour": 2},
        {**_weapon("one_handed", "2D6+3"), "armour": 2},
        {**_weapon("bow", "2D6+1"), "hp": 22, "armour": 1},
    ],
    "d20": [
        {**_weapon("one_handed", "1D8+3"), "hp": 28, "hit": 5, "defence": 15},
        {**_weapon("one_handed", "1D8+3"), "hp": 28, "hit": 5, "defence": 15},
        {**_weapon("bow", "1D8+2"), "hp": 20, "hit": 5},
    ],
    "5e": [
        {**_weapon("one_handed", "1D8+3"), "hp": 44, "hit": 6, "defence": 16, "attacks": 2},
        {**_weapon("one_handed", "1D8+3"), "hp": 44, "hit": 6, "defence": 16, "attacks": 2},
        {**_weapon("bow", "1D8+3"), "hp": 34, "hit": 6, "defence": 14, "attacks": 2},
    ],
    "wargame": [
        {"defence": 45},
        {"defence": 45},
        {"attack": 45, "defence": 30, "max_range": 2},
    ],
}
"""Two who fight hand to hand, and an archer."""


def enlist(battle, near, **sheet):
    fields = {**battle.rules.unit, **sheet}
    unit = Unit(id=0, name=f"unit {battle.next_id}", at=near, max_hp=fields["hp"], **fields)
    return add_unit(battle, unit.changed(at=nearest_room(battle, unit, near)))


def _board(picture, grid):
    heights = tuple(HEIGHTS.get(symbol, 0.0) for symbol in "".join(picture.split()))
    rows = tuple(re.sub("[A^]", ".", picture).split())
    return Board(Layout(rows=rows, grid=grid, elevation=heights if any(heights) else ()))


def even_battle(ruleset, rows, blue, red, seed, each=3):
    """The same squads, drawn up alike at random along the south and the north edge."""
    rules, chance = shipped.ruleset(ruleset), random.Random(seed)
    battle = Battle(board=_board(rows, rules.grid), rules=rules)
    width, height = battle.board.width, battle.board.height
    places = [Cell(chance.randrange(1, width - 1), chance.randrange(2)) for _ in range(each)]
    for team, trait, facing in (("blue", blue, Direction.N), ("red", red, Direction.S)):
        for number, (x, y) in enumerate(places):
            at = Cell(width - 1 - x, height - 1 - y) if team == "blue" else Cell(x, y)
            sheet = SQUADS[ruleset][number % 3]
            battle = enlist(battle, at, team=team, trait=trait, facing=facing, **sheet)
    return battle


def random_turn(play, unit, chance):
    """Picks a kind of action that is legal, then one of that kind, until it picks the end."""
    while not play[unit].down:
        kinds = [kind for kind in _kinds(play.battle, play[unit]) if kind]
        action = chance.choice(chance.choice([*kinds, [End()]]))
        if action == End():
            break
        if planned := legal(play.battle, play[unit], [action]):
            apply(play, planned)
    apply(play, legal(play.battle, play[unit], [End()]))


def _kinds(battle, unit):
    for gait in ("walk", "run", "step"):
        reach = reach_for(battle, unit, gait)
        yield [Move(gait, cell) for cell in sorted(reach.stops)] if reach else []
    yield [opening.actions[0] for opening in openings_here(battle, unit)]
    turns = battle.options.facing and unit.ap_left
    yield [Face(way) for way in battle.board.grid.directions if turns and way != unit.facing]


@cache
def rivals():
    """With `focus`: the enemy that can be downed soonest, from behind where possible."""
    rules = (
        Rule(name="finish", do="attack", prefer="soonest"),
        Rule(name="gather", do="advance", whom="wounded", by=("move",)),
    )
    focus = Trait(rules=rules, then="charge")
    return replace(playbook(), traits={**playbook().traits, "focus": focus})


def winner(battle, seed, rounds=100, mishaps=None, player=play_turn):
    """The team left standing, `both` if none is, and None after a stall.

    Units with the trait `random` play at random. `mishaps` counts what NPCs do to themselves.
    """
    play, chance = Play(battle, Dice(seed)), random.Random(seed)
    order.start(play)
    while len(sides(play.battle)) > 1 and play.battle.round <= rounds:
        unit, mark = play.battle.current, len(play.events)
        if unit.trait == "random":
            random_turn(play, unit.id, chance)
            continue
        player(play, unit.id, rivals())
        if mishaps is not None:
            # Troops that attack may fall to the blow in return, which is no move of their own.
            mishaps["died"] += play[unit.id].down and not battle.rules.counts_troops
            gasps = (e for e in play.events[mark:] if isinstance(e, Breathless))
            mishaps["breathless"] += any(play[e.unit].trait != "random" for e in gasps)
    left = sides(play.battle)
    return None if len(left) > 1 else left[0][0] if left else "both"


def record(ruleset, trait, rival, pairs, maps=MAPS, prefix="", player=play_turn):
    """How `pairs` seeds on each map end, each played from both sides."""
    tally = Counter(won=0, lost=0, drawn=0, stalled=0, died=0, breathless=0)
    for name in maps:
        for seed in (f"{prefix}{name} {number}" for number in range(pairs)):
            for team, traits in (("blue", (trait, rival)), ("red", (rival, trait))):
                battle = even_battle(ruleset, MAPS[name], *traits, seed)
                won = winner(battle, seed, mishaps=tally, player=player)
                tally[{None: "stalled", "both": "drawn", team: "won"}.get(won, "lost")] += 1
    return tally
