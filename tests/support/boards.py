'''Battles drawn as a few rows of text, so that a rule's test reads like the rule.

    fight = Fight("""
        ..g..
        ..A..
        """, A=dict(hit=70), rules={"rating_cap": 90})
    fight.do(fight.attack("g"), rolls=[70, 31, 4])
    assert fight["g"].hp == 26

Every letter is a unit, except for the terrain T, X, O, o, f and whatever a `legend` adds. Glass
is written `"`. Capitals are team blue facing north, small letters team red facing south. Units
are added, and take their turns, in alphabetical order, capitals first. Each has the ruleset's
default stats and a 1D6 sword, which a keyword named after it overrides. A keyword with `at=`
adds a unit that is not drawn (on terrain, or on another unit); `riding` and `owner` take names.
'''

import pytest

from bot.formats import shipped
from engine import applying
from engine.actions import Attack, End, Move
from engine.battle import Battle
from engine.board.cell import Cell, Direction, parse_cell
from engine.board.map import Board, Layout
from engine.board.terrain import STANDARD
from engine.dice.rolling import Dice
from engine.planning import plan
from engine.play import Play
from engine.refusal import Refusal
from engine.setup import add_unit
from engine.turns import order
from engine.unit import Unit, Weapon
from engine.views import actor_view

SWORD = Weapon(name="sword")


def cell(name):
    return parse_cell(name)


def walk(to, *via):
    return Move("walk", cell(to), tuple(map(cell, via)))


def run(to):
    return Move("run", cell(to))


def step(to):
    return Move("step", cell(to))


def armed(kind, damage="1D6", **fields):
    """The `weapons` of a unit that has just one, named after its kind."""
    return (Weapon(name=kind, kind=kind, damage=damage, **fields),)


class Fight:
    """`layout` holds further fields of the map, such as `grid`, `legend`, `edges` or `depth`."""

    def __init__(
        self, picture, /, *, ruleset="tactics", rules=None, layout=None, start=True, **sheets
    ):
        base = shipped.ruleset(ruleset)
        board, places = _read(picture, {"grid": base.grid, **(layout or {})})
        self.battle = Battle(board=board, rules=base).with_options(**(rules or {}))
        self.events = []
        self.dice = Dice(seed=0)
        names = sorted({*places, *sheets})
        for place, name in enumerate(names):
            given = {"at": places.get(name), "initiative": 100 - place, **sheets.get(name, {})}
            for link in {"riding", "owner"}.intersection(given):
                given[link] = names.index(given[link]) + 1
            self.battle = add_unit(self.battle, self.unit(name, **given))
        if start:
            self.play(order.start)

    def unit(self, name, **given):
        """A unit with this fight's defaults, not yet on the board."""
        blue = name[0].isupper()
        usual = {"team": "blue" if blue else "red", "facing": "N" if blue else "S"}
        fields = {**self.battle.rules.unit, **usual, "weapons": (SWORD,), **given}
        fields.setdefault("max_hp", max(1, fields.get("hp", 1)))
        fields["facing"] = Direction(fields["facing"])
        fields["at"] = cell(fields["at"]) if isinstance(fields["at"], str) else fields["at"]
        return Unit(id=0, name=name, **fields)

    def __getitem__(self, name):
        return next(unit for unit in self.battle.units if unit.name == name)

    @property
    def current(self):
        """The name of the unit that the channel is waiting for."""
        units = [self.battle.by_id[turn.unit] for turn in self.battle.turns]
        return min(units, key=lambda unit: unit.hidden).name

    def at(self, name):
        return str(self[name].at)

    def attack(self, *targets, verb="attack", weapon=None):
        return Attack(verb, tuple(self[name].id for name in targets), weapon)

    def shoot(self, *targets, weapon=None):
        return self.attack(*targets, verb="shoot", weapon=weapon)

    def cast(self, *targets, weapon=None):
        return self.attack(*targets, verb="cast", weapon=weapon)

    def plan(self, *actions, by=None, forced=False):
        unit = self[by or self.current]
        return plan(actor_view(self.battle, unit), unit.id, actions, forced=forced)

    def refusal(self, *actions, by=None, forced=False):
        with pytest.raises(Refusal) as refused:
            self.plan(*actions, by=by, forced=forced)
        return refused.value

    def do(self, *actions, by=None, rolls=None, forced=False):
        """Gives the events. If `rolls` are given, exactly those dice must be rolled."""
        planned = self.plan(*actions, by=by, forced=forced)
        return self.play(applying.apply, planned, rolls=rolls)

    def answer(self, *, defends, rolls=None):
        return self.play(applying.answer, defends=defends, rolls=rolls)

    def end(self, turns=1):
        for _ in range(turns):
            self.do(End())

    def turns(self, count):
        """Ends this many turns, and spells out whose they were."""
        names = ""
        for _ in range(count):
            names += self.current
            self.end()
        return names

    def strike(self, *actions):
        """The first attack that a declaration would make, worked out."""
        return self.plan(*actions).strikes[0]

    def until(self, name):
        """Ends turns until this unit's next one."""
        self.end()
        for _ in range(len(self.battle.units)):
            if self.battle.turn_of(self[name].id):
                return
            self.end()
        raise AssertionError(f"{name} gets no turn")

    def play(self, change, *args, rolls=None, **keywords):
        """Calls any engine function that takes a `Play` first."""
        play = Play(self.battle, self.dice.with_faces(rolls or ()))
        change(play, *args, **keywords)
        assert rolls is None or play.dice.rolled == len(rolls), f"{play.dice.rolled} dice rolled"
        self.battle, self.events = play.battle, play.events
        return play.events

    def set(self, name, **fields):
        self.battle = self.battle.with_units(self[name].changed(**fields))

    def happened(self, kind):
        """The events of one class from the last change."""
        return [event for event in self.events if isinstance(event, kind)]


def _read(picture, layout):
    terrain = {*STANDARD, *layout.get("legend", ())} - {"g"}
    rows, places = [], {}
    for y, row in enumerate(picture.split()):
        letters = {s: x for x, s in enumerate(row) if s.isalpha() and s not in terrain}
        places |= {name: Cell(x, y) for name, x in letters.items()}
        rows.append("".join("." if s in letters else "g" if s == '"' else s for s in row))
    return Board(Layout(rows=tuple(rows), **layout)), places
