"""Maps, rulesets and pictures are stored once, by hash, and battles name them by key."""

import hashlib
from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from threading import Lock
from typing import Any, Literal
from weakref import WeakValueDictionary

import msgspec
from cachetools import LRUCache, cached
from msgspec.structs import replace

from bot.model.messages import UserId
from bot.storage import blobs
from bot.storage.mending import break_riding_cycles, with_current_rulings
from engine.battle import Battle
from engine.board.map import Board, Layout, Veil
from engine.board.veiling import under_veil
from engine.rules import Ruleset

Holder = Literal["battle", "item", "reply"]
Parts = dict[str, Layout | Ruleset | bytes]

IMAGE = "image:"
_CACHED_CELLS = 200_000
_INLINE_MASK = 512
"""Bytes. What has been seen of a bigger map is a part, as most changes leave it the same."""
_in_play = WeakValueDictionary[str, Board]()
"""However many battles are open, each keeps its map and all that has been worked out about it."""


def detach(battle: Battle, parts: Parts) -> Battle:
    """For packing only: keys stand in for the board and the rules, which move to `parts`.

    A map under fog is kept as the true one and its veil, or each step would store another map.
    """
    veil, (board, rules) = battle.board.veil, keys_of(battle)
    parts[board], parts[rules] = _whole(battle.board).layout, battle.rules
    if len(seen := battle.fog.seen) > _INLINE_MASK and not veil:
        key = f"seen:{hashlib.sha256(seen).hexdigest()}"
        parts[key] = blobs.pack(seen)
        battle = replace(battle, fog=replace(battle.fog, seen=key))
    return replace(battle, board=(board, veil) if veil else board, rules=rules)


def keys_of(battle: Battle) -> tuple[str, str]:
    """Of its map and its rules."""
    return f"board:{_whole(battle.board).digest}", f"rules:{battle.rules.digest}"


def _whole(board: Board) -> Board:
    return board.source if board.veil and board.source else board


def attach(db: Connection, battle: dict[str, Any]) -> None:
    """Puts the board and the rules back into an unpacked battle."""
    key, veil = (battle["board"], None) if isinstance(battle["board"], str) else battle["board"]
    board = _board(db, key)
    battle["board"] = under_veil(board, blobs.convert(veil, Veil)) if veil else board
    battle["rules"] = _rules(db, battle["rules"])
    if (seen := battle.get("fog", {}).get("seen", "")).startswith("seen:"):
        battle["fog"]["seen"] = blobs.document(_data(db, seen))
    break_riding_cycles(battle.get("units", []))


@cached(
    LRUCache(_CACHED_CELLS, getsizeof=lambda board: 100 + board.width * board.height),
    key=lambda db, key: key,
    lock=Lock(),
)
def _board(db: Connection, key: str) -> Board:
    if (board := _in_play.get(key)) is None:
        board = _in_play[key] = Board(blobs.unpack(_data(db, key), Layout))
    return board


@cached(LRUCache(128), key=lambda db, key: key, lock=Lock())
def _rules(db: Connection, key: str) -> Ruleset:
    return with_current_rulings(blobs.unpack(_data(db, key), Ruleset))


def _data(db: Connection, key: str) -> bytes:
    data: bytes = db.execute("SELECT data FROM parts WHERE key = ?", (key,)).fetchone()[0]
    return data


def keep(db: Connection, holder: Holder, row: int, parts: Parts, *, mend: bool = False) -> None:
    """Keeps the parts for as long as the row lasts. `mend` writes over any stored copy."""
    for key, part in parts.items():
        if use(db, holder, row, [key]) and (mend or not _exists(db, key)):
            data = part if isinstance(part, bytes) else blobs.pack(part)
            db.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", (key, data))


def use(db: Connection, holder: Holder, row: int, keys: Iterable[str]) -> int:
    """How many of the keys are new to the row."""
    sql = f"INSERT OR IGNORE INTO uses (part, {holder}) VALUES (?, ?)"
    return db.executemany(sql, [(key, row) for key in keys]).rowcount


def _exists(db: Connection, key: str) -> bool:
    return db.execute("SELECT 1 FROM parts WHERE key = ?", (key,)).fetchone() is not None


def held_images(db: Connection, holder: Holder, row: int) -> set[str]:
    rows = db.execute(f"SELECT part FROM uses WHERE {holder} = ? AND part GLOB 'image:*'", (row,))
    return {key.removeprefix(IMAGE) for (key,) in rows}


def drop_images(db: Connection, holder: Holder, row: int, digests: set[str]) -> None:
    sql = f"DELETE FROM uses WHERE {holder} = ? AND part = ?"
    db.executemany(sql, [(row, IMAGE + digest) for digest in digests])


def keep_images(
    db: Connection,
    holder: Holder,
    row: int,
    digests: set[str],
    uploads: Mapping[str, bytes],
    server: str,
    users: Iterable[UserId],
) -> None:
    """Naming a hash is not enough to get a picture: it must be uploaded, or readable already."""
    new = digests - held_images(db, holder, row) if digests else set()
    keep(db, holder, row, {IMAGE + digest: uploads[digest] for digest in new & uploads.keys()})
    brought = _readable(db, new - uploads.keys(), server, users)
    use(db, holder, row, [IMAGE + digest for digest in brought])


def images(
    db: Connection, digests: set[str], server: str, users: Iterable[UserId]
) -> dict[str, bytes]:
    return {digest: _data(db, IMAGE + digest) for digest in _readable(db, digests, server, users)}


def _readable(db: Connection, digests: set[str], server: str, users: Iterable[UserId]) -> list[str]:
    """Those in the server's battles and on its shelves, and in these users' characters."""
    sql = """
        SELECT 1 FROM uses
        LEFT JOIN battles ON battles.id = uses.battle LEFT JOIN items ON items.id = uses.item
        WHERE part = :part AND (
            battles.server = :server
            OR shelf != 'character' AND owner = :server
            OR shelf = 'character' AND owner IN (SELECT value FROM json_each(:users))
        )"""
    asker = {"server": server, "users": msgspec.json.encode(list(users)).decode()}
    return [d for d in digests if db.execute(sql, asker | {"part": IMAGE + d}).fetchone()]
