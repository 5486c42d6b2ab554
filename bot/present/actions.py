"""Actions as text: worded for people, and typed out as the command that would declare them."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.present.throws import named
from bot.words import Words
from engine import actions as kinds
from engine.actions import Action
from engine.acts.draft import Step
from engine.combat.weapons import carried
from engine.lengths import in_feet
from engine.planning import Plan
from engine.systems.registry import system_of
from engine.unit import Effect, Weapon
from engine.views import View

_TYPED_AS = {"take_out": "takeout", "hand_over": "give", "push": "shove"}


def deed_of(action: Action) -> str:
    """Its id, whose name is the locale key `deed.<id>`."""
    match action:
        case kinds.Move():
            return action.gait
        case kinds.Attack() | kinds.Minor() | kinds.Maneuver():
            return action.verb
        case kinds.Fly(level=0):
            return "land"
        case kinds.Dive(depth=0):
            return "surface"
        case kinds.Door():
            return "open" if action.open else "close"
        case kinds.Mount(cling=True):
            return "cling"
        case kinds.SetMode():
            return "mode"
        case kinds.UseSkill():
            return "skill"
    return str(action.__struct_config__.tag)


def _objects(action: Action, view: View) -> list[object]:
    """What the action is done to or with, in the order in which it is typed."""
    units = [
        view.by_id[unit].name
        for field in ("targets", "target", "carrier", "after")
        for unit in _many(getattr(action, field, None))
        if unit in view.by_id
    ]
    match action:
        case kinds.Support():
            return [*units, action.effect.name]
        case kinds.Minor() | kinds.UseSkill():
            return [action.item if isinstance(action, kinds.Minor) else action.name, *units]
        case kinds.Fly() if action.feet:
            return [f"{action.feet}ft"]
        case kinds.Fly() if action.level and view.options.cell_length.endswith("ft"):
            return [f"{in_feet(action.level, view.options)}ft"]
        case kinds.Ward():
            return [action.effect.name]
        case kinds.Attack() | kinds.Heal() if aim := action.at or action.toward:
            return [aim]
        case kinds.Attack() if action.shares and len(units) == len(action.shares):
            return [f"{name} ×{n}" for name, n in zip(units, action.shares, strict=True)]
    fields = ("to", "at", "direction", "level", "depth", "mode", "text")
    return [*units, *(getattr(action, field, None) for field in fields)]


def _many(value: int | tuple[int, ...] | None) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def meaning(action: Action, view: View) -> str:
    """The short English form that the JSON mode reports, such as `walk E3`."""
    deed = deed_of(action)
    parts = [_TYPED_AS.get(deed, deed), *(str(part) for part in _objects(action, view) if part)]
    if isinstance(action, kinds.Move) and action.via:
        parts += ["via", *map(str, action.via)]
    if isinstance(action, kinds.Do):
        parts.append(str(action.ap))
    if isinstance(action, kinds.Attack):
        parts += [f"{key}{figure}" for key, figure in _modifiers(action)]
    parts = ["bonus"] * getattr(action, "bonus", False) + parts + ["away"] * (deed == "push")
    parts += [f"slot{slot}"] if (slot := getattr(action, "slot", 0)) else []
    return " ".join([*parts, *_edges(action), *_added(action)])


def _edges(action: Action) -> list[str]:
    return [edge for edge in ("advantage", "disadvantage") if getattr(action, edge, False)]


def _added(action: Action) -> list[str]:
    figure = f"{action.hit:+}" if isinstance(action, kinds.Maneuver) and action.hit else ""
    return list(filter(None, (figure, getattr(action, "dice", ""))))


def _modifiers(attack: kinds.Attack) -> list[tuple[str, str]]:
    figures = [(key, f"{n:+}") for key in ("hit", "damage") if (n := getattr(attack, key))]
    return figures + [("damage", attack.damage_dice)] * bool(attack.damage_dice)


def typed(actions: Sequence[Action], view: View) -> str:
    """A command for a button. It leaves out an effect's figures, which no button offers."""
    return ", ".join(_typed(action, view) for action in actions)


def _typed(action: Action, view: View) -> str:
    if isinstance(action, kinds.Minor) and action.target is not None:
        return f"give {action.item} to {view.by_id[action.target].name}"
    weapon = getattr(action, "weapon", None)
    return meaning(action, view) + (f" with {weapon}" if weapon else "")


def worded(action: Action, view: View, words: Words) -> str:
    parts = [_by_its_ability(action, view, words) or _by_its_deed(action, view, words)]
    if isinstance(action, kinds.Attack):
        parts += [f"{words(f'stat.{key}')}{figure}" for key, figure in _modifiers(action)]
    if slot := getattr(action, "slot", 0):
        parts.append(words("block.from_slot", level=slot))
    lead = [words("block.as_bonus")] if getattr(action, "bonus", False) else []
    edges = (words(f"block.{edge}") for edge in _edges(action))
    return " ".join([*lead, *parts, *edges, *_added(action)])


