"""From clauses to actions. Wherever the words allow two readings, both are kept."""

from collections.abc import Callable, Sequence
from typing import cast, get_args

from msgspec.structs import replace

from bot.language import motion, standard
from bot.language.clause import Clause, Heading, Referent
from bot.language.draft import Draft, choice, missing
from bot.language.reading import MAX_OPTIONS, Ambiguity, Declaration
from bot.language.targets import Side, candidates
from engine import actions as act
from engine import limits
from engine.board.cell import Direction
from engine.refusal import Refusal
from engine.space import gap
from engine.terms import Mode
from engine.unit import Effect, Unit, UnitId
from engine.views import View

_Aim = tuple[Draft, tuple[UnitId, ...]]
Meaning = Callable[[Draft, Clause], list[Draft]]


def interpret(clauses: list[Clause], view: View, actor: Unit) -> Declaration | Ambiguity:
    drafts = [Draft(view, actor)]
    for clause in clauses[: limits.CHAIN + 1]:
        meaning = _MEANINGS[clause.verb]
        drafts = [new for draft in drafts for new in meaning(draft, clause)][:MAX_OPTIONS]
        drafts = [standard.marked(draft, clause.marks) for draft in drafts]
    if max(len(clauses), *(len(draft.actions) for draft in drafts)) > limits.CHAIN:
        raise Refusal("too_big", "language.long_chain", limit=limits.CHAIN)
    options: list[tuple[act.Action, ...]] = []
    for draft in drafts:
        if draft.actions and draft.actions not in options:
            options.append(draft.actions)
    if not options:
        raise Refusal("cannot", "language.already_there")
    if len(options) == 1:
        return Declaration(options[0])
    return Ambiguity(drafts[0].doubt or "meaning", tuple(options))


def _aimed(draft: Draft, clause: Clause, side: Side) -> list[_Aim]:
    """Each way to give every target named a different unit."""
    groups: list[tuple[UnitId, ...]] = [()]
    referents: Sequence[Referent | None] = clause.units or (None,)
    for referent in referents:
        ids = [unit.id for unit in candidates(draft, referent, side)]
        if referent and referent.role == "all":
            groups = [tuple(dict.fromkeys((*group, *ids))) for group in groups]
            continue
        longer = [(*group, id_) for group in groups for id_ in ids if id_ not in group]
        groups = longer[:MAX_OPTIONS] or groups
    drafts = choice("target", [draft.about(group[-1]) for group in groups])
    return list(zip(drafts, groups, strict=True))


def _use_of(draft: Draft, name: str | None) -> str | None:
    weapon = next((weapon for weapon in draft.actor.weapons if weapon.name == name), None)
    rule = draft.view.rules.weapons.get(weapon.kind) if weapon else None
    return rule.use if rule else None


def _is_a_boon(draft: Draft, name: str | None) -> bool:
    """Where hostile spells have a save or a bonus to hit, a reaction with neither is a ward."""
    named = (w for w in draft.actor.weapons if w.name == name and w.action == "reaction")
    return any(w.harmless and not (w.save or w.area or w.teleport) and w.hit is None for w in named)


def _strike(draft: Draft, clause: Clause) -> list[Draft]:
    drafts = []
    for armed, weapon in zip(
        choice("weapon", [draft] * len(clause.weapons)) or [draft],
        clause.weapons or (None,),
        strict=True,
    ):
        use = _use_of(draft, weapon)
        if use == "heal" or clause.verb == "heal":
            drafts += _heal(armed, clause, weapon)
            continue
        # A melee weapon can be thrown, so it leaves `shoot` as it is.
        verb = use if use in ("shoot", "cast") else clause.verb.replace("magic", "cast")
        ability = any(w.name == weapon and not w.plain for w in draft.actor.weapons)
        verb = "attack" if ability and use == "attack" and verb == "cast" else verb
        hit, damage = clause.modifiers or (0, 0)
        blow = act.Attack(cast(act.AttackVerb, verb), (), weapon, hit=hit, damage=damage)
        if clause.cells or clause.legs:
            drafts += _on_the_ground(armed, clause, blow)
            continue
        if not clause.units and _is_a_boon(draft, weapon):
            drafts.append(armed.then(replace(blow, targets=(draft.actor.id,))))
            continue
        aims = _aimed(armed, clause, "enemy")
        vague = clause.verb == "magic" and not (ability or clause.modifiers)
        for aimed, ids in _walked_up_to(armed, aims) if verb == "attack" else aims:
            attack = aimed.then(replace(blow, targets=ids))
            drafts += _or_help(attack, aimed, ids) if vague else [attack]
    return drafts


def _heal(draft: Draft, clause: Clause, weapon: str | None) -> list[Draft]:
    if clause.modifiers:
        figure = f"{clause.modifiers.hit or clause.modifiers.damage:+}"
        raise Refusal("not_understood", "language.unused_word", word=figure)
    if clause.cells or clause.legs:
        return _on_the_ground(draft, clause, act.Heal(draft.actor.id, weapon))
    if not clause.units and any(w.name == weapon and w.range == "0" for w in draft.actor.weapons):
        return [draft.then(act.Heal(draft.actor.id, weapon))]
    aims = _aimed(draft, clause, "ally")
    return [aimed.then(*(act.Heal(id_, weapon) for id_ in ids)) for aimed, ids in aims]


def _on_the_ground(draft: Draft, clause: Clause, action: act.Attack | act.Heal) -> list[Draft]:
    """An area that is aimed at a cell or in a direction."""
    aimed = [replace(action, at=cell) for cell in clause.cells]
    aimed += [
        replace(action, toward=_way(draft, leg.heading)) for leg in clause.legs if leg.heading
    ]
    return choice("target", [draft.then(each) for each in aimed])


