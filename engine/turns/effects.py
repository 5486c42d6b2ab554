"""Timed effects. One runs down at the end of each turn that its bearer begins with it."""

from msgspec.structs import replace

from engine.combat.effects import lift
from engine.play import Play
from engine.unit import UnitId


def tick(play: Play, target: UnitId, fresh: tuple[str, ...] = ()) -> None:
    """Of effects that share a name, the `fresh` ones are the last. One of 0 turns ends now."""
    effects = list(play[target].effects)
    if not effects:
        return
    spared, ended = list(fresh), []
    for place, effect in reversed(list(enumerate(effects))):
        if effect.name in spared and effect.turns != 0:
            spared.remove(effect.name)
        elif effect.turns is not None:
            effects[place] = replace(effect, turns=max(0, effect.turns - 1))
            ended += [effects[place]] if effect.turns <= 1 else []
    play.update(target, effects=tuple(effects))
    lift(play, target, ended[::-1])
