"""Whether a battle has been won, and by whom."""

from typing import NamedTuple

from engine import fog
from engine.battle import Battle, Goal
from engine.board.masks import unpacked
from engine.corrections import contested
from engine.goals import achieved


class Verdict(NamedTuple):
    teams: tuple[str, ...]
    """Allies win together. Empty if nobody is left."""
    goal: Goal | None = None
    """None: their enemies are all down."""


def verdict(battle: Battle) -> Verdict | None:
    """Of a true battle, the truth. Of a view, what its reader can be sure of."""
    if goal := achieved(battle):
        allies = (u.team for u in battle.units if u.team and battle.allied(u.team, goal.team))
        return Verdict(tuple(dict.fromkeys((goal.team, *allies))), goal)
    if not _routed(battle) or _fog_may_hide_more(battle):
        return None
    return Verdict(tuple(dict.fromkeys(unit.team for unit in battle.standing if unit.team)))


def decided(battle: Battle) -> bool:
    return verdict(battle) is not None


def fought_out(battle: Battle) -> bool:
    """It is decided, or nobody in sight is left to fight."""
    return achieved(battle) is not None or _routed(battle)


def _routed(battle: Battle) -> bool:
    """One side has fallen, and no two that stand are hostile."""
    teams = {unit.team for unit in battle.units if unit.team is not None}
    fallen = {*teams, *battle.cleared} - {unit.team for unit in battle.standing}
    return battle.started and bool(fallen) and not contested(battle)


def _fog_may_hide_more(view: Battle) -> bool:
    """Whether or not it does: a victory that came only when the fog was empty would tell."""
    if view.fog.in_sight is None or not any(fog.on_players_side(view, u) for u in view.standing):
        return False
    return not unpacked(view.board, view.fog.in_sight).all()
