"""What a unit may do between fights, and where its walk is cut short."""

from engine import actions as kinds
from engine import fog
from engine.actions import Action
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.weapons import carried
from engine.refusal import Refusal
from engine.space import has_room
from engine.systems.registry import system_of
from engine.unit import Unit

ON_THE_MAP = (
    *(kinds.Move, kinds.Door, kinds.Face, kinds.Fly, kinds.Dive, kinds.SetMode),
    *(kinds.Mount, kinds.Dismount),
)
"""The actions that change only where a unit is, or a door."""
_PEACEFUL = (kinds.Heal, kinds.Ward, kinds.Sense, kinds.Seek, kinds.Minor, kinds.Do)
_OF_A_TURN = (kinds.Wait, kinds.Delay, kinds.End)


def check_peaceful(battle: Battle, unit: Unit, action: Action) -> None:
    if isinstance(action, ON_THE_MAP):
        return
    if not system_of(battle.rules).profile.fights:
        raise Refusal("not_now", "only_a_map")
    if isinstance(action, _OF_A_TURN):
        raise Refusal("not_now", "no_turns")
    if not isinstance(action, _PEACEFUL) and not _helps(battle, unit, action):
        raise Refusal("not_now", "exploring")


def _helps(battle: Battle, unit: Unit, action: Action) -> bool:
    if isinstance(action, kinds.Attack):
        spell = carried(unit, action.weapon) if action.weapon else None
        if spell is None or spell.area or not (spell.harmless or spell.teleport):
            return False
    elif isinstance(action, kinds.Maneuver):
        return action.verb == "stabilise"
    elif not isinstance(action, kinds.Support | kinds.UseSkill):
        return False
    targets = (action.target,) if isinstance(action, kinds.UseSkill) else action.targets
    return not any(enemy.id in targets for enemy in battle.enemies(unit))


def until_sighting(battle: Battle, body: Unit, path: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """An explorer's path, up to the cell from which it sees an enemy that fog covered."""
    if not battle.exploring or not fog.on_players_side(battle, body):
        return path
    lurking = {enemy.id for enemy in battle.enemies(body) if enemy.fogged}
    for place, cell in enumerate(path[1:-1] if lurking else (), start=1):
        sighted = (unit.id for unit in fog.sighted_from(battle, body, cell))
        if not lurking.isdisjoint(sighted) and has_room(battle, body, cell):
            return path[: place + 1]
    return path
