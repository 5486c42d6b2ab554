"""A scene in words: a picture's alt text, and the key of a text board."""

from collections.abc import Iterator
from functools import lru_cache

from bot.present.units import team_name
from bot.render.badges import states_of
from bot.render.fog import covered, is_known
from bot.render.highlights import areas_of, legend_key
from bot.render.window import Window, bounds, subject, units_in
from bot.scene import Scene
from bot.words import Words, words_for
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.masks import unpacked
from engine.systems.registry import system_of
from engine.unit import Unit

ALT_LENGTH = 1024
"""The most that Discord takes."""
_ROOM_FOR_THE_REST = 24
_cell_name = lru_cache(maxsize=4096)(Cell.__str__)


def describe(scene: Scene, window: Window) -> str:
    """The most useful first, as it is cut to length."""
    words = words_for(scene.lang)
    gap, comma = words("picture.alt.gap"), words("list.comma")
    text = gap.join(_opening(scene, window, words))
    units = units_shown(scene, window)
    for told, unit in enumerate(units):
        facts = comma.join(unit_facts(scene.battle, unit, words))
        line = words("picture.alt.unit", unit=unit.name, facts=facts)
        if len(text) + len(line) > ALT_LENGTH - _ROOM_FOR_THE_REST:
            rest = gap + words("picture.more", count=len(units) - told)
            return text[: ALT_LENGTH - len(rest)] + rest
        text += gap + line
    return text[:ALT_LENGTH]


def units_shown(scene: Scene, window: Window) -> list[Unit]:
    """The nearest to the scene's subject first."""
    battle, centre = scene.battle, subject(scene)
    units = [unit for unit, _ in units_in(battle, window)]
    if centre is not None:
        measure = battle.board.grid.distance
        units.sort(key=lambda unit: (unit is not centre, measure(unit.at, centre.at)))
    return units


def unit_facts(battle: Battle, unit: Unit, words: Words) -> list[str]:
    team = [team_name(unit.team, words)] if unit.team else []
    health = [_health(battle, unit, words)] if system_of(battle.rules).profile.keeps_hp else []
    facts = [_cell_name(unit.at), *team, *health]
    if battle.options.facing and not unit.down:
        facts.append(_facing(words, unit.facing))
    if unit.hidden:
        facts.append(words("picture.legend.hidden"))
    return facts + states_of(battle, unit, words)


def _health(battle: Battle, unit: Unit, words: Words) -> str:
    if unit.down:
        return words("picture.legend.down")
    if unit.veiled:
        return words(f"hp_band.{unit.hp}")
    key = "picture.troops" if battle.rules.counts_troops else "picture.hp"
    extra = f"+{unit.extra_hp}" if unit.extra_hp else ""
    return _figure(words, key, unit.hp, unit.stat("max_hp")) + extra


@lru_cache(maxsize=4096)
def _figure(words: Words, key: str, hp: int, most: int) -> str:
    return words(key, hp=hp, most=most)


@lru_cache(maxsize=64)
def _facing(words: Words, direction: Direction) -> str:
    return words("picture.facing", direction=direction)


def _corners(window: Window) -> dict[str, str]:
    left, top, right, bottom = window
    return {"first": _cell_name(Cell(left, top)), "last": _cell_name(Cell(right - 1, bottom - 1))}


def _opening(scene: Scene, window: Window, words: Words) -> Iterator[str]:
    battle, board = scene.battle, scene.battle.board
    grid = "square" if board.grid.kind == "square" else "hex"
    yield words(f"picture.alt.{grid}", width=board.width, height=board.height, **_corners(window))
    if battle.current:
        yield words("picture.alt.turn", round=battle.round, unit=battle.current)
    if (focus := subject(scene)) and focus is not battle.current:
        yield words("picture.alt.focus", unit=focus)
    for style, cells in areas_of(scene.overlay):
        name = words(legend_key(style.name, battle.options))
        yield words("picture.alt.area", name=name, count=len(cells), **_corners(bounds(cells)))
    if unseen := covered(scene):
        flags = unpacked(board, unseen)[window.top : window.bottom, window.left : window.right]
        if count := int(flags.sum()):
            name = words("picture.legend.unseen")
            yield words("picture.alt.area", name=name, count=count, **_corners(window))
    for name, items in remarks(scene, window, words):
        yield words("picture.alt.remark", name=name, items=items)


def remarks(scene: Scene, window: Window, words: Words) -> Iterator[tuple[str, list[str]]]:
    """The highlights that are not areas: each one's name, and whom or where it marks."""
    overlay, units = scene.overlay, scene.battle.by_id
    damage = [(units[unit], amount) for unit, amount in overlay.damage if unit in units]
    written = scene.battle.board.layout.labels
    labels = [
        label for label in written if window.holds(label.cell) and is_known(scene, label.cell)
    ]
    lists = {
        "target": [
            units[unit].name + ("" if chance is None else f" {chance}%")
            for unit, chance in overlay.targets
            if unit in units
        ],
        "blocked": [units[unit].name for unit in overlay.blocked if unit in units],
        "caught": [units[unit].name for unit in overlay.caught if unit in units],
        "path": [f"{overlay.path[0]}→{overlay.path[-1]}"] if overlay.path[1:] else [],
        "damage": [f"{unit.name} {amount}" for unit, amount in damage if amount >= 0],
        "healing": [f"{unit.name} {-amount}" for unit, amount in damage if amount < 0],
        "goal": [str(cell) for cell, _ in scene.goals if is_known(scene, cell)],
        "label": [f"{label.text} {label.cell}" for label in labels if not label.hidden],
        "hidden_label": [f"{label.text} {label.cell}" for label in labels if label.hidden],
    }
    return ((words(f"picture.legend.{key}"), items) for key, items in lists.items() if items)
