"""The GM shows and hides things: a unit, an area under fog, or a secret door."""

from bot.access.secrecy import is_secret
from bot.commands.gm.targets import TARGETS, given_units
from bot.commands.registry import Param, command
from bot.language.accounting import nothing_more, unused
from bot.language.keywords import keyword, spelling, without_particles
from bot.language.places import cell_at
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.areas import Area, areas_and_words, cells_in, edges_between
from bot.referee.change import Stage
from bot.referee.mapping import redraw
from engine import corrections, fog, sighting
from engine.board.cell import Cell
from engine.board.masks import mask_of
from engine.board.terrain import EdgeKind
from engine.refusal import Refusal
from engine.views import public_view


async def _things(call: Call) -> list[str]:
    edges = call.battle.board.layout.edges if call.is_gm else ()
    doors = [f"{edge.a}|{edge.b}" for edge in edges if edge.kind == "secret_door"]
    everything = [spelling("all", call.words)] if fog.is_foggy(call.battle) else []
    assert TARGETS.complete is not None
    return [*await TARGETS.complete(call), *doors, *everything]


_WHAT = Param("unit", complete=_things)


@command("hide", "gm", _WHAT)
async def hide(call: Call) -> Outcome:
    stage = Stage.of(call)
    if areas := _areas(call):
        return _on_the_map(stage, areas, showing=False)
    for unit in given_units(call):
        stage.tell(Note("correct.hidden", unit=unit), unit)
        corrections.hide(stage.play, unit.id)
    return stage.close()


@command("reveal", "gm", _WHAT)
async def reveal(call: Call) -> Outcome:
    stage = Stage.of(call)
    if areas := _areas(call):
        return _on_the_map(stage, areas, showing=True)
    units = given_units(call)
    if not is_secret(call.battle, *units):
        raise Refusal("not_now", "not_hidden", unit=units[0])
    for unit in units:
        if fog.out_of_sight(call.battle, unit):
            stage.tell(Note("fog.still_covered", unit=unit), unit)
        stage.play.give_away(unit.id, interrupts=False)
    return stage.close()


def _areas(call: Call) -> list[Area]:
    """None where the words are a unit's name."""
    board, text = call.battle.board, without_particles(call.args)
    if not text:
        raise Refusal("not_understood", "name_a_unit")
    if any(fold(unit.name) == fold(text) for unit in call.battle.units):
        return []
    if keyword(text, "all") and fog.is_foggy(call.battle):
        return [Area(Cell(0, 0), ":", Cell(board.width - 1, board.height - 1))]
    lone_cell = (found := cell_at(fold(text), 0)) and found[0] == len(fold(text))
    if not found or (lone_cell and not fog.is_foggy(call.battle)):
        return []
    areas, words = areas_and_words(text)
    nothing_more(" ".join(word for word in words if not keyword(word, "and")))
    return areas


def _on_the_map(stage: Stage, areas: list[Area], *, showing: bool) -> Outcome:
    call, battle = stage.call, stage.play.battle
    cells = cells_in(battle, areas)
    if all(area.mark == "|" for area in areas):
        _doors(stage, edges_between(battle.board, areas), showing)
        return stage.close()
    if edge := next((area for area in areas if area.mark == "|"), None):
        raise unused(f"{edge.first}|{edge.last}")
    if not fog.is_foggy(battle):
        raise Refusal("not_now", "no_fog", prefix=call.prefix)
    mask = mask_of(battle.board, cells)
    stage.tell(Note("fog.shown" if showing else "fog.covered", count=len(cells)))
    (sighting.show_area if showing else sighting.cover_area)(stage.play, mask)
    if not showing and fog.less(mask, fog.known(stage.play.battle)) != mask:
        stage.tell(Note("fog.still_seen"))
    return stage.close()


def _doors(stage: Stage, pairs: list[tuple[Cell, Cell]], showing: bool) -> None:
    battle = stage.play.battle
    kinds = {(edge.a, edge.b): edge.kind for edge in battle.board.layout.edges}
    for a, b in pairs:
        kind = kinds.get((min(a, b), max(a, b)))
        if kind not in (("secret_door",) if showing else ("door", "open_door")):
            reason = "no_secret_door" if showing else "no_door_to_hide"
            raise Refusal("not_now", reason, edge=f"{a}|{b}")
    new: EdgeKind = "door" if showing else "secret_door"
    names = [f"{a}|{b}" for a, b in pairs]
    known = all(pair in public_view(battle).board.edges for pair in pairs)
    told = Note("fog.door_found" if showing else "fog.door_hidden", edges=names)
    board = battle.board.with_edges(dict.fromkeys(pairs, new))
    redraw(stage, board, told, secret=not (showing and known))
    if showing:
        sighting.recall(stage.play, pairs)
