"""The typed grammar: each command word followed by its arguments, chained by commas.

It is exact, so that a button's text means one thing whatever the units are called. The
arguments of each command are listed in assets/vocabulary/commands.toml.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import get_args

from bot.language.asides import aside_in
from bot.language.clause import Clause, Heading, Leg, Referent
from bot.language.draft import missing
from bot.language.effects import read_effect
from bot.language.modifiers import modifiers_at
from bot.language.names import mention_at
from bot.language.places import number_at, place_at
from bot.language.prose.nouns import potions_called
from bot.language.roster import EXACT, NICKNAME, Mention
from bot.language.text import Folded, fold, is_boundary, skip
from bot.language.translations import by_name
from bot.language.trie import Trie
from bot.language.vocabulary import after, load, lookup, split
from engine import limits
from engine.actions import MinorVerb
from engine.lengths import in_cells
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import View

_LINK = re.compile(r"(?:(?:[,、;→\n]|->|(?<![a-z])(?:and )?then(?![a-z])) *)+")
_COST = re.compile(r"(?:ap ?)?(?<![0-9-])(?<![a-oq-z])([0-9]{1,6}) ?(?:ap)? *$")
_RADIUS = re.compile(r"(radius|半径)? ?([0-9]{1,4})(?![0-9]) ?(m|ft|ます|)(?(1)|(?![^ ,、;→\n]))")
_ROUND_AN_ITEM = re.compile(r"^(?:an?|my|the|one) | (?:on|to|for) .*|(?<=[^ -~])[ を].*")
_FREE = frozenset({"text", "text?", "effect?", "deed", "gift", "skill"})
"""Arguments that would swallow the rest of a longer word."""
_OF_AN_ITEM = get_args(MinorVerb)


@cache
def _commands() -> Trie[str]:
    commands = load("commands")["commands"]
    return Trie((word, verb) for verb in commands for word in split(commands[verb]["words"]))


def parse_typed(folded: Folded, view: View, actor: Unit) -> list[Clause] | None:
    """None unless all of the text is in the typed grammar."""
    return _Parser(folded, view, actor).chain()


def starts_typed(folded: Folded) -> bool:
    return _commands().longest(folded.text, 0) is not None


def misuse(folded: Folded, complaint: Refusal) -> Refusal | None:
    """What is wrong with text that does not fit the command that it starts with, if any."""
    found = _commands().longest(folded.text, 0)
    if found is None:
        return None
    lacks = load("commands")["commands"][found[1]].get("lacks")
    return missing(lacks) if lacks else complaint


def _is_own_potion(text: str, actor: Unit) -> bool:
    """`a potion on Bob` is the one on the sheet, and `potion of speed` some other item."""
    item = _ROUND_AN_ITEM.sub("", text).strip()
    potions = potions_called(item, actor)
    names = " ".join(by_name([potion.name for potion in potions]))
    plain = item in split(load("signs")["words"]["potion"])
    return bool(potions) and (plain or all(word in names for word in item.split()))


class _Parser:
    """Each argument's method fills its slot and moves on if it finds one, and says whether."""

    def __init__(self, folded: Folded, view: View, actor: Unit) -> None:
        self.folded, self.text = folded, folded.text
        self.view, self.actor = view, actor
        self.at = 0
        self.clause = Clause()

    def chain(self) -> list[Clause] | None:
        clauses: list[Clause] = []
        while self.at < len(self.text) and len(clauses) <= limits.CHAIN:
            if not self.command():
                return None
            clauses.append(self.clause)
            link = _LINK.match(self.text, self.at)
            self.at = link.end() if link else self.at
        return clauses or None

    def command(self) -> bool:
        found = _commands().prefixes(self.text, self.at)
        for end, (verb, *_) in reversed(found):
            self.clause = Clause(verb)
            self.advance(end)
            takes = load("commands")["commands"][verb].get("takes", "").split()
            whole = end == found[-1][0] and is_boundary(self.text, end)
            if not whole and not _FREE.isdisjoint(takes):
                continue
            if all(map(self.argument, takes)) and self.finished():
                return True
        return False

    def argument(self, name: str) -> bool:
        if name.endswith("?"):
            _ARGUMENTS[name[:-1]](self)
            return True
        return _ARGUMENTS[name](self)

    def advance(self, to: int) -> bool:
        self.at = skip(self.text, to)
        return True

    def finished(self) -> bool:
        return self.at == len(self.text) or _LINK.match(self.text, self.at) is not None

    def keyword(self, key: str) -> bool:
        found = lookup("commands", "words").prefixes(self.text, self.at)
        return any(self.advance(end) for end, keys in reversed(found) if key in keys)

    def text_ends(self) -> Iterator[int]:
        """Where free text may stop: at a link that a command follows, or at the end."""
        for link in _LINK.finditer(self.text, self.at):
            if link.end() == len(self.text) or _commands().words(self.text, link.end()):
                yield link.start()
        yield len(self.text)

    def cell(self) -> bool:
        found = place_at(self.text, self.at, self.view.board)
        if found:
            self.clause.cells = [found[1]]
        return found is not None and self.advance(found[0])

    def via(self) -> bool:
        if not self.keyword("via"):
            return False
        while found := place_at(self.text, self.at, self.view.board):
            self.clause.via.append(found[1])
            self.advance(found[0])
            self.keyword("via")
        return True

    def heading(self) -> bool:
        found = lookup("directions", "compass").longest(self.text, self.at)
        if found:
            self.clause.legs = [Leg(Heading("compass", found[1]))]
        return found is not None and self.advance(found[0])

    def mention(self, at: int) -> Mention | None:
        """A short form must stand alone, or it may be the start of some other word."""
        found = mention_at(self.folded, at, self.view, self.actor)
        if not found or not found.ids:
            return None
        alone = self.text[found.end : found.end + 1] in " ,、;→\n"
        return found if alone or found.rank <= NICKNAME else None

    def unit(self, rank: int | None = None) -> bool:
        found = self.mention(self.at)
        if not found or rank not in (None, found.rank):
            return False
        if len(found.ids) == 1 and Referent(found.ids) in self.clause.units:
            return False  # Named twice, it may be meant to be struck twice.
        self.clause.units.append(Referent(found.ids))
        return self.advance(found.end)

    def units(self) -> bool:
        while len(self.clause.units) <= limits.UNITS and self.unit():
            pass
        return bool(self.clause.units)

    def weapon(self) -> bool:
        self.keyword("with")
        names = by_name([weapon.name for weapon in self.actor.weapons])
        return self.named(list(names), lambda name: setattr(self.clause, "weapons", (names[name],)))

    def blow(self) -> bool:
        """Targets or an area's aim, a weapon and modifiers, in any order."""
        while not self.finished() and len(self.clause.units) <= limits.UNITS:
            if not (self.modifier() or self.target_or_weapon() or self.aim()):
                return False
        clause = self.clause
        if clause.cells or clause.legs:
            sweeps = any(w.area and w.name in clause.weapons for w in self.actor.weapons)
            return sweeps and not clause.units
        return clause.verb != "heal" or len(clause.units) < 2

    def modifier(self) -> bool:
        found = modifiers_at(self.text, self.at)
        if found:
            self.clause.modify(found[1])
        return found is not None and self.advance(found[0])

    def target_or_weapon(self) -> bool:
        """Of a unit and a weapon whose names both fit, the longer."""
        start, found = self.at, self.mention(self.at)
        if not self.clause.weapons and self.weapon():
            if not found or found.end < len(self.text[: self.at].rstrip()):
                return True
            if self.clause.units or found.rank > NICKNAME:
                return True
            self.clause.weapons = ()
        self.at = start
        return self.unit(EXACT)

    def aim(self) -> bool:
        clause = self.clause
        self.keyword("at")
        free = not (clause.cells or clause.legs or clause.units)
        sweeps = free and any(weapon.area for weapon in self.actor.weapons)
        return self.unit(EXACT) or (sweeps and (self.cell() or self.bearing())) or self.unit()

    def bearing(self) -> bool:
        """A direction that is a word of its own, and not the start of a name."""
        found = lookup("directions", "compass").longest(self.text, self.at)
        alone = found is not None and self.text[found[0] : found[0] + 1] in " ,、;→\n"
        return alone and self.heading()

    def skill(self) -> bool:
        names = [skill.name for skill in self.actor.skills]
        if self.named(names, lambda name: setattr(self.clause, "text", name)):
            return True
        end = self.text.find(" ", self.at)
        self.clause.text = self.folded.original(self.at, max(end, self.at))
        return end > 0 and self.advance(end)

    def named(self, names: list[str], keep: Callable[[str], None]) -> bool:
        fitting = [name for name in names if self.text.startswith(fold(name), self.at)]
        if not fitting:
            return False
        keep(name := max(fitting, key=len))
        return self.advance(self.at + len(fold(name)))

    def number(self) -> bool:
        found = number_at(self.text, self.at)
        if found:
            end, self.clause.number = found
            self.advance(end)
            self.clause.text = "ft" if self.keyword("feet") else ""
        return found is not None

    def radius(self) -> bool:
        match = _RADIUS.match(self.text, self.at)
        if match:
            unit = match[3] if match[3] in ("m", "ft") else "sq"
            self.clause.number = in_cells(match[2] + unit, self.view.options)
        return match is not None and self.advance(match.end())

    def mode(self) -> bool:
        found = lookup("commands", "modes").longest(self.text, self.at)
        if found:
            self.clause.text = found[1]
        return found is not None and self.advance(found[0])

    def free_text(self) -> bool:
        """A weapon's name is taken whole, even with a comma in it."""
        start, end = self.at, next(self.text_ends())
        if self.weapon():
            named = (w for w in self.actor.weapons if w.name in self.clause.weapons)
            if self.clause.verb == "use" and not next(named).plain:
                return False  # An ability is aimed, which a sentence tells.
            if self.finished() or after("commands", "ending", self.text, self.at):
                return self.finished()
        self.at, self.clause.weapons = start, ()
        if after("commands", "ending", self.text, start) == len(self.text[:end].rstrip()):
            return False
        self.clause.text = self.folded.original(start, end).strip()
        if self.clause.verb == "use" and _is_own_potion(self.text[start:end], self.actor):
            return False  # It heals, and a sentence tells whom.
        if self.clause.verb in _OF_AN_ITEM and (aside := aside_in(self.clause.text, "condition")):
            raise Refusal("not_understood", "language.unused_word", word=aside[:100])
        return end > start and self.advance(end)

    def effect(self) -> bool:
        end = next(self.text_ends())
        if end == self.at or after("commands", "ending", self.text, self.at):
            return False
        seconds = system_of(self.view.rules).profile.round_seconds
        self.clause.effect = read_effect(self.folded.original(self.at, end), seconds)
        if aside := aside_in(self.clause.effect.name, "condition"):
            raise Refusal("not_understood", "language.unused_word", word=aside)
        return self.advance(end)

    def gift(self) -> bool:
        """The item is whatever comes before the unit that ends the command."""
        start = self.at
        for cut in range(start + 1, min(len(self.text), start + 2 * limits.NAME_LENGTH)):
            self.advance(cut)
            self.clause.units = []
            if is_boundary(self.text, cut) and self.recipient():
                self.clause.text = self.folded.original(start, cut).strip()
                if _is_own_potion(self.text[start:cut].strip(), self.actor):
                    potions = potions_called(self.text[start:cut], self.actor)
                    self.clause.weapons = tuple(potion.name for potion in potions)
                return True
        return False

    def recipient(self) -> bool:
        end = after("commands", "to", self.text, self.at)
        if end and not self.unit(EXACT):
            self.advance(end)
        found = bool(self.clause.units) or self.unit()
        self.keyword("to")
        return found and self.finished()

    def deed(self) -> bool:
        """The text may hold commas, so it ends at the first cost that ends a command."""
        for end in self.text_ends():
            cost = _COST.search(self.text, max(self.at + 1, end - 12), end)
            if cost and is_boundary(self.text, cost.start()):
                self.clause.text = self.folded.original(self.at, cost.start()).strip()
                self.clause.number = int(cost[1])
                return self.advance(end)
        return False


_ARGUMENTS: dict[str, Callable[[_Parser], bool]] = {
    "cell": _Parser.cell,
    "via": _Parser.via,
    "place": lambda p: p.unit(EXACT) or p.cell() or p.heading() or p.unit(),
    "side": lambda p: p.cell() or p.heading(),
    "unit": _Parser.unit,
    "units": _Parser.units,
    "blow": _Parser.blow,
    "number": _Parser.number,
    "radius": _Parser.radius,
    "effect": _Parser.effect,
    "skill": _Parser.skill,
    "mode": _Parser.mode,
    "text": _Parser.free_text,
    "gift": _Parser.gift,
    "deed": _Parser.deed,
}
