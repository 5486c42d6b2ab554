"""Noun phrases: a unit with what describes it, a direction with its count, each with its mark."""

from bot.language.clause import Heading, Leg, Referent
from bot.language.names import units_at
from bot.language.prose.gear import called, fitting
from bot.language.prose.tokens import NOTHING, Token, token_at
from bot.language.vocabulary import load, split
from engine.board.cell import Direction
from engine.unit import Unit, Weapon
from engine.views import View

_PARTICLES = frozenset({"to", "object", "by", "of", "topic", "subject", "from", "via", "with"})
_PREPOSITIONS = {
    "toward": "to",
    "after": "to",
    "using": "by",
    "leaving": "from",
    "through": "via",
    "belonging": "whose",
}
_AHEAD = Heading("body", "0")
_QUALITIES = frozenset({"near", "far", "weak", "all", "behind"})
_TRANSPARENT = frozenset(
    {"filler", "ending", "please", "thanks", "final", "later", "agreed", "again", "first", "mark"}
)
_MARKABLE = _QUALITIES | {
    *("unit", "cell", "heading", "leg", "length", "number", "weapon", "skill"),
    *("unknown", "item", "door", "intent", "turn", "modifier"),
}


def with_nouns(tokens: list[Token], view: View, actor: Unit, text: str) -> list[Token]:
    nouns: list[Token] = []
    for token in _marked([_resolved(token, view, actor, text) for token in tokens]):
        while nouns and (joined := _joined(nouns[-1], token, view)):
            joined.start, joined.end = nouns.pop().start, token.end
            token = joined
        nouns.append(token)
    return nouns


def _resolved(token: Token, view: View, actor: Unit, text: str) -> Token:
    kind, value = token.kind, token.value
    if kind == "unit":
        value = Referent(value, "" if value else "unknown")
    elif kind in ("self", "own"):
        kind, value = "unit", Referent((actor.id,))
    elif kind in ("enemy", "ally"):
        side = view.enemies(actor) if kind == "enemy" else view.allies(actor)
        kind, value = "unit", Referent(tuple(unit.id for unit in side))
    elif kind == "anaphor":
        kind, value = "unit", Referent(())
    elif kind == "arrow":
        kind, value = "leg", Leg(value, "1sq")
    elif kind == "farthest":
        kind, value = "length", "all"
    elif kind == "weapon":
        weapon = next(weapon for weapon in actor.weapons if weapon.name == value)
        value = (weapon.kind, (value,))
    elif kind == "item" and (potions := potions_called(text[token.start : token.end], actor)):
        kind, value = "weapon", ("healing", tuple(potion.name for potion in potions))
    elif kind == "arm":
        weapons = fitting(value, text[token.start : token.end], actor.weapons)
        sort = weapons[0].kind if weapons else value.kinds[0]
        kind, value = "weapon", (sort, tuple(weapon.name for weapon in weapons))
    form = token.form or token.kind
    return Token(kind, value, token.start, token.end, form, token.mark, token.firm)


def potions_called(word: str, actor: Unit) -> tuple[Weapon, ...]:
    """A potion that heals is listed among its bearer's weapons."""
    names = split(load("signs")["words"]["potion"])
    healing = [weapon for weapon in actor.weapons if weapon.kind == "healing"]
    return called(names, healing) if any(name in word for name in names) else ()


def _marked(tokens: list[Token]) -> list[Token]:
    """Moves each particle onto the noun before it, and each preposition onto the one after."""
    result: list[Token] = []
    pending = ""
    for index, token in enumerate(tokens):
        last = result[-1] if result else NOTHING
        if token.kind in _PARTICLES:
            # In ゴブリンの方に, the last particle is the one that counts.
            if last.kind in _MARKABLE and last.mark in ("", "of", "from"):
                last.mark = token.kind
            elif token.kind == "subject" and token_at(tokens, index - 1).kind != "filler":
                result.append(Token("unknown", None, token.start, token.end, mark="subject"))
        elif token.kind in _PREPOSITIONS:
            pending = _PREPOSITIONS[token.kind]
        elif token.kind == "ending" and last.kind == "unknown":
            last.firm = token.firm
        elif token.kind not in _TRANSPARENT:
            if token.kind in _MARKABLE:
                token.mark = pending
            result.append(token)
            pending = ""
    return result


def _joined(left: Token, right: Token, view: View) -> Token | None:
    if "unit" in (left.kind, right.kind):
        return _described(left, right, view) or _placed(left, right, view)
    if (left.kind, left.mark) == ("cell", "of") and right.kind in ("near", "behind", "heading"):
        return _by_a_cell(left, right, view) or Token("unknown")
    if (left.kind, right.kind) == ("near", "cell"):
        return _by_a_cell(right, left, view) or Token("unknown")
    if (left.kind, right.kind) == ("heading", "times"):
        return Token("leg", Leg(left.value, f"{right.value}sq"))  # east x2
    return _leg(left, right)


