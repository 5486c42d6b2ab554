"""The message being read, with who says it and on what board."""

from typing import NamedTuple

from bot.language.clause import Referent
from bot.language.prose.ledger import Ledger
from bot.language.prose.parts import Part
from bot.language.prose.tokens import Token
from bot.language.text import Folded
from engine.turns.deeds import did
from engine.unit import Unit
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
        return next((rule.use for rule in rules if rule), "")

    def is_friend(self, referent: Referent) -> bool:
        units = (self.view.by_id[id_] for id_ in referent.ids)
        return any(self.view.relation(self.actor, unit) == "ally" for unit in units)

    def has_fought(self) -> bool:
        turn = self.view.turn_of(self.actor.id)
        return turn is not None and did(self.view, turn, "combat")
