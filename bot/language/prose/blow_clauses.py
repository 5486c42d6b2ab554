"""The clauses of free text that are aimed at a unit: attacks, spells and healing."""

from dataclasses import replace

from bot.language.clause import Clause, Leg, Referent
from bot.language.names import units_at
from bot.language.prose.nouns import bearing_role
from bot.language.prose.parts import BLOWS, Part
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import Token
from engine.refusal import Refusal

_VERB_BY_USE = {"cast": "magic", "shoot": "shoot", "heal": "heal"}


def blow(part: Part, setting: Setting) -> list[Clause]:
    """The blow, after any walk that its phrase implies."""
    clause = Clause(part.action, units=_targets(part, setting))
    clause.text = next((noun.value for noun in part.of("skill")), "")
    for noun in part.of("modifier"):
        clause.modify(noun.value)
    aim = _ground_aimed_at(part, clause, setting)
    part = replace(part, nouns=[noun for noun in part.nouns if noun is not aim])
    walks = _read_cells(part, clause, setting)
    if legs := [noun.value for noun in part.of("leg")]:
        walks.append(Clause("walk", legs=legs))
    for noun in part.of("heading")[:1]:
        if noun.mark != "from" and (clause.units or not part.unread):
            ids = clause.units[0].ids if clause.units else ()
            clause.units[:1] = [Referent(ids, bearing_role(noun.value))]
    use = setting.use_of(part)
    # A sword held aloft while casting is not what the spell is cast with.
    if use and (part.action not in ("magic", "heal") or use in ("cast", "heal")):
        clause.weapons = (
            part.of("weapon")[0].value[1] if part.action != "heal" or use == "heal" else ()
        )
        clause.verb = "heal" if part.action == "heal" else _VERB_BY_USE.get(use, clause.verb)
    return [*walks, clause]


def unread_blow(part: Part, earlier: list[Clause], ends: bool, setting: Setting) -> Clause | None:
    """A part with no verb of ours that may be a blow, so that the rest must not go ahead alone.

    `ends` says that the turn ends next, when even a word to a friend is worth a question.
    """
    armed = any(noun.mark == "by" for noun in part.of("weapon"))
    if not ((part.unread or armed) and (earlier or ends)):
        return None
    units = [noun.value for noun in part.of("unit") if noun.mark in ("", "to", "object")]
    weapons = tuple(name for noun in part.of("weapon")[:1] for name in noun.value[1])
    if not (units or (weapons and earlier and earlier[-1].units)):
        return None
    helps = any(map(setting.is_friend, units[:1]))
    if helps and not (ends and part.of("unit")[0].mark):
        return None
    return Clause("unread", units=units[:1], weapons=weapons, text="heal" if helps else "attack")


def _targets(part: Part, setting: Setting) -> list[Referent]:
    """Where both sides are named, as in ボブを庇いゴブリンを斬る, the side that fits the verb."""
    named = [n.value for n in part.of("unit") if n.mark != "from" or n.value.role]
    if len(named) > 1 and not any(noun.mark == "with" for noun in part.nouns):
        named = [referent for referent in named if referent.ids != (setting.actor.id,)] or named
    if part.either and named:
        return [Referent(tuple(id_ for referent in named for id_ in referent.ids))]
    helps = part.action in ("heal", "support") or setting.use_of(part) == "heal"
    definite = [referent for referent in named if referent.ids]
    fitting = [referent for referent in definite if setting.is_friend(referent) == helps]
    return fitting or definite or named[:1]


def _ground_aimed_at(part: Part, clause: Clause, setting: Setting) -> Token | None:
    """An area's cell or direction. With no weapon named, it is one where nobody stands."""
    places = [noun for noun in part.of("cell", "heading") if noun.mark not in ("from", "by")]
    if len(places) > 1 and setting.sweeps(part) and not part.unread:
        raise Refusal("not_understood", "area_one_aim", name=setting.words(part.of("weapon")[0]))
    if clause.units or len(places) != 1 or part.action not in BLOWS - {"charge"}:
        return None
    aim = places[0]
    if aim.kind == "heading":
        if not setting.sweeps(part) or aim.value.frame == "vague":
            return None
        clause.legs = [Leg(aim.value)]
        return aim
    unnamed = not part.of("weapon") and any(weapon.area for weapon in setting.actor.weapons)
    if not (setting.sweeps(part) or (unnamed and not units_at(setting.view, aim.value))):
        return None
    clause.cells = [aim.value]
    return aim


def _read_cells(part: Part, clause: Clause, setting: Setting) -> list[Clause]:
    """A cell is where a target is, or else where to strike from."""
    walks = []
    for noun in part.of("cell"):
        there = tuple(unit.id for unit in units_at(setting.view, noun.value))
        if there == (setting.actor.id,) and part.action != "heal":
            continue
        if there and not part.of("unit"):
            clause.units.append(Referent(there))
        elif clause.units and not set(there).isdisjoint(clause.units[0].ids):
            clause.units[0] = Referent(there)
        elif part.of("unit") or noun.mark in ("from", "by"):
            walks.append(Clause("walk", [noun.value]))
        else:
            raise Refusal("unknown_unit", "language.nobody_at", cell=noun.value)
    return walks
