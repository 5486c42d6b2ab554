"""Changing a map of which the players know only a part."""

from bot.model.outcome import Note, Part
from bot.referee.change import Stage
from engine import corrections
from engine.board.map import Board
from engine.sighting import look
from engine.views import public_view


def redraw(stage: Stage, board: Board, what: Part, *, secret: bool) -> None:
    """Of a `secret` change, the channel is shown only as much as is in its sight."""
    before = public_view(stage.play.battle).board
    stage.tell(what, secret=secret)
    corrections.change_board(stage.play, board)
    look(stage.play)
    if secret and public_view(stage.play.battle).board != before:
        stage.tell(Note("fog.map_changed"))
