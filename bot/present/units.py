"""A unit's state, the turn and the order, in words."""

from collections.abc import Mapping

from bot.formats.vocabulary import name_of
from bot.present.actions import worded_effect
from bot.present.stat_block import block_lines, stance_notes, weapon_notes
from bot.words import Words
from engine.combat.abilities import template_of
from engine.combat.weapons import bands_of
from engine.lengths import feet_of
from engine.movement.speed import speed
from engine.space import metres_up
from engine.systems.protocol.economy import rolls_of
from engine.systems.registry import system_of
from engine.turns.order import next_up
from engine.unit import Counter, Unit, Weapon
from engine.views import View

_WAITING_LISTED = 12
_COUNTERS_LISTED = 4
"""In a line among others. A unit's own sheet has them all."""
_PARAMS_LENGTH = 600


def hp_of(unit: Unit, view: View, words: Words) -> str:
    if not system_of(view.rules).profile.keeps_hp:
        return ""
    if unit.veiled:
        return words(f"hp_band.{unit.hp}")
    kind = "troops" if view.rules.counts_troops else "hp"
    text = words(f"unit.{kind}", hp=unit.hp, most=unit.stat("max_hp"))
    return f"{text}+{unit.extra_hp}" if unit.extra_hp else text


def level_of(counter: Counter) -> str:
    return str(counter.now) if counter.most is None else f"{counter.now}/{counter.most}"


def counters_of(unit: Unit, words: Words) -> list[str]:
    shown = () if unit.veiled else unit.counters.items()
    return [f"{words.term('counter', name)} {level_of(counter)}" for name, counter in shown]


def budget_of(unit: Unit, view: View, words: Words) -> str:
    """What is left of its turn."""
    if view.exploring:
        return ""
    return words("list.gap").join(
        words(key, **facts) for key, facts in system_of(view.rules).turns.budget(view, unit)
    )


def conditions_of(unit: Unit, view: View, words: Words) -> list[str]:
    notes = [words(f"status.{status}") for status in unit.statuses]
    notes += [worded_effect(effect, words) for effect in unit.effects]
    notes += stance_notes(unit, words)
    if unit.altitude and words.cell_feet:
        notes.append(words("length.up", feet=feet_of(metres_up(view, unit))))
    marks = {
        "down": unit.down,
        "hidden": unit.hidden,
        "altitude": not words.cell_feet and unit.altitude,
        "depth": unit.depth,
        "riding": view.by_id.get(unit.riding or 0),
        "mode": unit.mode != "walk" and words(f"mode.{unit.mode}"),
    }
    return notes + [words(f"unit.{mark}", value=value) for mark, value in marks.items() if value]


def unit_line(
    unit: Unit, view: View, words: Words, *, budget: bool = False, whole: bool = False
) -> str:
    place = words("unit.facing", at=unit.at, facing=unit.facing) if view.options.facing else unit.at
    pools = [
        hp_of(unit, view, words),
        *counters_of(unit, words)[: None if whole else _COUNTERS_LISTED],
    ]
    parts = [*pools, budget_of(unit, view, words) if budget else "", str(place)]
    return words("list.gap").join(filter(None, [*parts, *conditions_of(unit, view, words)]))


def turn_heading(view: View, unit: Unit, words: Words) -> str:
    if system_of(view.rules).turns.by_team:
        waiting = [view.by_id[turn.unit].name for turn in view.turns if turn.unit != unit.id]
        if len(waiting) > _WAITING_LISTED:
            waiting[_WAITING_LISTED:] = ["…"]
        following = words("turn.also", units=waiting) if waiting else ""
    else:
        later = next_up(view)
        following = words("turn.next", unit=later) if later and later.id != unit.id else ""
    lines = [words("turn.heading", round=view.round, unit=unit)]
    lines += [unit_line(unit, view, words, budget=True), following]
    return "\n".join(filter(None, lines))


def order_lines(view: View, names: Mapping[str, str], words: Words) -> list[str]:
    """Before the start, the units in the order in which they were added."""
    units = [view.by_id[unit] for unit in view.order] if view.started else list(view.units)
    lines = []
    for place, unit in enumerate(units, start=1):
        player = names.get(unit.player, unit.player) if unit.player else ""
        facts = {"place": place, "unit": unit, "state": _standing(unit, view, words)}
        facts["mark"] = words("order.current") if view.current is unit else ""
        facts["notes"] = [note for note in (team_name(unit.team, words), player) if note]
        facts["roll"] = _rolls(unit, units, words)
        lines.append(words("order.line", **facts))
    return lines


