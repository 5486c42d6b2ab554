"""Between battles: what a unit takes with it, and what a rest gives back."""

from engine import counters
from engine.combat.effects import lift
from engine.combat.harm import heal
from engine.play import Play
from engine.unit import Effect, Stance, Unit, UnitId

_STANCES = ("fallen", "prone", "running", "climbing", "off_balance", "crouching", "grappled")


def out_of_battle(unit: Unit) -> Unit:
    """With its wounds, counters, gear and untimed effects, and nothing of where or how it stood."""
    unit = unit.bearing(tuple(filter(_outlasts_the_fight, unit.effects)))
    return unit.changed(
        hp=min(unit.hp, max(1, unit.stat("max_hp"))),
        statuses=tuple(status for status in unit.statuses if status not in _STANCES),
        mode="fly" if unit.mode == "fly" else "walk",
        initiative=None,
        tiebreak=(),
        altitude=0,
        depth=0,
        breath_held=0,
        waited=False,
        riding=None,
        owner=None,
        awake=False,
        idle_turns=0,
        fogged=False,
        met=False,
        concentrating=None,
        stance=Stance(),
    )


def _outlasts_the_fight(effect: Effect) -> bool:
    held = effect.concentration or effect.save_ends or effect.escape is not None
    return effect.turns is None and not held


def rest(play: Play, target: UnitId) -> None:
    """Timed effects end first, since they may hold the maximum up or down."""
    lift(play, target, [effect for effect in play[target].effects if effect.turns is not None])
    if (wounds := play[target].stat("max_hp") - play[target].hp) > 0:
        heal(play, target, wounds)
    for name, counter in play[target].counters.items():
        if counter.most is not None and counter.now != counter.most:
            counters.put(play, target, name, counter.most)
