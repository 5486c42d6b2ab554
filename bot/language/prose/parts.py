"""A verb with the nouns that go with it, as free text gives them."""

from dataclasses import dataclass, field, replace
from functools import cache

from bot.language.clause import Leg
from bot.language.prose.tokens import Token
from bot.language.vocabulary import load, split

SLOTS = {
    "cell": "place",
    "heading": "place",
    "leg": "place",
    "length": "place",
    "number": "place",
    "degrees": "place",
    "unit": "unit",
    "weapon": "thing",
    "item": "thing",
    "skill": "thing",
    "door": "thing",
    "modifier": "thing",
}


BLOWS = frozenset({"attack", "shoot", "magic", "charge", "heal"})
AIMED = BLOWS | {"support", "hinder", "skill", "cast"}
HANDLING = frozenset({"drop", "take_out", "equip", "use", "hand_over"})
CONTESTS = frozenset({"grapple", "shove", "push"})
ON_A_UNIT = CONTESTS | {"help", "stabilise", "release"}
STANDARD = ON_A_UNIT | {"dash", "disengage", "dodge", "hide", "escape", "search"}
"""The actions that only some game systems have."""
NO_NOUNS = frozenset(
    {"end", "wait", "seek", "lie", "stand", "crouch", "land", "surface", "dodge", "search"}
)


class Talk(Exception):
    """The message only looks like a declaration."""


@dataclass(slots=True)
class Part:
    """A verb, if there is one, and the nouns that go with it."""

    verb: Token | None = None
    nouns: list[Token] = field(default_factory=list)
    unread: list[Token] = field(default_factory=list)
    """The words of its phrase that mean nothing to us."""
    echoes: list[Token] = field(default_factory=list)
    """Words that it stands for besides: those that say the same, and those that it corrects."""
    intended: bool = False
    firm: bool = False
    """Its phrase ends as a speaker's own deed does, whether or not we know the verb."""
    corrects: bool = False
    amends: bool = False
    """It means something only as a correction: F5でした."""
    either: bool = False

    @property
    def action(self) -> str:
        return str(self.verb.value) if self.verb else ""

    @property
    def caution(self) -> str:
        return self.verb.mark if self.verb else ""

    @property
    def slots(self) -> set[str]:
        return {slot_of(noun) for noun in self.nouns}

    @property
    def told_at(self) -> tuple[int, ...]:
        words = (*filter(None, [self.verb]), *self.nouns, *self.echoes)
        return tuple(word.start for word in words if word.end)

    def retell(self, action: str) -> None:
        verb = self.verb or Token("verb")
        self.verb = replace(verb, value=action) if action else None

    def of(self, *kinds: str) -> list[Token]:
        return [noun for noun in self.nouns if noun.kind in kinds]


def slot_of(noun: Token) -> str:
    return SLOTS[noun.kind]


@cache
def family(name: str) -> list[str]:
    return split(load("grammar")["families"][name])


@cache
def family_of(verb: str) -> str:
    """A verb that has none is its own."""
    return next((name for name in ("move", "face", "strike") if verb in family(name)), verb)


def leader(a: Token, b: Token) -> Token | None:
    """Of two verbs that can tell of one action, the one that says more."""
    if a.value == b.value:
        return b if a.mark else a
    for name in load("grammar")["families"]:
        if a.value in family(name) and b.value in family(name):
            return min(a, b, key=lambda verb: family(name).index(verb.value))
    return None


def legs_of(part: Part) -> list[Leg]:
    """A direction and a count that stand apart, as in 2マス歩いて北へ, make one leg."""
    legs: list[Leg] = []
    ways = [noun.value for noun in part.of("heading")]
    if len(ways) == len(part.nouns) and (len(ways) > 2 or ways[:1] == ways[1:]):
        return [Leg(way, "1sq") for way in ways]  # 上上右, as on a game pad.
    for noun in part.of("leg", "heading", "length", "number"):
        leg = noun.value if noun.kind == "leg" else Leg()
        if noun.kind == "heading":
            leg.heading = noun.value
        elif noun.kind != "leg":
            leg.length = noun.value if noun.kind == "length" else f"{noun.value}sq"
        last = legs[-1] if legs else None
        if last and not (last.heading and leg.heading) and not (last.length and leg.length):
            legs[-1] = Leg(last.heading or leg.heading, last.length or leg.length)
        else:
            legs.append(leg)
    return legs
