"""Draws a picture of everything that the renderer can show: `python -m bot.render.gallery DIR`."""

from collections.abc import Collection, Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from bot.formats import catalog
from bot.present import overlays
from bot.render import samples
from bot.render.picture import draw
from bot.render.replay import animate
from bot.scene import Overlay, Scene
from bot.words import Lang
from engine.actions import Move
from engine.applying import apply
from engine.battle import Battle
from engine.board.grid import GRIDS
from engine.dice.rolling import Dice
from engine.planning import plan
from engine.play import Play
from engine.setup import add_unit
from engine.turns.order import end_turn, start
from engine.views import View, gm_view

_REPLAY_BYTES = 2**20
_REPLAY_TURNS = 6


def write_gallery(folder: Path, names: Collection[str] = (), *, dark: bool = False) -> list[Path]:
    """Writes the pictures with these names, or all of them."""
    folder.mkdir(parents=True, exist_ok=True)
    images, scenes = samples.sample_images(), dict(_scenes())
    if dark:
        scenes = {name: replace(scene, theme="dark") for name, scene in scenes.items()}
    pictures = {name: draw(scenes[name], images) for name in scenes if not names or name in names}
    if not names or "replay" in names:
        pictures["replay"] = animate(list(_advance()), images, _REPLAY_BYTES)
    files = {folder / (name + Path(p.name).suffix): p.data for name, p in pictures.items()}
    for path, data in files.items():
        path.write_bytes(data)
    return list(files)


def _scenes() -> Iterator[tuple[str, Scene]]:
    for name in catalog.scenario_names():
        yield name, _turn(_started(catalog.shipped_scenario(name, "ja")))
        yield f"{name}-en", _turn(_started(catalog.shipped_scenario(name, "en")), "en")
    for name in catalog.arena_names():
        yield f"arena-{name}", _turn(_started(_populated(catalog.arena(name, "ja"))))
    for grid in GRIDS:
        yield f"terrain-{grid}", _turn(samples.every_terrain(grid), "en")
    demo = _started(catalog.shipped_scenario("demo", "en"))
    aiming = overlays.targets_overlay(demo, demo.units[1])
    yield "targets-dark", Scene(battle=demo, overlay=aiming, lang="en", theme="dark")
    hexes = _started(catalog.shipped_scenario("wargame", "ja"))
    yield "zones", Scene(battle=hexes, overlay=overlays.zone_overlay(hexes, hexes.units[0]))
    yield "tokens", Scene(battle=gm_view(samples.every_token()), lang="en")
    yield "names", Scene(battle=gm_view(samples.every_name()))
    yield from _dungeons()
    yield from _plans(_started(catalog.shipped_scenario("d20", "en")))
    yield "photo", _turn(samples.on_photo(samples.crowd(20, 12)))
    crowd = _turn(samples.crowd(60, 200), "en")
    yield "crowd", crowd
    yield "crowd-whole", replace(crowd, whole=True)
    yield "largest", Scene(battle=gm_view(samples.crowd(200, 200)), whole=True)


def _dungeons() -> Iterator[tuple[str, Scene]]:
    seen = samples.dungeon(for_gm=False)
    yield "fog", seen
    yield "fog-gm", samples.dungeon(for_gm=True)
    yield "fog-photo", replace(seen, battle=gm_view(samples.on_photo(seen.battle)))


def _plans(view: View) -> Iterator[tuple[str, Scene]]:
    mover, aim = view.units[0], view.units[-2].at
    cells = tuple(cell for cell in view.board.grid.within(aim, 1) if cell in view.board)
    caught = tuple(unit.id for unit in view.units if unit.at in cells)
    yield "area", Scene(battle=view, overlay=Overlay(area=cells, caught=caught), lang="en")
    risky = plan(view, mover.id, [Move("run", overlays.turn_overlay(view).provoking[0])])
    yield "provoking", Scene(battle=view, overlay=overlays.plan_overlay(risky), lang="en")


def _turn(battle: Battle, lang: Lang = "ja") -> Scene:
    view = gm_view(battle)
    return Scene(battle=view, overlay=overlays.turn_overlay(view), lang=lang)


def _started(battle: Battle) -> View:
    """The scenario's first unit goes first."""
    play = Play(battle.with_units(battle.units[0].changed(initiative=101)), Dice(seed=1))
    start(play)
    return gm_view(play.battle)


def _populated(arena: Battle) -> Battle:
    for unit in catalog.shipped_scenario("demo", "ja").units:
        arena = add_unit(arena, unit, auto_place=True)
    return arena


def _advance() -> Iterator[Scene]:
    """The demo's first turns, with everyone walking safely towards the nearest enemy."""
    play = Play(_started(catalog.shipped_scenario("demo", "en")), Dice(seed=1))
    for _ in range(_REPLAY_TURNS):
        battle, unit = gm_view(play.battle), play.battle.current
        assert unit is not None
        reach, measure = overlays.turn_overlay(battle), battle.board.grid.distance
        gaps = {
            cell: min(measure(cell, enemy.at) for enemy in battle.enemies(unit))
            for cell in reach.walk
            if cell not in reach.provoking
        }
        if gaps:
            apply(play, plan(battle, unit.id, [Move("walk", min(gaps, key=gaps.__getitem__))]))
            after = gm_view(play.battle)
            aftermath = overlays.with_aftermath(Overlay(), after, play.events)
            yield Scene(battle=after, overlay=aftermath, lang="en")
        end_turn(play, unit.id)
        play.events.clear()


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--dark", is_flag=True, help="Draw the boards in the dark theme.")
def main(folder: Path, names: tuple[str, ...], dark: bool) -> None:
    """Draw the gallery, or only the pictures NAMES, into FOLDER."""
    written = write_gallery(folder, names, dark=dark)
    for path in written:
        click.echo(path)
    if unknown := set(names) - {path.stem for path in written}:
        raise click.UsageError(f"The gallery has no picture named {', '.join(sorted(unknown))}.")


if __name__ == "__main__":
    main()
