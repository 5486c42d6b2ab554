"""Traits as data: each is an ordered list of rules, and the first that applies is taken."""

from typing import Literal

from engine.ai.distances import Measure
from engine.rules import Table
from engine.terms import Reach, Share

Condition = Literal[
    "asleep",
    "worn",
    "restless",
    "unarmed",
    "peaceful",
    "counterattacks",
    "has_home",
    "has_objective",
    "holding_out",
    "on_post",
]
Conduct = Literal[
    "hold",
    "attack",
    "advance",
    "keep_distance",
    "escape",
    "heal",
    "skill",
    "ride",
    "alight",
    "ferry",
    "change_altitude",
    "search",
    "win",
    "keep",
    "seek",
    "break_free",
]
Whom = Literal[
    "enemies",
    "air_foes",
    "wounded",
    "prey",
    "encirclable",
    "blockers",
    "allies",
    "leaders",
    "runners",
]
Whither = Literal["objective", "home", "errand", "goal"]


class Rule(Table, frozen=True, kw_only=True):
    name: str
    """The locale key `npc.rule.<name>` words it."""
    do: Conduct
    when: tuple[Condition, ...] = ()
    unless: tuple[Condition, ...] = ()
    whom: Whom = "enemies"
    base: Whither | None = None
    """Where to go, in place of `whom`: a base that is not its side's, one that is, a cell of a
    goal that falls to it, or any such cell. Blockers are those in the way there."""
    by: tuple[Measure, ...] = ("move", "terrain", "board")
    """An advance uses the first of these that can be measured."""
    only: Literal["unanswered", "finishing", "standing_still"] | None = None
    prefer: Literal["nearest", "gain", "soonest"] = "nearest"
    daring: bool = False
    """It is worth disengaging for, where a free attack could down it."""
    kinds: tuple[Literal["strengthen", "weaken", "dispel"], ...] = ("weaken", "strengthen")


class Trait(Table, frozen=True, kw_only=True):
    rules: tuple[Rule, ...]
    then: str | None = None
    """Other rules that follow these."""


class Playbook(Table, frozen=True, kw_only=True):
    usual: str
    """The trait of a unit that has none."""
    sight: Reach
    retreat_at: Share
    heal_at: Share
    patience: int
    """Idle turns after which a unit is restless."""
    first: tuple[Rule, ...]
    """Rules that come before those of every trait."""
    traits: dict[str, Trait]

    def trait(self, name: str | None) -> str:
        return name if name is not None and name in self.traits else self.usual

    def rules(self, name: str | None) -> list[Rule]:
        return [*self.first, *self.own_rules(name)]

    def own_rules(self, name: str | None) -> list[Rule]:
        rules, name = list[Rule](), self.trait(name)
        while name is not None:
            rules += self.traits[name].rules
            name = self.traits[name].then
        return rules
