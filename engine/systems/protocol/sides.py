"""Side initiative: each team rolls once, and its units share the roll."""

from collections import Counter

from engine.battle import Battle
from engine.events import InitiativeRolled
from engine.play import Play
from engine.unit import Unit


def leaders(battle: Battle) -> list[Unit]:
    """Who holds each team's roll, in the order in which the teams were added.

    Where a team has a visible unit it is one of those, so that no hidden one shapes the order.
    """
    teams: dict[str | None, list[Unit]] = {}
    for unit in sorted(battle.units, key=lambda unit: unit.hidden):
        teams.setdefault(unit.team, []).append(unit)
    return [min(units, key=lambda u: (u.hidden, u.initiative is None)) for units in teams.values()]


def overruled(battle: Battle) -> list[tuple[Unit, Unit]]:
    """Each unit whose own initiative will yield to its team's, with the holder of that."""
    if battle.options.initiative != "sides":
        return []
    held = {leader.team: leader for leader in leaders(battle)}
    return [
        (unit, held[unit.team])
        for unit in battle.units
        if unit.initiative not in (None, held[unit.team].initiative)
    ]


def roll_for_sides(play: Play, die: int) -> None:
    """Teams that tie roll again. A hidden team does not, and goes after one that it ties with."""
    for unit in leaders(play.battle):
        if unit.initiative is None:
            roll = play.dice.roll(die, secret=unit.hidden)
            play.update(unit.id, initiative=roll, tiebreak=())
            play.emit(InitiativeRolled(unit.id, roll))
    while tied := _tied([unit for unit in leaders(play.battle) if not unit.hidden]):
        for unit in tied:
            play.update(unit.id, tiebreak=(*unit.tiebreak, play.dice.roll(die)))
    for unit in leaders(play.battle):
        share_roll(play, unit)


def share_roll(play: Play, leader: Unit) -> None:
    rolls = {"initiative": leader.initiative, "tiebreak": leader.tiebreak}
    team = (unit for unit in play.battle.units if unit.team == leader.team)
    play.battle = play.battle.with_units(*(unit.changed(**rolls) for unit in team))


def _tied(units: list[Unit]) -> list[Unit]:
    count = Counter((unit.initiative, unit.tiebreak) for unit in units)
    return [unit for unit in units if count[unit.initiative, unit.tiebreak] > 1]
