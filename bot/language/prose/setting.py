"""The message being read, with who says it and on what board."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.language.clause import Referent
from bot.language.names import unknown_unit
from bot.language.prose.ledger import Ledger
from bot.language.prose.parts import BLOWS, Part
from bot.language.prose.tokens import Token
from bot.language.text import Folded
from engine.refusal import Refusal
from engine.turns.deeds import did
from engine.unit import Unit, Weapon
from engine.views import View


class Setting(NamedTuple):
    folded: Folded
    view: View
    actor: Unit
    commanded: bool
    ledger: Ledger

    def words(self, token: Token) -> str:
        return self.folded.original(token.start, token.end)

    def use_of(self, part: Part) -> str:
        """What the weapon that a part names is for."""
        rules = (self.view.rules.weapons.get(noun.value[0]) for noun in part.of("weapon"))
        carried = any(noun.value[1] for noun in part.of("weapon"))
        return next((rule.use for rule in rules if rule), "attack" if carried else "")

    def weapons_of(self, part: Part) -> list[Weapon]:
        names = {name for noun in part.of("weapon")[:1] for name in noun.value[1]}
        return [weapon for weapon in self.actor.weapons if weapon.name in names]

    def sweeps(self, part: Part) -> bool:
        """Whether the weapon that a part names is aimed at the ground."""
        weapons = self.weapons_of(part)
        return bool(weapons) and all(weapon.area or weapon.teleport for weapon in weapons)

    def teleports(self, part: Part) -> bool:
        return any(weapon.teleport for weapon in self.weapons_of(part))

    def deals_no_blow(self, part: Part) -> bool:
        """Whether the ability that a part uses heals, or only has an effect."""
        used = self._used_in(part)
        return bool(used) and (self.use_of(part) == "heal" or all(w.harmless for w in used))

    def follows_a_blow(self, part: Part) -> bool:
        """Whether the ability that a part uses leaves room for an attack in the same turn."""
        used = self._used_in(part)
        return bool(used) and all(weapon.action != "action" for weapon in used)

    def _used_in(self, part: Part) -> list[Weapon]:
        """Not one that something else is done with."""
        return [] if any(n.mark == "by" for n in part.of("weapon")) else self.weapons_of(part)

    def is_friend(self, referent: Referent) -> bool:
        units = (self.view.by_id[id_] for id_ in referent.ids)
        return any(self.view.relation(self.actor, unit) == "ally" for unit in units)

    def targets_of(self, verb: str) -> Sequence[Unit]:
        """Whom a verb could be aimed at, to suggest for a name that nobody has."""
        if verb == "heal":
            return [*self.view.allies(self.actor), self.actor]
        return self.view.enemies(self.actor) if verb in BLOWS else self.view.units

    def unknown(self, name: str, verb: str) -> Refusal:
        return unknown_unit(name, self.view, self.targets_of(verb))

    def has_fought(self) -> bool:
        turn = self.view.turn_of(self.actor.id)
        return turn is not None and did(self.view, turn, "combat")