def _leg(left: Token, right: Token) -> Token | None:
    for way, count in ((left, right), (right, left)):
        if way.kind == "heading" and count.kind == "degrees":
            sign = -1 if way.value.value in ("W", "270") else 1
            return Token("heading", Heading("body", str(sign * count.value)), mark=right.mark)
        if count.kind in ("length", "number") and (way.kind == "heading" or way.form == "arrow"):
            length = count.value if count.kind == "length" else f"{count.value}sq"
            heading = way.value if way.kind == "heading" else way.value.heading
            return Token("leg", Leg(heading, length), mark=right.mark)
    if (left.kind, right.kind) == ("leg", "heading") and left.value.heading.frame == "vague":
        return Token("leg", Leg(right.value, left.value.length), mark=right.mark)
    if left.kind == right.kind == "heading" and not left.mark and right.value.frame != "body":
        # In "straight north" and まっすぐ北へ, the first word adds nothing.
        return right if left.value in (_AHEAD, Heading("vague", "diagonal")) else None
    if left.kind == right.kind == "heading" and right.value == _AHEAD != left.value:
        return left  # 北にまっすぐ
    return None


def _described(left: Token, right: Token, view: View) -> Token | None:
    """E2の敵, the goblin at E2, 正面のゴブリン, the nearest goblin."""
    before = right.kind == "unit" and left.kind != "unit"
    unit, other = (right, left) if before else (left, right)
    referent: Referent = unit.value
    mark = right.mark or left.mark if before else left.mark or right.mark.replace("to", "")
    if other.kind == "cell" and (other.mark == "of" if before else not unit.mark or other.mark):
        there = tuple(u.id for u in units_at(view, other.value))
        ids = tuple(id_ for id_ in there if id_ in referent.ids or not referent.ids)
        if ids or before:
            return Token("unit", Referent(ids, "" if ids else "unknown"), mark=mark)
    if other.kind in _QUALITIES and (before or not unit.mark or other.kind == "all"):
        return Token("unit", referent._replace(role=other.kind), mark=mark.replace("of", ""))
    if before and other.kind == "heading" and other.mark == "of":
        return Token("unit", referent._replace(role=bearing_role(other.value)), mark=right.mark)
    if unit is left and _lies_that_way(left, right):
        return Token("unit", referent._replace(role=bearing_role(right.value)), mark=left.mark)
    if other.kind == "unit" and _qualifies(left, right):
        narrower = min(referent, other.value, key=lambda r: len(r.ids))
        return Token("unit", narrower, mark=right.mark)
    return None


def _lies_that_way(unit: Token, way: Token) -> bool:
    """ "The goblin on my right", where there are several. A particle would follow the word."""
    preposed = way.mark == "to" and way.start - unit.end >= len(" on ")
    return way.kind == "heading" and preposed and len(unit.value.ids) > 1


def _qualifies(left: Token, right: Token) -> bool:
    """Two words for one unit: ゴブリンのA, or オークチーフ for Orc Chief."""
    together = left.mark == "of" or (left.end == right.start and not left.mark)
    return together and not set(left.value.ids).isdisjoint(right.value.ids)


def _by_a_cell(cell: Token, place: Token, view: View) -> Token | None:
    """E2の手前 is by whoever stands there. It is never E2 itself."""
    there = tuple(unit.id for unit in units_at(view, cell.value))
    return _placed(Token("unit", Referent(there), mark="of"), place, view) if there else None


def _placed(left: Token, right: Token, view: View) -> Token | None:
    """A place told by a unit: ゴブリンの背後, ボブの北, north of Bob."""
    if left.kind == "unit" and left.mark == "of":
        unit, place, mark = left, right, right.mark
    elif right.kind == "unit" and right.mark == "whose":
        unit, place, mark = right, left, left.mark
    else:
        return None
    if place.kind == "cell":
        return place
    if place.kind not in ("heading", "near", "behind"):
        return None
    if place.kind == "heading" and place.value.frame in ("compass", "screen"):
        grid, way = view.board.grid, Direction(place.value.value)
        if len(unit.value.ids) == 1 and way in grid.directions:
            return Token("cell", grid.step(view.by_id[unit.value.ids[0]].at, way), mark=mark)
    behind = place.kind == "behind" or place.value == Heading("body", "180")
    return Token("unit", unit.value._replace(role="behind" if behind else ""), mark=mark)


def bearing_role(heading: Heading) -> str:
    """The role that picks out the units lying that way."""
    if heading.frame == "vague":
        return "near"
    if heading.frame == "body":
        return f"body:{heading.value}"
    return f"compass:{45 * list(Direction).index(Direction(heading.value))}"
