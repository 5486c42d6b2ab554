"""What a sheet with ability scores adds to `status`."""

from bot.present.throws import named
from bot.words import Words
from engine.scores import ABILITIES, modifier, save_of, score
from engine.unit import Unit, Weapon

_TRAIT_LENGTH = 200


def stance_notes(unit: Unit, words: Words) -> list[str]:
    """What it is in the midst of, for its line in the order."""
    stance, notes = unit.stance, []
    if unit.concentrating:
        notes.append(words("block.concentrating", name=unit.concentrating))
    if unit.death_saves and any(unit.death_saves) and "dead" not in unit.statuses:
        successes, failures = unit.death_saves
        notes.append(words("block.death_saves", successes=successes, failures=failures))
    marks = {
        "dodging": stance.dodging,
        "helping": stance.helps is not None,
        "hiding": stance.stealth is not None,
        "readied": stance.readied is not None,
    }
    return notes + [words(f"block.{mark}") for mark, held in marks.items() if held]


def block_lines(unit: Unit, words: Words) -> list[str]:
    gap = words("list.gap")
    scores = (
        f"{words(f'block.short.{name}')} {score(unit, name)} ({modifier(unit, name):+})"
        for name in ABILITIES
    )
    speeds = {"fly": unit.fly, "swim": unit.swim, "climb": unit.climb}
    senses = {"darkvision": unit.darkvision, "blindsight": unit.blindsight}
    lists: dict[str, list[object]] = {
        "creature": [words.term("creature", unit.creature)] if unit.creature else [],
        "challenge": list(filter(None, [unit.challenge])),
        "speeds": [_far(f"mode.{mode}", far, words) for mode, far in speeds.items() if far],
        "senses": [_far(f"block.{sense}", far, words) for sense, far in senses.items() if far],
        "saves": [f"{named(name, words)} {bonus:+}" for name, bonus in unit.saves.items()],
        "checks": [f"{named(name, words)} {bonus:+}" for name, bonus in unit.checks.items()],
        "resist": [f"{words(f'element.{e}')} {share}%" for e, share in unit.resist.items()],
        "nonmagical": [f"{words(f'element.{e}')} {n}%" for e, n in unit.resist_nonmagical.items()],
        "immune": [words(f"status.{status}") for status in unit.immune],
        "attacks": [] if unit.attacks == 1 else [unit.attacks],
        "features": [named(feature, words) for feature in unit.features],
        "sneak_attack": list(filter(None, [unit.sneak_attack])),
    }
    facts = [words(f"block.list.{key}", items=items) for key, items in lists.items() if items]
    cut = (text[:_TRAIT_LENGTH] + "…" * (len(text) > _TRAIT_LENGTH) for text in unit.traits)
    traits = [words("block.trait", text=text) for text in cut]
    return list(filter(None, [gap.join(scores), gap.join(facts), *traits]))


def _far(key: str, far: float | str, words: Words) -> str:
    return f"{words(key)} {_length(far, words)}"


def _length(far: float | str, words: Words) -> str:
    if isinstance(far, str) and far.endswith("ft"):
        return words("length.feet", feet=far.removesuffix("ft").strip())
    return words.length(far)


def weapon_notes(weapon: Weapon, words: Words) -> list[str]:
    notes = [
        f"+{part.damage} {words(f'element.{part.element}') if part.element else ''}".strip()
        for part in weapon.extra
    ]
    if weapon.save:
        save = save_of(weapon.save)
        key = "block.save_for_half" if save.half else "block.save"
        notes.append(words(key, name=named(save.ability, words), dc=save.dc))
    marks = {
        "hit": None if weapon.hit is None else f"{weapon.hit:+}",
        "auto_hit": weapon.auto_hit,
        "after_hit": weapon.after_hit,
        "rays": weapon.rays > 1 and weapon.rays,
        "targets": weapon.targets > 1 and weapon.targets,
        "teleport": weapon.teleport and _length(weapon.teleport, words),
        "concentration": weapon.concentration,
        weapon.action: weapon.action != "action",
        "recharge": weapon.recharge,
        "shares": weapon.shares,
        "hp_pool": weapon.hp_pool,
        "upcast": weapon.upcast and words.term("block.upcast", weapon.upcast),
        "spent": weapon.spent,
    }
    return notes + [words(f"block.weapon.{mark}", value=v) for mark, v in marks.items() if v]
