"""A battle being changed: the working state, and the events so far."""

from collections import deque
from typing import Any

from msgspec.structs import replace

from engine import fog
from engine.battle import Battle
from engine.dice.rolling import Dice
from engine.events import Event, Revealed
from engine.space import bearer_of, party_of
from engine.unit import Unit, UnitId

_NO_DICE = Dice(seed=0)


class Play:
    """The battle that it began with is never touched, so a refusal midway loses nothing."""

    def __init__(self, battle: Battle, dice: Dice = _NO_DICE) -> None:
        self.battle = battle
        self.dice = dice
        self.events: list[Event] = []
        self.unsettled: deque[Event] = deque()
        """Those whose consequences the game system has yet to draw."""

    def __getitem__(self, unit: UnitId) -> Unit:
        return self.battle.by_id[unit]

    def change(self, **fields: Any) -> None:
        self.battle = self.battle.changed(**fields)

    def update(self, unit: UnitId, **fields: Any) -> None:
        self.battle = self.battle.with_units(self[unit].changed(**fields))

    def update_turn(self, unit: UnitId, **fields: Any) -> None:
        if turn := self.battle.turn_of(unit):
            self.battle = self.battle.with_turn(replace(turn, **fields))

    def emit(self, event: Event) -> None:
        unit = getattr(event, "unit", None)
        hidden = unit is not None and self[unit].hidden
        self.events.append(replace(event, secret=True) if hidden else event)
        self.unsettled.append(event)

    def reveal(self, unit: UnitId, *, interrupts: bool = False, wakes: bool = True) -> None:
        """Reveals a unit with whatever it rides or carries.

        A turn that it had open in secret goes on now if it `interrupts`, else after the others.
        """
        for member in party_of(self.battle, bearer_of(self.battle, self[unit])):
            if member.hidden:
                met = self.battle.options.fog != "off"
                self.update(
                    member.id, hidden=False, fogged=False, met=met, awake=member.awake or wakes
                )
                self.emit(Revealed(member.id, member.at))
                self._requeue(member.id, first=interrupts and member.id == unit)

    def give_away(self, unit: UnitId, *, interrupts: bool = True) -> None:
        """It stops hiding. Under fog, it appears only if it is in sight."""
        battle = self.battle
        party = party_of(battle, bearer_of(battle, self[unit]))
        if not all(fog.out_of_sight(battle, member) for member in party):
            self.reveal(unit, interrupts=interrupts)
        else:
            self.battle = battle.with_units(*(m.changed(fogged=m.hidden) for m in party))

    def clash(self, actor: UnitId, *others: UnitId) -> None:
        """Gives all of them away. Not even fog covers one who has to do with a visible unit."""
        units = (actor, *others)
        seen = any(not fog.out_of_sight(self.battle, self[unit]) for unit in units)
        hiding = {bearer_of(self.battle, unit).id for unit in self.battle.units if unit.hidden}
        for unit in [each for each in units if bearer_of(self.battle, self[each]).id in hiding]:
            (self.reveal if seen else self.give_away)(unit, interrupts=unit == actor)

    def _requeue(self, unit: UnitId, *, first: bool) -> None:
        turns = sorted(self.battle.turns, key=lambda turn: (turn.unit == unit) != first)
        self.change(turns=tuple(turns))