def _way(draft: Draft, heading: Heading) -> Direction:
    if heading.frame == "body":
        return draft.view.board.grid.nearest_direction((draft.ahead + int(heading.value)) % 360)
    return Direction(heading.value)


def _walked_up_to(draft: Draft, aims: list[_Aim]) -> list[_Aim]:
    """In "go to E3 and hit the orc", it is the one orc beside E3."""
    if len(aims) < 2 or not any(isinstance(action, act.Move) for action in draft.actions):
        return aims
    view = draft.view
    beside = [aim for aim in aims if gap(view, draft.actor, view.by_id[aim[1][0]]) <= 1]
    return beside if len(beside) == 1 else aims


def _or_help(attack: Draft, draft: Draft, ids: tuple[UnitId, ...]) -> list[Draft]:
    """Magic on a friend may be meant to heal or to strengthen."""
    if draft.view.relation(draft.actor, draft.view.by_id[ids[0]]) != "ally":
        return [attack]
    helps = [draft.then(act.Heal(ids[0])), draft.then(act.Support(ids, Effect(name="")))]
    return choice("spell", [*helps, attack])


def _charge(draft: Draft, clause: Clause) -> list[Draft]:
    blow = Clause("attack", weapons=clause.weapons, modifiers=clause.modifiers)
    return [end for near in motion.approach(draft, clause) for end in _strike(near, blow)]


def _unread(draft: Draft, clause: Clause) -> list[Draft]:
    """Something is done to a unit, in words that we lack: a blow, or only a gesture."""
    blow = Clause(clause.text, units=clause.units, weapons=clause.weapons)
    return choice("meaning", [*_strike(draft, blow), draft])


def _support(draft: Draft, clause: Clause) -> list[Draft]:
    effect = clause.effect or Effect(name="")
    aims = _aimed(draft, clause, "enemy" if clause.verb == "hinder" else "ally")
    return [aimed.then(act.Support(ids, effect)) for aimed, ids in aims]


def _skill(draft: Draft, clause: Clause) -> list[Draft]:
    hostile = any(s.name == clause.text and s.kind == "weaken" for s in draft.actor.skills)
    aims = _aimed(draft, clause, "enemy" if hostile else "ally")
    return [aimed.then(act.UseSkill(clause.text, ids[0])) for aimed, ids in aims]


def _fly(draft: Draft, clause: Clause) -> list[Draft]:
    if clause.cells or clause.legs or clause.units:
        return motion.move(draft, clause)
    figure, in_feet = clause.number or 0, draft.view.options.cell_length.endswith("ft")
    if figure and (clause.text == "ft" or (in_feet and not clause.text and figure % 5 == 0)):
        return [draft.then(act.Fly(1, feet=figure))]
    return [draft.then(act.Fly(1 if clause.number is None else clause.number))]


def _plain(make: Callable[[Clause], act.Action]) -> Meaning:
    return lambda draft, clause: [draft.then(make(clause))]


def _with_unit(make: Callable[[Clause, UnitId | None], act.Action], side: Side) -> Meaning:
    """For an action whose unit may be left out."""

    def meaning(draft: Draft, clause: Clause) -> list[Draft]:
        if not clause.units:
            return [draft.then(make(clause, None))]
        return [aimed.then(make(clause, ids[0])) for aimed, ids in _aimed(draft, clause, side)]

    return meaning


def _minor(clause: Clause, target: UnitId | None) -> act.Action:
    item = clause.weapons[0] if clause.weapons else clause.text
    if not item and clause.verb in ("drop", "take_out", "hand_over"):
        raise missing("item")
    if target is None and clause.verb == "hand_over":
        raise missing("target")
    return act.Minor(cast(act.MinorVerb, clause.verb), item, target)


_MEANINGS: dict[str, Meaning] = {
    **dict.fromkeys(("walk", "run", "step", "jump", "climb", "swim", "crawl"), motion.move),
    **dict.fromkeys(("approach", "flank"), motion.approach),
    **dict.fromkeys(("face", "turn", "about_face", "face_away"), motion.face),
    **dict.fromkeys(("open", "close"), motion.door),
    **dict.fromkeys(("attack", "shoot", "cast", "magic", "heal"), _strike),
    **dict.fromkeys(("support", "hinder"), _support),
    **dict.fromkeys(get_args(act.MinorVerb), _with_unit(_minor, "ally")),
    **dict.fromkeys(get_args(act.ManeuverVerb), standard.maneuver),
    "to_door": motion.to_door,
    "pace": motion.pace,
    "heading": motion.face_or_walk,
    "charge": _charge,
    "unread": _unread,
    "skill": _skill,
    "fly": _fly,
    "land": _plain(lambda _: act.Fly(0)),
    "dive": _plain(lambda clause: act.Dive(clause.number)),
    "surface": _plain(lambda _: act.Dive(0)),
    "mode": _plain(lambda clause: act.SetMode(cast(Mode, clause.text))),
    "ward": _plain(lambda clause: act.Ward(clause.effect or Effect(name=""), clause.number)),
    "sense": _plain(lambda clause: act.Sense(clause.text or "".join(clause.weapons))),
    "seek": _plain(lambda _: act.Seek()),
    "mount": _with_unit(lambda _, unit: act.Mount(unit), "ally"),
    "cling": _with_unit(lambda _, unit: act.Mount(unit, cling=True), "enemy"),
    "dismount": _plain(lambda clause: act.Dismount(next(iter(clause.cells), None))),
    "do": _plain(lambda clause: act.Do(clause.text, clause.number or 0)),
    "wait": _plain(lambda _: act.Wait()),
    "delay": _with_unit(lambda _, unit: act.Delay(unit), "ally"),
    "end": _plain(lambda _: act.End()),
}
