"""Bringing units that were waiting on one map into the walls of another."""

from engine.board.rooms import rooms_of
from engine.combat.harm import put_party
from engine.corrections import move_hidden_aside
from engine.events import Placed
from engine.play import Play
from engine.space import nearest_room
from engine.views import placing_view


def gather(play: Play) -> None:
    """Moves whoever is outside the main room to its nearest free cell."""
    board, before = play.battle.board, play.battle
    if not (rooms := rooms_of(board)).divided:
        return
    room = rooms.main_room()
    for unit in sorted(before.units, key=lambda unit: unit.hidden):
        if unit.riding is None and not room.holds[board.index(unit.at)]:
            seen = play.battle if unit.hidden else placing_view(play.battle)
            if at := nearest_room(seen, unit, rooms.nearest_in(room, unit.at)):
                put_party(play, unit, at)
                play.emit(Placed(unit.id, at))
    move_hidden_aside(play, before)