def _by_its_deed(action: Action, view: View, words: Words) -> str:
    parts = [words(f"deed.{deed_of(action)}")]
    for part in filter(None, _objects(action, view)):
        if isinstance(action, kinds.SetMode):
            parts.append(words(f"mode.{part}"))
        elif part != parts[0]:  # An effect with no name of its own goes by the deed's.
            parts.append(words.show(part))
    if isinstance(action, kinds.Move) and action.via:
        parts.append(words("action.via", cells=action.via))
    if weapon := getattr(action, "weapon", None):
        parts.append(words("action.weapon", name=weapon))
    return " ".join(parts)


def _by_its_ability(action: Action, view: View, words: Words) -> str:
    """Nothing, unless it is a spell or a boon with somewhere to go."""
    if not isinstance(action, kinds.Attack | kinds.Heal):
        return ""
    aims = [words.show(aim) for aim in filter(None, _objects(action, view))]
    if aims and _heals_nobody(action, view):
        return words("action.boon_on", name=action.weapon, target=aims)
    if aims and deed_of(action) == "cast":
        key = "action.cast_at" if action.at or action.toward else "action.cast_on"
        return words(key if action.weapon else "action.cast", name=action.weapon, target=aims)
    return ""


def _heals_nobody(action: Action, view: View) -> bool:
    """Rage and Mage Armor are used as healing is."""
    if not (isinstance(action, kinds.Heal) and action.weapon):
        return False
    named = [w for unit in view.units for w in unit.weapons if w.name == action.weapon]
    return bool(named) and all(weapon.harmless for weapon in named)


def worded_all(actions: Sequence[Action], view: View, words: Words) -> str:
    return words("action.then").join(worded(action, view, words) for action in actions)


def worded_plan(planned: Plan, words: Words) -> str:
    """Each action with its AP, where the ruleset counts in AP."""
    view, parts = planned.after, []
    for step in planned.steps:
        action = step.action
        if isinstance(action, kinds.Attack) and step.deed in ("shoot", "cast"):
            action = replace(action, verb="shoot" if step.deed == "shoot" else "cast")
            action = replace(action, weapon=None)  # The blow's own line names it.
        if isinstance(action, kinds.Attack) and (ability := ability_of(planned, step)):
            action = replace(action, weapon=ability.name)
        text = _on_itself(planned, action, words) or worded(action, view, words)
        counted = step.ap and system_of(view.rules).turns.counts_ap
        parts.append(words("action.cost", action=text, ap=step.ap) if counted else text)
    return words("action.then").join(parts)


def _on_itself(planned: Plan, action: Action, words: Words) -> str:
    if not isinstance(action, kinds.Heal) or action.at or action.toward or action.slot:
        return ""
    own = action.target == planned.unit and _heals_nobody(action, planned.after)
    return words("action.boon", name=action.weapon) if own else ""


def ability_of(planned: Plan, step: Step) -> Weapon | None:
    """What a step uses, if that has a cost or an area."""
    name = getattr(step.action, "weapon", None)
    named = carried(planned.after.by_id[planned.unit], name) if name else None
    if named and (slot := getattr(step.action, "slot", 0)):
        named = system_of(planned.after.rules).attacks.from_slot(planned.after, named, slot)
    weapon = step.strikes[0].weapon if step.strikes else named
    return weapon if weapon and not weapon.plain else None


def _change(stat: str, value: int, words: Words) -> str:
    figure = words.length(abs(value)) if stat == "move" else abs(value)
    return f"{words(f'stat.{stat}')}{'-' if value < 0 else '+'}{figure}"


def worded_effect(effect: Effect, words: Words) -> str:
    parts = [_change(stat, value, words) for stat, value in effect.changes.items()]
    if effect.extra_hp:
        parts.append(f"{words('stat.extra_hp')}+{effect.extra_hp}")
    for element, value in effect.resist.items():
        parts.append(
            words("effect.resist", element=words(f"element.{element}"), value=f"{value:+}")
        )
    parts += [words(f"status.{status}") for status in effect.statuses if status != effect.name]
    if effect.strength:
        parts.append(words("effect.strength", value=f"{effect.strength:+}"))
    for name, amount in effect.tick.items():
        parts.append(words("effect.tick", name="HP" if name == "hp" else name, amount=amount))
    parts += [words(f"block.added.{roll}", dice=dice) for roll, dice in effect.dice.items()]
    if effect.save_ends:
        ability, dc, *_ = effect.save_ends.split()
        parts.append(words("block.save_ends", save=f"{named(ability, words)} {dc}"))
    if effect.ends_on:
        parts.append(words(f"block.ends_on.{effect.ends_on}"))
    if effect.turns and effect.ends_on != "turn_start":
        parts.append(words("effect.turns", turns=effect.turns))
    return words("effect.detailed", name=effect.name, parts=parts) if parts else effect.name
