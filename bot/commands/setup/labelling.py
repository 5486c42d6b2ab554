"""Names on the map, and its roof."""

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.values import label as read_label
from bot.language.accounting import misused
from bot.language.keywords import keyword, spelling
from bot.language.places import cell_at, read_cell, read_direction
from bot.language.quoting import unquoted
from bot.language.text import Folded
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.mapping import redraw
from engine import fog, limits
from engine.board.cell import Cell
from engine.board.map import Label
from engine.refusal import Refusal
from engine.setup import off_board

_WAYS = completion.offering(lambda call: (spelling(k, call.words) for k in ("hidden", "remove")))
_SWITCH = completion.offering(lambda call: (spelling(k, call.words) for k in ("on", "off")))


@command(
    "label",
    "gm",
    Param("cell"),
    Param("label", required=False, quoted=True),
    Param("label_way", required=False, complete=_WAYS),
)
async def label(call: Call) -> Outcome:
    """A cell has one label for everyone and one for the GM, so that neither displaces the other."""
    cell, text, way = _parts(call)
    board, stage = call.battle.board, Stage.of(call)
    old = board.layout.labels
    if way == "remove":
        gone = [one for one in old if one.cell == cell and text in ("", one.text)]
        if not gone:
            raise Refusal("not_now", "no_label", cell=cell)
        labels, told = [one for one in old if one not in gone], Note("label.removed", cell=cell)
        hidden = all(one.hidden for one in gone)
    else:
        hidden = way == "hidden"
        others = (o for o in old if o.cell != cell or (o.hidden != hidden and o.text != text))
        labels = [*others, Label(cell, text, hidden)]
        told = Note("label.hidden" if hidden else "label.set", cell=cell, text=text)
    if len(labels) > limits.LABELS:
        raise Refusal("too_big", "too_many_labels", limit=limits.LABELS)
    labels.sort(key=lambda one: (one.cell, one.hidden))
    secret = hidden or not fog.is_known(call.battle, cell)
    redraw(stage, board.changed(labels=tuple(labels)), told, secret=secret)
    return stage.close()


def _parts(call: Call) -> tuple[Cell, str, str | None]:
    usage = Refusal("not_understood", "label_how", prefix=call.prefix)
    folded = Folded(call.args)
    if (found := cell_at(folded.text, 0)) is None:
        raise misused(call.args, usage)
    end, cell = found
    if cell not in call.battle.board:
        raise off_board(call.battle, cell)
    words = call.args[len(folded.original(0, end)) :].removeprefix("に").split()
    way = keyword(words[-1], "hidden", "remove") if words else None
    text = unquoted(" ".join(words[:-1] if way else words))
    if not text and way != "remove":
        raise usage
    if len(text) > limits.NAME_LENGTH:
        raise Refusal("too_big", "long_name", limit=limits.NAME_LENGTH)
    if read_cell(text) or read_direction(text):
        raise Refusal("not_understood", "label_like_place", text=text)
    return cell, text and read_label(text), way


@command("indoors", "gm", Param("indoors", required=False, complete=_SWITCH))
async def indoors(call: Call) -> Outcome:
    switch = keyword(call.args, "on", "off") if call.args else "on"
    if switch is None:
        raise misused(call.args, Refusal("not_understood", "indoors_how", prefix=call.prefix))
    stage, board = Stage.of(call), call.battle.board.changed(indoors=switch == "on")
    redraw(stage, board, Note(f"fog.indoors_{switch}"), secret=False)
    return stage.close()
