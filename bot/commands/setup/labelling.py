"""Names on the map, and its roof."""

import re

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.values import label as read_label
from bot.language.accounting import misused, unused
from bot.language.asides import check_only_a_name, not_a_name, take_secrecy
from bot.language.keywords import as_named, keyword, spelling
from bot.language.places import cell_at, read_cell, read_direction
from bot.language.quoting import is_quoted, unquoted, words_of
from bot.language.text import Folded
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from bot.referee.mapping import redraw
from engine import fog, limits
from engine.board.cell import Cell
from engine.board.editing import labelled, labels_of
from engine.refusal import Refusal
from engine.setup import off_board

_ASIDE = re.compile(r"([(（](?:隠[^)）]*|非表示|秘密|hidden|secret)[)）])$")
_ERASING = re.compile(r"\s*を(?:消す|消して|削除|外す)$")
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
    cell, text, way = _parts(call)
    board, stage = call.battle.board, Stage.of(call)
    public, private = labels_of(board, hidden=False), labels_of(board, hidden=True)
    was = public.get(cell), private.get(cell)
    for labels in (public, private):
        if cell in labels and text in ("", labels[cell]):
            del labels[cell]
    if way == "remove":
        if was == (public.get(cell), private.get(cell)):
            raise Refusal("not_now", "no_label", cell=cell)
        told, for_gm = Note("label.removed", cell=cell), was[0] == public.get(cell)
    else:
        for_gm = way == "hidden"
        (private if for_gm else public)[cell] = text
        told = Note("label.hidden" if for_gm else "label.set", cell=cell, text=text)
    if len(public) + len(private) > limits.LABELS:
        raise Refusal("too_big", "too_many_labels", limit=limits.LABELS)
    secret = for_gm or not fog.is_known(call.battle, cell)
    redraw(stage, labelled(board, public, private), told, secret=secret)
    return stage.close()


def _parts(call: Call) -> tuple[Cell, str, str | None]:
    usage = Refusal("not_understood", "label_how", prefix=call.prefix)
    folded = Folded(call.args)
    if (found := cell_at(folded.text, 0)) is None:
        raise misused(call.args, usage)
    end, cell = found
    if cell not in call.battle.board:
        raise off_board(call.battle, cell)
    secret, rest = take_secrecy(call.args[len(folded.original(0, end)) :].removeprefix("に"))
    words = words_of(_ERASING.sub(" 削除", _ASIDE.sub(r" \1", rest)))
    if len(words) > 1 and read_cell(words[0].lstrip(":：-|,、と")):
        raise unused(words[0])  # A label is of one cell.
    way, words = _take_way(words)
    way = way or ("hidden" if secret else None)
    _check_one_label(words)
    if len(words) > 1 and is_quoted(words[0]):
        raise unused(" ".join(words[1:]))
    text = unquoted(as_named(" ".join(words)))
    if not text and way != "remove":
        raise usage
    if len(text) > limits.NAME_LENGTH:
        raise Refusal("too_big", "long_name", limit=limits.NAME_LENGTH)
    if read_cell(text) or read_direction(text):
        raise Refusal("not_understood", "label_like_place", text=text)
    return cell, text and read_label(text), way


def _check_one_label(words: list[str]) -> None:
    """`Stairs to B2` is one, and `Pit and D7 Altar` two."""
    check_only_a_name(" ".join(words))
    for at in range(1, len(words) - 1):
        if read_cell(words[at]) and not keyword(words[at - 1], "particle"):
            raise not_a_name(" ".join(words[at:]))


def _take_way(words: list[str]) -> tuple[str | None, list[str]]:
    """Any word of secrecy makes it the GM's, unless a capital shows it to be part of the name."""
    if words and keyword(words[-1], "remove"):
        return "remove", words[:-1]

    def is_secrecy(word: str) -> bool:
        told = keyword(word.strip("()（）").removesuffix("専用"), "hidden", "gm")
        return bool(told) and (word is words[-1] or not word.istitle())

    name = [word for word in words if not is_secrecy(word)]
    return "hidden" if len(name) < len(words) else None, name


@command("indoors", "gm", Param("indoors", required=False, complete=_SWITCH))
async def indoors(call: Call) -> Outcome:
    switch = keyword(call.args, "on", "off") if call.args else "on"
    if switch is None:
        raise misused(call.args, Refusal("not_understood", "indoors_how", prefix=call.prefix))
    stage, board = Stage.of(call), call.battle.board.changed(indoors=switch == "on")
    redraw(stage, board, Note(f"fog.indoors_{switch}"), secret=False)
    return stage.close()
