"""A battle as plain data that gives back exactly that battle. Nobody edits it by hand."""

from typing import Any

import msgspec

from engine.battle import Battle
from engine.board.map import Board, Layout


def snapshot_of(battle: Battle) -> dict[str, Any]:
    snapshot: dict[str, Any] = msgspec.to_builtins(
        battle.changed(board=battle.board.layout), str_keys=True
    )
    return snapshot


def battle_from(snapshot: dict[str, Any]) -> Battle:
    board = Board(msgspec.convert(snapshot["board"], Layout, str_keys=True))
    return msgspec.convert(snapshot | {"board": board}, Battle, str_keys=True)
