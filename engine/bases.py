"""Taking a base, whether by moving onto it, being put there or starting a turn on it."""

from msgspec.structs import replace

from engine.events import Captured
from engine.play import Play
from engine.unit import UnitId


def capture_base(play: Play, mover: UnitId) -> None:
    unit, battle = play[mover], play.battle
    if unit.team is None or unit.riding is not None or unit.down:
        return
    for base in battle.bases:
        if base.at == unit.at and not (base.team and battle.allied(base.team, unit.team)):
            play.give_away(mover)
            taken = replace(base, team=unit.team)
            play.change(bases=tuple(taken if other is base else other for other in battle.bases))
            play.emit(Captured(mover, base.at))
