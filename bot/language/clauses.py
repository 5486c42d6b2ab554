"""From parts to clauses: what each one leaves unsaid, and whether it is plain enough to act on."""

from bot.language.clause import Clause, Heading, Leg, Referent
from bot.language.names import near_misses, units_at, unknown_unit
from bot.language.nouns import bearing_role
from bot.language.parts import Part, family, legs_of
from bot.language.text import Folded
from bot.language.tokens import Token
from engine.battle import Battle
from engine.movement.speed import in_cells, parse_length
from engine.refusal import Refusal
from engine.unit import Unit

_DEFAULT_WAY = {"advance": Heading("body", "0"), "retreat": Heading("body", "180")}
_BLOWS = frozenset({"attack", "shoot", "magic", "charge", "heal"})
_AIMED = _BLOWS | {"support", "hinder", "skill"}
_HANDLING = frozenset({"drop", "take_out", "equip", "use", "hand_over"})
_FOOT = 0.3048


class Talk(Exception):
    """The message only looks like a declaration."""


class Builder:
    def __init__(self, folded: Folded, view: Battle, actor: Unit, liberal: bool) -> None:
        self.folded, self.view, self.actor, self.liberal = folded, view, actor, liberal
        self.clauses: list[Clause] = []

    def build(self, parts: list[Part], tidy: bool) -> list[Clause]:
        """`tidy` says that the message holds no chatter."""
        sure = any(part.verb and part.slots - {"thing"} for part in parts)
        for part, following in zip(parts, [*parts[1:], Part()], strict=False):
            if part.either and len(part.of("cell", "unit", "heading", "leg")) < 2:
                raise Talk
            self.infer_verb(part, sure or tidy, sure)
            if part.verb and (part.nouns or self.stands_alone(part, sure or tidy)):
                self.add(part, following)
        return self.clauses

    def words(self, token: Token) -> str:
        return self.folded.original(token.start, token.end)

    def use_of(self, part: Part) -> str:
        rules = (self.view.rules.weapons.get(noun.value[0]) for noun in part.of("weapon"))
        return next((rule.use for rule in rules if rule), "")

    def infer_verb(self, part: Part, trusted: bool, chained: bool) -> None:
        """A bare place is a walk, and a unit with a weapon is a blow."""
        verb = part.action
        if part.of("skill"):
            verb = "skill"
        elif verb in ("", "use", "aim") and part.of("weapon") and (verb or part.of("unit")):
            verb = "attack" if verb or not part.unread else ""
        elif verb == "aim" or (verb == "use" and not part.of("item") and not self.liberal):
            verb = ""
        elif not verb and part.slots == {"place"} and trusted and self.is_a_place(part, chained):
            verb = "walk"
        part.verb = Token("verb", verb, mark=part.verb.mark if part.verb else "") if verb else None

    def is_a_place(self, part: Part, chained: bool) -> bool:
        if any(token.kind == "past" for token in part.unread):
            raise Talk
        if any(noun.mark in ("of", "from", "whose") for noun in part.nouns):
            return False
        if part.unread:
            return chained and any(noun.mark == "to" for noun in part.of("cell"))
        if cells := part.of("cell"):
            return self.liberal or all(cell.value in self.view.board for cell in cells)
        return any(noun.kind == "leg" or noun.mark == "to" for noun in part.of("leg", "heading"))

    def stands_alone(self, part: Part, trusted: bool) -> bool:
        """Whether a verb with no nouns is meant as an action."""
        if self.liberal:
            return part.action != "go"
        if part.unread:
            return part.action in _BLOWS and self.has_target(part)
        caution = part.verb.mark if part.verb else ""
        if caution == "shy" and not part.intended:
            return bool(self.clauses) and (part.action != "wait" or trusted)
        return trusted or caution not in ("weak", "shy")

    def has_target(self, part: Part) -> bool:
        """With words unread, a blow needs a unit named earlier, or it may be at anything."""
        self.check_names(part)
        named = any(clause.units for clause in self.clauses)
        return named and not any(token.mark == "to" for token in part.unread)

    def check_names(self, part: Part) -> None:
        """An unread word where the target should be is a slip of the finger, if it is close."""
        for token in part.unread[:5]:
            word = self.words(token)
            if token.mark != "by" and (self.liberal or near_misses(word, self.view)):
                raise unknown_unit(word, self.view)

    def add(self, part: Part, following: Part) -> None:
        for noun in part.of("unit"):
            if noun.value.role == "unknown":
                raise unknown_unit(self.words(noun), self.view)
        if part.action in family("move") and (part.action != "fly" or part.of("cell", "leg")):
            self.add_move(part, following)
        elif part.action in family("face"):
            self.add_turn(part)
        elif part.action in _AIMED:
            self.add_blow(part)
        else:
            self.add_other(part)

    def add_move(self, part: Part, following: Part) -> None:
        clause = Clause(part.action, legs=legs_of(part))
        cells = [noun for noun in part.of("cell") if noun.mark != "from"]
        clause.via = [noun.value for noun in cells if noun.mark == "via"]
        clause.cells = [noun.value for noun in cells if noun.mark != "via"]
        if not part.either:
            clause.via, clause.cells = clause.via + clause.cells[:-1], clause.cells[-1:]
        units = [noun for noun in part.of("unit") if noun.mark not in ("from", "with", "object")]
        if any(not noun.mark and noun.start < part.nouns[-1].start for noun in units):
            raise Talk
        units = units or [noun for noun in part.of("unit") if part.action in ("approach", "flank")]
        clause.units = [noun.value for noun in units[:1]]
        if not (clause.cells or self.plain_legs(part, clause) or clause.units):
            if following.action in _BLOWS and not part.unread and part.action != "retreat":
                clause.units = [noun.value for noun in following.of("unit")[:1]]
            if not clause.units and not self.liberal and part.action != "approach":
                return
        self.clauses.append(self.with_gait(clause, following))

    def plain_legs(self, part: Part, clause: Clause) -> bool:
        """Fills in the way that a verb implies. "Going back to bed" has no legs."""
        if part.unread and not any(leg.length for leg in clause.legs):
            clause.legs = []
        elif not clause.units and part.action in _DEFAULT_WAY:
            clause.legs = clause.legs or [Leg()]
            clause.legs[0].heading = clause.legs[0].heading or _DEFAULT_WAY[part.action]
        if (part.unread or not part.of("length")) and not any(leg.heading for leg in clause.legs):
            clause.legs = []
        return bool(clause.legs)

    def with_gait(self, clause: Clause, following: Part) -> Clause:
        if clause.verb == "pace":
            turn, deeds = self.view.turn_of(self.actor.id), self.view.rules.deeds
            fought = any(earlier.verb in _BLOWS for earlier in self.clauses) or any(
                deeds[deed].kind == "combat"
                for deed in (turn.deeds if turn else ())
                if deed in deeds
            )
            alone = bool(clause.cells) and not self.clauses and following.action not in _BLOWS
            clause.verb = "step" if "step" in deeds and (fought or alone) else "walk"
            clause.legs = [Leg(leg.heading, leg.length or "1sq") for leg in clause.legs]
        elif clause.verb in ("go", "advance", "retreat") or (clause.units and clause.verb == "run"):
            clause.verb = "walk"
        return clause

    def add_turn(self, part: Part) -> None:
        clause = Clause(part.action, legs=legs_of(part))
        clause.cells = [noun.value for noun in part.of("cell")]
        clause.units = [noun.value for noun in part.of("unit")]
        if degrees := part.of("degrees") or [n for n in part.of("number") if n.value == 180]:
            clause.legs = [Leg(Heading("body", str(degrees[0].value)))]
        aimed = clause.cells or clause.units or any(leg.heading for leg in clause.legs)
        if self.liberal or (not part.unread and (aimed or part.action == "about_face")):
            self.clauses.append(clause)
        elif aimed and part.verb and any(noun.mark in ("to", "object") for noun in part.nouns):
            self.clauses.append(clause)

    def add_blow(self, part: Part) -> None:
        clause = Clause(part.action, units=self.targets(part))
        if part.action == "charge" and not clause.units and part.slots == {"place"}:
            part.verb = Token("verb", "run")
            return self.add_move(part, Part())
        self.add_places(part, clause)
        if not clause.units and part.unread and not self.has_target(part):
            return None
        use = self.use_of(part)
        fits = part.action in ("attack", "charge") or use != "attack" or part.action == "shoot"
        if part.of("weapon") and fits and (part.action != "heal" or use == "heal"):
            clause.weapons = part.of("weapon")[0].value[1]
            clause.verb = {"cast": "magic", "shoot": "shoot", "heal": "heal"}.get(use, clause.verb)
        clause.text = next((noun.value for noun in part.of("skill")), "")
        return self.clauses.append(clause)

    def targets(self, part: Part) -> list[Referent]:
        """A list of units, or of several that are not listed the one nearest the verb."""
        nouns = [noun for noun in part.of("unit") if noun.mark != "from" or noun.value.role]
        if part.either and nouns:
            return [Referent(tuple(id_ for noun in nouns for id_ in noun.value.ids))]
        sides = [self.is_friend(noun.value) for noun in nouns]
        wanted = part.action in ("heal", "support") or self.use_of(part) == "heal"
        if len(set(sides)) > 1:
            nouns = [noun for noun, friend in zip(nouns, sides, strict=True) if friend == wanted]
        named = [noun for noun in nouns if noun.value.ids]
        return [noun.value for noun in named or nouns[:1]]

    def is_friend(self, referent: Referent) -> bool:
        units = (self.view.by_id[id_] for id_ in referent.ids)
        return any(self.view.relation(self.actor, unit) == "ally" for unit in units)

    def add_places(self, part: Part, blow: Clause) -> None:
        """A place in a blow's phrase is where the target is, or else where to strike from."""
        for noun in part.of("cell"):
            there = tuple(unit.id for unit in units_at(self.view, noun.value))
            if there == (self.actor.id,) and blow.units:
                continue
            if there and (not blow.units or set(there) & set(blow.units[0].ids)):
                blow.units[:1] = [Referent(there)]
            elif part.of("unit") or noun.mark in ("from", "by"):
                self.clauses.append(Clause("walk", [noun.value]))
            elif there:
                blow.units.append(Referent(there))
            else:
                raise Refusal("unknown_unit", "language.nobody_at", cell=noun.value)
        if legs := [noun.value for noun in part.of("leg")]:
            self.clauses.append(Clause("walk", legs=legs))
        for noun in part.of("heading")[:1] if blow.units or not part.unread else ():
            if noun.mark != "from":
                ids = blow.units[0].ids if blow.units else ()
                blow.units[:1] = [Referent(ids, bearing_role(noun.value))]

    def add_other(self, part: Part) -> None:
        clause = Clause(part.action, units=[noun.value for noun in part.of("unit")])
        clause.cells = [noun.value for noun in part.of("cell")]
        clause.legs = legs_of(part) if part.action in ("open", "close") else []
        clause.number = next((noun.value for noun in part.of("number")), None)
        for noun in part.of("length"):
            clause.number = self.amount(part.action, noun.value)
        for noun in part.of("weapon", "item")[:1] or (part.unread[:1] if self.liberal else ()):
            clause.weapons = noun.value[1][:1] if noun.kind == "weapon" else ()
            clause.text = self.words(noun)
        has_item = bool(clause.text) or part.action not in _HANDLING
        if self.liberal or (has_item and (not part.unread or part.of("door", "unit"))):
            self.clauses.append(clause)

    def amount(self, verb: str, length: str) -> int | None:
        """A ward's radius is in cells, a dive in feet and flight in levels."""
        parsed = parse_length(length)
        if parsed is None:
            return None
        if verb == "ward":
            return in_cells(length, self.view.options)
        if verb == "fly" and parsed.metres is not None:
            heights = self.view.rules.altitudes
            return min(range(len(heights)), key=lambda i: abs(heights[i] - (parsed.metres or 0)))
        return round(parsed.amount / _FOOT if parsed.unit == "m" else parsed.amount)
