"""Keeping a battle in step with its fog: who comes into sight or leaves it, and what is learnt."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine import fog
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.masks import holds
from engine.events import LostSight
from engine.play import Play
from engine.space import bearer_of, party_of
from engine.unit import Unit, UnitId


def look(play: Play, actor: UnitId | None = None) -> None:
    """Call it after anything that may change who sees what. Turns may then need to `proceed`.

    An `actor` that comes into sight in its secret turn goes on with that turn.
    """
    battle = play.battle
    if not fog.is_foggy(battle):
        for unit in battle.units:
            if unit.fogged:
                play.reveal(unit.id, wakes=False)
        return
    if battle.fog.in_sight is not None:
        return
    mask = fog.in_sight(battle)
    if battle.options.fog == "sight" and (memory := fog.having_seen(battle, mask)) != battle.fog:
        play.change(fog=memory)
    strike = battle.defence and battle.defence.strike
    engaged = (strike.attacker, strike.target) if strike else ()
    shown = {
        bearer_of(battle, unit).id
        for unit in battle.units
        if unit.id in engaged or fog.touches(battle, mask, unit)
    }
    for unit in battle.units:
        if bearer_of(battle, unit).id not in shown:
            vanish(play, unit.id)
        elif unit.fogged:
            play.reveal(unit.id, wakes=False, interrupts=unit.id == actor)
        elif not unit.hidden and not unit.met:
            play.update(unit.id, met=True)


def looked(battle: Battle) -> Battle:
    """A battle that nobody has been shown yet, with its fog in place."""
    play = Play(battle)
    look(play)
    return play.battle


def vanish(play: Play, unit: UnitId) -> None:
    """Fog closes over a unit, with whatever it rides or carries."""
    for member in party_of(play.battle, bearer_of(play.battle, play[unit])):
        if not member.hidden:
            if member.met:
                play.emit(LostSight(member.id))
            play.update(member.id, hidden=True, fogged=True)


def strays(battle: Battle, unit: Unit, path: Sequence[Cell]) -> bool:
    """Whether telling of a visible unit's move would tell of what is under the fog."""
    if not fog.is_foggy(battle) or unit.hidden or fog.on_players_side(battle, unit):
        return False
    body, known = bearer_of(battle, unit), fog.known(battle)
    if any(fog.on_players_side(battle, member) for member in party_of(battle, body)):
        return False
    there = fog.moved(battle, body, path[-1])
    unknown_ground = not all(holds(battle.board, known, cell) for cell in path[1:])
    return unknown_ground or fog.out_of_sight(there, there.by_id[body.id])


def learn(play: Play, mask: bytes) -> None:
    """Adds cells to those remembered, leaving the ones known already as they were last seen."""
    if mask:
        old = play.battle.fog
        play.change(fog=replace(old, seen=fog.union(old.seen, mask)))


def show_area(play: Play, mask: bytes) -> None:
    """Under `sight` that is as good as a map of it: the ground, and nobody on it."""
    seen = fog.having_seen(play.battle, mask)
    play.change(fog=replace(seen, shown=fog.union(seen.shown, mask)))
    look(play)


def cover_area(play: Play, mask: bytes) -> None:
    old = play.battle.fog
    play.change(fog=replace(old, seen=fog.less(old.seen, mask), shown=fog.less(old.shown, mask)))
    look(play)


def dormant(battle: Battle, unit: Unit) -> bool:
    """Whether an NPC under fog has yet to be seen, hurt or woken, and so has all of its squad."""
    if not fog.is_foggy(battle) or not unit.hidden or unit.player:
        return False
    squad = (u for u in battle.units if unit.squad and (u.squad, u.team) == (unit.squad, unit.team))
    return not any(member.met or member.awake for member in (unit, *squad))


def recall(play: Play, edges: Sequence[tuple[Cell, Cell]]) -> None:
    """The players are told what these edges now are, wherever they stand."""
    old, told = play.battle.fog, {frozenset(pair) for pair in edges}
    stale = tuple(edge for edge in old.edges if frozenset(edge[:2]) not in told)
    play.change(fog=replace(old, edges=stale))
