"""Putting a running battle by, and taking it up again where it stood."""

from engine.battle import Battle, Progress
from engine.play import Play
from engine.systems.protocol.economy import rolls_of
from engine.turns import initiative
from engine.views import without_units


def suspended(battle: Battle) -> Battle:
    """As a battle that has not started, so that seats can be taken and changes made first."""
    if not battle.started:
        return battle
    progress = Progress(
        round=battle.round,
        order=battle.order,
        turns=battle.turns,
        queue=battle.queue,
        delayed=battle.delayed,
        reacted=battle.reacted,
        defence=battle.defence,
        initiatives={unit.id: rolls_of(unit) for unit in battle.units},
    )
    blank = dict.fromkeys(("order", "turns", "queue", "delayed", "reacted"), ())
    return battle.changed(round=0, defence=None, suspended=progress, **blank)


def take_up(play: Play, progress: Progress) -> None:
    """Whoever came, went or changed initiative meanwhile is dealt with as in a running battle."""
    known = progress.initiatives
    names = set(Progress.__struct_fields__) - {"initiatives"}
    play.change(suspended=None, **{name: getattr(progress, name) for name in names})
    play.battle = without_units(play.battle, known.keys() - play.battle.by_id.keys())
    if waiting := play.battle.defence:
        ids = (waiting.strike.attacker, waiting.strike.target)
        if any(play[unit].down for unit in ids):
            play.change(defence=None)
    units = play.battle.units
    for unit in units:
        if unit.id not in known:
            initiative.enter(play, unit.id)
    if any(rolls_of(unit) != known[unit.id] for unit in units if unit.id in known):
        initiative.reorder(play)
