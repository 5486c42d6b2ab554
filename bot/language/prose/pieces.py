"""Every action that the cues of a message could stand for, each with the cues that it uses."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from bot.language.clause import Clause, Heading, Leg, Referent
from bot.language.names import units_at
from bot.language.prose.cues import Cue, Cues
from bot.language.prose.parts import BLOWS, NO_NOUNS, ON_A_UNIT, STANDARD, Part, family, legs_of
from engine.space import gap

_WAYS = ("heading", "leg", "length", "number")
_GAITS = {"run", "step", "jump", "climb", "swim", "crawl", "fly", "flank"}
_IMPLIED_WAY = {"advance": Heading("body", "0"), "retreat": Heading("body", "180")}
_BY_USE = {"cast": "magic", "shoot": "shoot", "heal": "heal"}
_TELLS_OF = {
    "attack": {"attack", "charge", "aim", "use"},
    "shoot": {"shoot", "attack", "aim", "use"},
    "magic": {"magic", "shoot", "attack", "aim", "use"},
    "heal": {"heal", "magic", "use", "hand_over", "support"},
}
"""The verbs that each sort of blow makes sense of."""
_LAST = 10**6
_VARIANT, _UNSAID = 0.75, 1.5
"""What it costs to vary what was said, and to supply what was not."""


class Piece(NamedTuple):
    slot: str
    """A chain has at most one piece for each."""
    at: int
    """Where in the message it belongs."""
    clause: Clause
    cues: frozenset[Cue]
    cost: float = 0


def pieces_of(cues: Cues) -> list[Piece]:
    found = [piece for make in _MAKERS for piece in make(cues)]
    return sorted(found, key=lambda piece: piece.at)


def _verbs(cues: Cues, *actions: str) -> list[Cue]:
    return [cue for cue in cues.live("verb") if cue.token.value in actions]


def _beside(noun: Cue, verbs: list[Cue]) -> list[Cue]:
    return [verb for verb in verbs if verb.phrase == noun.phrase]


def _nouns(cues: Cues, *kinds: str) -> list[Cue]:
    """The live ones, or else any."""
    return cues.live(*kinds) or [cue for cue in cues.all if cue.kind in kinds]


def _units(cues: Cues) -> list[tuple[Cue, Referent]]:
    """Each unit that is named, or whose cell is. Those with no name come last."""
    view, found = cues.setting.view, []
    for cue in cues.all:
        if cue.kind == "unit" and cue.token.value.ids:
            found.append((cue, cue.token.value))
        elif cue.kind == "cell" and (there := units_at(view, cue.token.value)):
            found.append((cue, Referent(tuple(unit.id for unit in there))))
    return found


def _moves(cues: Cues, nouns: list[Cue], clause: Clause) -> Iterator[Piece]:
    """In the gait that the verbs give. After a blow, the free step may be meant instead."""
    going = _verbs(cues, *family("move"))
    verbs = _beside(nouns[0], going) or going
    said = next((verb.token.value for verb in verbs if verb.token.value in _GAITS), "walk")
    at = 0 if nouns[0].token.mark == "from" else nouns[0].token.start
    late = any(verb.token.start < at for verb in _verbs(cues, *BLOWS))
    used = frozenset([*nouns, *verbs])
    paced = any(verb.token.value in ("pace", "shift") for verb in verbs)
    gaits = {said: 0.0 if verbs else _VARIANT}
    if "step" in cues.setting.view.rules.deeds and paced and said == "walk" and not late:
        gaits = {"pace": 0.0}
    for elsewhere in (verb.token.value for verb in going if verb.token.value in _GAITS):
        gaits.setdefault(elsewhere, _VARIANT)
    if "step" in cues.setting.view.rules.deeds and (late or paced):
        gaits.setdefault("step", _VARIANT * (not (late and paced)))
    gaits.setdefault("walk" if verbs else "run", 2 * _VARIANT)
    for gait, cost in gaits.items():
        made = Clause(gait, clause.cells, legs=clause.legs, units=clause.units)
        yield Piece("second move" if late else "move", at, made, used, cost)
    if late:
        made = Clause(said, clause.cells, legs=clause.legs, units=clause.units)
        yield Piece("move", 0, made, used, _VARIANT)


def _to_a_cell(cues: Cues) -> Iterator[Piece]:
    view, turning = cues.setting.view, _verbs(cues, *family("face"))
    faced = [cue for cue in cues.live("heading") if _beside(cue, turning)]
    for cue in _nouns(cues, "cell"):
        cell = cue.token.value
        if cell in view.board and not any(not unit.down for unit in units_at(view, cell)):
            same = [c for c in cues.all if c.kind == "cell" and c.token.value == cell]
            ways = [c for c in cues.live(*_WAYS) if c.phrase == cue.phrase and c not in faced]
            yield from _moves(cues, [cue, *same, *ways], Clause(cells=[cell]))


def _by_counting(cues: Cues) -> Iterator[Piece]:
    turning = _verbs(cues, *family("face"))
    ways = [c for c in cues.live(*_WAYS) if c.kind != "heading" or not _beside(c, turning)]
    going = _verbs(cues, *family("move"))
    implied = next(filter(None, (_IMPLIED_WAY.get(verb.token.value) for verb in going)), None)
    # A correction such as 北に3マス、いや2マス keeps the way.
    earlier = [cue.token.value.heading for cue in cues.all if cue.kind == "leg"]
    for nouns in [ways, ways[-1:]][: len(ways)]:
        legs = legs_of(Part(nouns=[cue.token for cue in nouns]))
        way = implied or next(iter(earlier), None)
        legs = [Leg(leg.heading or way, leg.length) for leg in legs]
        aimed = all(leg.heading for leg in legs) or bool(turning)
        measured = all(leg.length for leg in legs)
        if aimed and len(legs) < 4 and (measured or _beside(nouns[0], going)):
            yield from _moves(cues, nouns, Clause(legs=legs))
    if implied and not ways and not cues.live("cell", "unit"):
        yield from _moves(cues, going, Clause(legs=[Leg(implied)]))


def _to_a_unit(cues: Cues) -> Iterator[Piece]:
    going, actor = _verbs(cues, *family("move"), "follow"), cues.setting.actor
    chasing = [verb for verb in going if verb.token.value != "go"]
    for cue, referent in _units(cues):
        led = cue.token.mark == "to" or referent.role in ("near", "behind")
        if referent.ids != (actor.id,) and (led or _beside(cue, chasing)):
            runs = any(verb.token.value == "run" for verb in going)
            clause = Clause("run" if runs else "approach", units=[referent])
            at, cost = (going[0].token.start, _VARIANT) if going else (0, 2 * _UNSAID)
            yield Piece("move", at, clause, frozenset([cue, *going]), cost)


def _turns(cues: Cues) -> Iterator[Piece]:
    verbs = _verbs(cues, *family("face"))
    action = str(verbs[-1].token.value) if verbs else "face"
    aims = [(cue, Clause(action, legs=[Leg(cue.token.value)])) for cue in cues.live("heading")]
    if verbs:
        others = [(cue, unit) for cue, unit in _units(cues) if unit.ids != (cues.setting.actor.id,)]
        aims += [(cue, Clause(action, units=[unit])) for cue, unit in others]
        aims += [(cue, Clause(action, [cue.token.value])) for cue in cues.live("cell")]
    for cue, clause in aims:
        compass = cue.kind == "heading" and cue.token.value.frame == "compass"
        cost = 0 if _beside(cue, verbs) else _VARIANT if compass else _UNSAID
        cost += _UNSAID * (cue.kind == "cell")
        yield Piece("face", cue.token.start, clause, frozenset([cue, *verbs]), cost)
    if action in ("about_face", "face_away"):
        yield Piece("face", verbs[-1].token.start, Clause(action), frozenset(verbs))


def _means(cues: Cues) -> dict[str, list[Cue]]:
    """Each sort of blow that is spoken of, with the cues that it makes sense of."""
    parts = {cue: Part(nouns=[cue.token]) for cue in cues.live("weapon")}
    if any(map(cues.setting.teleports, parts.values())) and not cues.live("unit"):
        return {}
    weapons = {cue: cues.setting.use_of(part) for cue, part in parts.items()}
    sorts = {cue: _BY_USE.get(use, "attack") for cue, use in weapons.items()}
    verbs = [verb.token.value.replace("charge", "attack") for verb in _verbs(cues, *BLOWS)]
    return {
        sort: [*_verbs(cues, *_TELLS_OF[sort]), *(cue for cue in sorts if sorts[cue] == sort)]
        for sort in (*sorts.values(), *verbs)
    }


def _blows(cues: Cues) -> Iterator[Piece]:
    setting, means, units = cues.setting, _means(cues), _units(cues)
    for sort in _TELLS_OF:
        said = means.get(sort, [])
        names = tuple(n for cue in said if cue.kind == "weapon" for n in cue.token.value[1])
        fitting = [(c, unit) for c, unit in units if setting.is_friend(unit) == (sort == "heal")]
        named = [(c, unit) for c, unit in fitting if c.live and c.token.form in ("unit", "")]
        others = [(c, unit) for c, unit in named if unit.ids != (setting.actor.id,)]
        others = [(c, unit) for c, unit in others if unit.role not in ("near", "behind")]
        for cue, referent in fitting if said else others:
            same = [other for other, unit in fitting if set(referent.ids) <= set(unit.ids)]
            at = max(c.token.start for c in (cue, *said))
            cost = 0 if said else _UNSAID + _VARIANT * any(means.values())
            cost += _UNSAID * (referent.ids == (setting.actor.id,) and cue.token.start == 0)
            clause = Clause(sort, units=[referent], weapons=names[-1:])
            yield Piece("blow", at, clause, frozenset([*same, *said]), cost)
            if sort == "attack" and _is_far(referent, cues):
                charge = Clause("charge", units=[referent], weapons=names[-1:])
                going = _verbs(cues, *family("move")) if not cues.live("cell", "leg") else []
                yield Piece("charge", at, charge, frozenset([*same, *said, *going]), cost + 0.25)
        named_before = sort != "heal" and any(cue.token.form == "unit" for cue, _ in fitting)
        swept = cues.live("cell") and any(
            setting.sweeps(Part(nouns=[cue.token])) for cue in said if cue.kind == "weapon"
        )
        if said and not (named_before or swept) and not any(cue.live for cue, _ in fitting):
            clause = Clause(sort, weapons=names[-1:])
            cost = _VARIANT if any(cue.kind == "verb" for cue in said) else _UNSAID
            yield Piece("blow", said[-1].token.start, clause, frozenset(said), cost)


def _is_far(referent: Referent, cues: Cues) -> bool:
    view, actor = cues.setting.view, cues.setting.actor
    return all(gap(view, actor, view.by_id[id_]) > 1 for id_ in referent.ids[:8])


def _the_rest(cues: Cues) -> Iterator[Piece]:
    friends = [(cue, unit) for cue, unit in _units(cues) if cues.setting.is_friend(unit)]
    friends = [(cue, unit) for cue, unit in friends if unit.ids != (cues.setting.actor.id,)]
    for cue in cues.live("skill"):
        for target, unit in _units(cues):
            clause = Clause("skill", units=[unit], text=cue.token.value)
            yield Piece("blow", cue.token.start, clause, frozenset([cue, target]))
    for verb in _verbs(cues, *NO_NOUNS, "delay", "follow"):
        action, same = verb.token.value, _verbs(cues, verb.token.value)
        if action in ("delay", "follow", "wait"):
            for cue, unit in friends:
                used, cost = frozenset([*same, cue]), _VARIANT * (action != "delay")
                yield Piece("close", _LAST, Clause("delay", units=[unit]), used, cost)
        if action == "wait" and _verbs(cues, "end"):
            yield Piece("wait", verb.token.start, Clause(action), frozenset(same))
        elif action in ("end", "wait", "delay"):
            used = frozenset([*same, *_verbs(cues, "end")])
            yield Piece("close", _LAST, Clause(action), used)
        elif action != "follow":
            cost = _VARIANT * bool(verb.token.mark)
            yield Piece(action, verb.token.start, Clause(action), frozenset(same), cost)


def _on_the_ground(cues: Cues) -> Iterator[Piece]:
    """An area or a teleport, at a cell that is named."""
    verbs = _verbs(cues, *_TELLS_OF["magic"])
    for weapon in cues.live("weapon"):
        part = Part(nouns=[weapon.token])
        going = _verbs(cues, *family("move")) if cues.setting.teleports(part) else []
        for cell in _nouns(cues, "cell") if cues.setting.sweeps(part) else ():
            clause = Clause("magic", [cell.token.value], weapons=weapon.token.value[1])
            yield Piece(
                "blow", weapon.token.start, clause, frozenset([weapon, cell, *verbs, *going])
            )


def _standard(cues: Cues) -> Iterator[Piece]:
    for verb in _verbs(cues, *STANDARD - NO_NOUNS):
        action, at = verb.token.value, verb.token.start
        friendly = action in ("help", "stabilise")
        units = _units(cues) if action in ON_A_UNIT else []
        units = [(cue, unit) for cue, unit in units if cues.setting.is_friend(unit) == friendly]
        for cue, unit in units:
            yield Piece(action, at, Clause(action, units=[unit]), frozenset([verb, cue]))
        if not units:
            yield Piece(
                action, at, Clause(action), frozenset([verb]), _VARIANT * bool(verb.token.mark)
            )


def _drinks(cues: Cues) -> Iterator[Piece]:
    own = [Referent((cues.setting.actor.id,))]
    for verb, potion in product(_verbs(cues, "drink"), cues.live("weapon")):
        clause = Clause("heal", units=own, weapons=potion.token.value[1])
        yield Piece("blow", verb.token.start, clause, frozenset([verb, potion]))


_MAKERS = (
    *(_to_a_cell, _by_counting, _to_a_unit, _turns),
    *(_blows, _on_the_ground, _standard, _drinks, _the_rest),
)
