"""An ability that follows a hit, named before there is one: "I smite the orc"."""

from msgspec.structs import replace

from bot.language.reading import GUESS, Ambiguity, Declaration, Reading
from engine.actions import Attack
from engine.guidance import legal
from engine.unit import Unit
from engine.views import View


def or_with_its_blow(reading: Reading, view: View, actor: Unit) -> Reading:
    """It is offered after a plain attack, so that a miss spends nothing."""
    riders = {weapon.name for weapon in actor.weapons if weapon.after_hit}
    if not riders or not isinstance(reading, Declaration):
        return reading
    said = reading.actions
    blows = [(place, a) for place, a in enumerate(said) if isinstance(a, Attack)]
    if len(blows) != 1 or blows[0][1].weapon not in riders:
        return reading
    place, rider = blows[0]
    both = (*said[:place], *_as_two(rider), *said[place + 1 :])
    wanted = not legal(view, actor, said) and legal(view, actor, both)
    return Ambiguity(GUESS, (both,)) if wanted else reading


def _as_two(said: Attack) -> tuple[Attack, Attack]:
    """The slot is the ability's, and every modifier is the attack's."""
    blow = replace(said, verb="attack", weapon=None, slot=0)
    return blow, Attack(said.verb, said.targets, said.weapon, slot=said.slot)
