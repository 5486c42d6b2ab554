"""A colour and a shape for each team, so that neither alone has to tell them apart."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bot.render import palette
from bot.render.lattice import regular, turned
from bot.render.palette import BLACK, WHITE, Colour
from engine.battle import Base, Battle
from engine.board.grid import Point
from engine.unit import Unit
from engine.views import seen_and_hidden

SHAPES: dict[str, list[Point]] = {
    "circle": regular(40, 1.02),
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "hexagon": turned(regular(6, 1.1), 30),
    "shield": [(-0.92, -0.9), (0.92, -0.9), (0.92, 0.4), (0, 1.12), (-0.92, 0.4)],
    "shogi": [(0, -1.12), (0.76, -0.68), (0.98, 0.92), (-0.98, 0.92), (-0.76, -0.68)],
    "diamond": regular(4, 1.22),
    "cup": [(-1.05, -0.85), (1.05, -0.85), (0.68, 0.9), (-0.68, 0.9)],
    "burst": [
        (x * (1.14 - i % 2 * 0.26), y * (1.14 - i % 2 * 0.26))
        for i, (x, y) in enumerate(regular(16))
    ],
    "flag": [(-0.72, -0.88), (1.08, -0.88), (0.72, 0.88), (-1.08, 0.88)],
    "spool": [(-1, -0.9), (1, -0.9), (0.76, 0), (1, 0.9), (-1, 0.9), (-0.76, 0)],
    "octagon": turned(regular(8, 1.05), 22.5),
}


class Livery(NamedTuple):
    colour: Colour
    ink: Colour
    shape: str


NEUTRAL = Livery(palette.mix(BLACK, WHITE, 14 / 18), BLACK, "octagon")
_NAMED: dict[Livery, str] = {
    Livery(palette.BLUE, WHITE, "circle"): r"\bblue\b|青|蒼|^あお|ブルー",
    Livery(palette.RED, WHITE, "square"): r"\bred\b|赤|紅|^あか|レッド",
    Livery(palette.GREEN, WHITE, "hexagon"): r"\bgreen\b|緑|^みどり|グリーン",
    Livery(palette.GOLD, BLACK, "shield"): r"\b(yellow|gold)\b|黄|^きいろ|イエロー",
    Livery(palette.PURPLE, WHITE, "shogi"): r"\b(purple|violet)\b|紫|^むらさき|パープル",
    Livery(palette.ORANGE, BLACK, "diamond"): r"\borange\b|橙|オレンジ",
    Livery(palette.CYAN, BLACK, "cup"): r"\bcyan\b|水色|シアン",
    Livery(palette.PINK, BLACK, "burst"): r"\bpink\b|桃|ピンク",
    Livery(palette.mix(BLACK, WHITE, 2 / 18), WHITE, "flag"): r"\bblack\b|黒|^くろ|ブラック",
    Livery(WHITE, BLACK, "spool"): r"\bwhite\b|白|^しろ|ホワイト",
}
_BLUE, _RED, *_ = _LIVERIES = tuple(_NAMED)
_CUSTOMARY = {
    _BLUE: r"^(pcs?|party|players?|heroes|allies)$|味方|自軍|プレイヤー",
    _RED: r"^(npcs?|enemy|enemies|foes?|monsters?)$|敵|エネミー",
}


def liveries_of(battle: Battle) -> dict[str | None, Livery]:
    """A team that is wholly hidden chooses last, so the GM sees the colours that players do."""
    seen, hidden = seen_and_hidden(battle)
    known = _teams_of((*seen, *battle.bases))
    return _liveries(known, tuple(team for team in _teams_of(hidden) if team not in known))


def _teams_of(members: Iterable[Unit | Base]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.team for each in members if each.team is not None))


@lru_cache(maxsize=1024)
def _liveries(*groups: tuple[str, ...]) -> dict[str | None, Livery]:
    given: dict[str | None, Livery] = {None: NEUTRAL}
    for teams in groups:
        for livery, pattern in (*_NAMED.items(), *_CUSTOMARY.items()):
            named = (t for t in teams if t not in given and re.search(pattern, _folded(t)))
            if livery not in given.values() and (team := next(named, None)):
                given[team] = livery
        for team in teams:
            if team not in given:
                given[team] = _spare(list(given.values()))
    return given


def _folded(team: str) -> str:
    return unicodedata.normalize("NFKC", team).casefold().replace("_", " ")


def _spare(taken: list[Livery]) -> Livery:
    """Past ten teams, colours come round again in other shapes."""
    count = len(_LIVERIES)
    pairs = (
        livery._replace(shape=_LIVERIES[(i + shift) % count].shape)
        for shift in range(count)
        for i, livery in enumerate(_LIVERIES)
    )
    return next((livery for livery in pairs if livery not in taken), _LIVERIES[len(taken) % count])
