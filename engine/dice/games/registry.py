"""The game systems, and finding one by name."""

import unicodedata
from collections.abc import Iterable, Mapping

from engine.dice.games import cthulhu, cthulhu7, double_cross, log_horizon, sword_world
from engine.dice.games.system import GameDice
from engine.refusal import Refusal

SYSTEMS: dict[str, GameDice] = {
    system.id: system
    for system in (
        cthulhu.SYSTEM,
        cthulhu7.SYSTEM,
        sword_world.SYSTEM,
        double_cross.SYSTEM,
        log_horizon.SYSTEM,
    )
}

_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def find_system(name: str, names: Mapping[str, Iterable[str]]) -> GameDice:
    """By its id or one of its `names`, whatever the width, case, kana and punctuation."""
    wanted = _folded(name)
    for system in SYSTEMS.values():
        if wanted in map(_folded, (system.id, *names.get(system.id, ()))):
            return system
    raise Refusal("not_understood", "dice_unknown_system", name=name[:40], systems=list(SYSTEMS))


def _folded(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_HIRAGANA)
    return "".join(filter(str.isalnum, plain))
