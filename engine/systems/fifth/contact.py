"""Who draws an opportunity attack, and where the frightened will not go."""

from engine.movement.contact import Hindrance, Zones
from engine.space import gap
from engine.systems.fifth.actions import marked
from engine.systems.fifth.conditions import blindness, causes, incapacitated
from engine.unit import Unit


class Contact(Zones):
    def survey(self, *, zones: bool = True) -> Hindrance:
        hindrance = super().survey(zones=zones)
        for feared in causes(self.battle, self.unit, "frightened") if zones else ():
            if (apart := gap(self.battle, self.body, feared)) and not feared.down:
                hindrance.blocked |= self.areas.around(feared, apart - 1)
        return hindrance

    def _draws_blows(self) -> bool:
        has_enemies = self.unit.team is not None or self.options.zoc_sides == "npc"
        flits = "flyby" in self.body.features and self.body.flying
        return has_enemies and not flits and not marked(self.battle, self.unit, "disengage")

    def _strikes(self, foe: Unit) -> bool:
        battle, mover = self.battle, self.unit
        held_back = (*causes(battle, foe, "charmed"), *causes(battle, foe, "grappled"))
        return (
            super()._strikes(foe)
            and not incapacitated(foe)
            and blindness(battle, foe, mover) is None
            and all(other.id != mover.id for other in held_back)
        )