def _standing(unit: Unit, view: View, words: Words) -> str:
    """Its line, then its full AP and its armour, as far as its sheet would show them."""
    system, parts = system_of(view.rules), [unit_line(unit, view, words)]
    if not unit.veiled and system.turns.counts_ap:
        parts.append(f"{words('stat.ap')} {system.turns.ap(unit)}")
    armoured = unit.stat("armour") or system.turns.counts_ap
    if not unit.veiled and armoured and "armour" in system.profile.stats:
        parts.append(f"{words('stat.armour')} {unit.stat('armour')}")
    return words("list.gap").join(parts)


def _rolls(unit: Unit, units: list[Unit], words: Words) -> str:
    """Its initiative, and only as many rerolls as part it from the units that are shown."""
    if unit.initiative is None:
        return ""
    own, others = rolls_of(unit), [rolls_of(other) for other in units if other is not unit]
    needed = 1
    while needed < len(own) and any(rolls[:needed] == own[:needed] for rolls in others):
        needed += 1
    return words("order.roll", rolls=words("order.reroll").join(map(str, own[:needed])))


def team_name(team: str | None, words: Words) -> str:
    return words("team.none") if team is None else words.entries.get(f"team.named.{team}", team)


def sheet_lines(unit: Unit, view: View, words: Words) -> list[str]:
    lines = [words("unit.sheet", unit=unit, team=team_name(unit.team, words))]
    lines.append(unit_line(unit, view, words, budget=True, whole=True))
    plain = unit.veiled or not system_of(view.rules).profile.fights
    return lines if plain else [*lines, *stat_lines(unit, view, words)]


def stat_lines(unit: Unit, view: View, words: Words) -> list[str]:
    cells = speed(view, unit)
    stats = [f"{words('stat.move')} {'∞' if cells is None else words.length(cells)}"]
    system = system_of(view.rules)
    stats += [f"{words(f'stat.{stat}')} {unit.stat(stat)}" for stat in system.profile.stats]
    stats += [words(key, **facts) for key, facts in system.attacks.sheet(unit)]
    lines = [words("list.gap").join(stats)]
    lines += block_lines(unit, words) if system.profile.has_abilities else []
    lines += [weapon_line(weapon, view, words) for weapon in unit.weapons]
    for skill in unit.skills:
        lines.append(words(f"unit.skill.{skill.kind}", name=skill.name, percent=skill.percent))
    return [*lines, *_sheet_lines(unit, words)]


def _sheet_lines(unit: Unit, words: Words) -> list[str]:
    named = words("list.gap").join(f"{name}={value}" for name, value in unit.params.items())
    lines = [named if len(named) <= _PARAMS_LENGTH else named[:_PARAMS_LENGTH] + "…"]
    lines.append(words("sheet.palette_size", count=len(unit.palette)) if unit.palette else "")
    return list(filter(None, lines))


def weapon_line(weapon: Weapon, view: View, words: Words) -> str:
    """Troops lose what the clash says, and their own range serves where a weapon has none."""
    troops, notes = view.rules.counts_troops, []
    notes += [words("deed.heal")] if weapon.kind == "healing" and not weapon.harmless else []
    notes += [] if troops or weapon.harmless else [weapon.damage]
    pointed = weapon.area and template_of(weapon.area, view.options).pointed
    if weapon.range or not (troops or pointed or weapon.teleport):
        notes.append(words("unit.bands", bands="/".join(map(words.length, bands_of(view, weapon)))))
    if weapon.area:
        shape, size = template_of(weapon.area, view.options)
        notes.append(
            words("ability.area", shape=name_of(shape, words.lang), size=words.length(size))
        )
    for name, price in weapon.cost.items():
        notes.append(words("ability.cost", name=words.term("counter", name), price=price))
    if weapon.effect:
        notes.append(words("ability.effect", effect=worded_effect(weapon.effect, words)))
    notes += [words(f"element.{weapon.element}")] if weapon.element else []
    notes += weapon_notes(weapon, words)
    notes += [words("unit.stowed")] if weapon.stowed else []
    return words("unit.weapon", name=weapon.name, notes=notes)
