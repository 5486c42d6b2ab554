"""An ability that takes its caster to a cell without crossing the ground between."""

from engine.acts.draft import Draft
from engine.bases import capture_base
from engine.board.cell import Cell
from engine.combat.abilities import cells_in
from engine.combat.harm import find_footing, put_party
from engine.combat.sight import sight_between
from engine.events import Placed
from engine.play import Play
from engine.refusal import Refusal
from engine.setup import check_place, off_board
from engine.systems.registry import system_of
from engine.unit import Weapon


def teleport(draft: Draft, weapon: Weapon, to: Cell | None) -> None:
    """To a free cell that the caster sees. It draws no blows."""
    assert weapon.teleport is not None
    battle, unit = draft.battle, draft.unit
    if to is None:
        raise Refusal("not_understood", "teleport_where", name=weapon.name)
    if to not in battle.board:
        raise off_board(battle, to)
    if to == unit.at:
        raise Refusal("unreachable", "already_there", unit=unit, cell=to)
    there = unit.changed(at=to, riding=None)
    apart, reach = (
        battle.board.grid.distance(unit.at, to),
        cells_in(weapon.teleport, battle.options),
    )
    if apart > reach:
        draft.uphold(
            Refusal("out_of_range", "out_of_range", target=to, distance=apart, reach=reach)
        )
    sight = sight_between(battle, unit, there, screens=())
    if not sight.clear or battle.board.unknown(to) or "blinded" in unit.conditions:
        draft.uphold(Refusal("no_line_of_sight", "teleport_unseen", unit=unit, cell=to))
    check_place(battle, there, to)

    def change(play: Play) -> None:
        system_of(battle.rules).attacks.use_up(play, unit.id, weapon)
        play.update(unit.id, riding=None)
        put_party(play, play[unit.id], to)
        play.emit(Placed(unit.id, to))
        find_footing(play, unit.id)
        capture_base(play, unit.id)

    draft.step.change, draft.step.uncertain = change, True
