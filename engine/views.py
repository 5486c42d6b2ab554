"""The one place where secrets are removed."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, NewType, TypeVar, cast

from msgspec.structs import replace

from engine import fog
from engine.battle import Battle, Fog
from engine.board.map import Veil
from engine.board.masks import holds, inverse, mask_of
from engine.board.veiling import under_veil, without_secrets
from engine.events import Damaged, Event, Healed
from engine.play import Play
from engine.space import bearer_of
from engine.unit import Unit, UnitId

HP_BANDS = 4
_NO_FOG = Fog()

if TYPE_CHECKING:
    # mypy crashes on a NewType of a struct, so it is shown the subclass that one stands for.
    class View(Battle, frozen=True, kw_only=True):
        """A battle as someone may know it. Only this module makes one."""

else:
    View = NewType("View", Battle)

_State = TypeVar("_State", bound=Battle)


class Rehearsal(Play):
    """A play on a view. Nothing done to it can bring a secret in, so it stays a view."""

    battle: View

    def __init__(self, view: View) -> None:
        super().__init__(view)


def gm_view(battle: Battle) -> View:
    """Nothing is kept from the GM."""
    return cast(View, battle)


def public_view(battle: Battle) -> View:
    """What the channel may know of where everyone is, and of the map."""
    if fog.is_foggy(battle) and battle.fog.in_sight is None:
        return _under_fog(battle)
    return _as_explored(placing_view(battle), battle)


@fog.per_battle
def _under_fog(battle: Battle) -> View:
    return _as_explored(placing_view(battle), battle)


def placing_view(battle: Battle) -> View:
    """The visible units on the true map, where the GM puts things. It is never shown."""
    return _without(battle, lambda unit: True)


def arrival_view(battle: Battle, newcomer: Unit) -> View:
    """Where a newcomer finds its place. Only a hidden one may be turned aside by a secret."""
    return gm_view(battle) if newcomer.hidden else placing_view(battle)


def player_view(battle: Battle, player: str) -> View:
    """The public view, and the hidden units on the side of any unit of this player's."""
    own = [unit for unit in battle.units if unit.player == player]
    view = _without(battle, lambda unit: not _on_side(battle, own, unit))
    return _as_explored(view, battle, own)


def actor_view(battle: Battle, actor: Unit) -> View:
    """What a unit's actions are planned on.

    A visible unit's refusals and paths are public, so not even its hidden allies shape them.
    """
    if not actor.hidden:
        return public_view(battle)
    view = _without(battle, lambda unit: not _on_side(battle, [actor], unit))
    return _as_explored(view, battle, [actor]) if actor.player else view


def knows_the_map(battle: Battle, unit: Unit) -> bool:
    """The players' fog is not that of the GM's own units."""
    true = fog.is_foggy(battle) and battle.fog.in_sight is None
    return true and not unit.player and not fog.on_players_side(battle, unit)


def mover_view(battle: Battle, actor: Unit) -> View:
    """As `actor_view`, but a visible NPC knows the ground and the friends that fog covers."""
    if actor.hidden or not knows_the_map(battle, actor):
        return actor_view(battle, actor)
    view = _without(battle, lambda unit: not (unit.fogged and _on_side(battle, [actor], unit)))
    turns = tuple(turn for turn in view.turns if not view.by_id[turn.unit].hidden)
    return view.changed(board=without_secrets(view.board), turns=turns)


class FogCover(NamedTuple):
    """The fields of a scene by the same names."""

    unseen: bytes = b""
    remembered: bytes = b""
    fog_as_tint: bool = False


def fog_over(view: View) -> FogCover:
    if not fog.is_foggy(view):
        return FogCover()
    known = fog.known(view)
    unseen = inverse(view.board, known)
    return FogCover(unseen, fog.less(known, fog.in_sight(view)), view.fog.in_sight is None)


def veiled(view: View, player: str | None = None) -> View:
    """With `enemy_hp = bands`, blurs the HP of units that are on no player's side."""
    if view.options.enemy_hp == "exact":
        return view
    played = [u for u in view.units if u.player and (not u.hidden or u.player == player)]
    return view.with_units(*(_veil(u) for u in view.units if not _on_side(view, played, u)))


def concealed(battle: Battle, unit: Unit) -> bool:
    """Whether the channel may not know of a unit, which need not be on the board yet."""
    return unit.hidden or fog.out_of_sight(battle, unit)


def seen_and_hidden(battle: Battle) -> tuple[list[Unit], list[Unit]]:
    """Whatever units choose in this order comes out the same with the hidden ones taken away."""
    units = battle.units
    return [unit for unit in units if not unit.hidden], [unit for unit in units if unit.hidden]


def has_secrets(battle: Battle) -> bool:
    """Whether there may be units that the channel does not know of."""
    return battle.options.fog != "off" or any(unit.hidden for unit in battle.units)


def public_events(events: Iterable[Event]) -> list[Event]:
    """Those of which the channel may hear."""
    return [event for event in events if not event.secret]


def figures_veiled(battle: Battle, *units: UnitId) -> bool:
    """Whether a blow's arithmetic would give away the banded troops of any of these units."""
    if not battle.rules.counts_troops:
        return False
    seen = veiled(gm_view(battle)).by_id
    return any(unit in seen and seen[unit].veiled for unit in units)


def amount_veiled(battle: Battle, event: Damaged | Healed) -> bool:
    """Losses in a clash are a share of the troops, and healing stops at what was missing."""
    if event.secret or event.unit not in battle.by_id:
        return False
    if isinstance(event, Healed):
        return veiled(gm_view(battle)).by_id[event.unit].veiled
    return event.source is not None and figures_veiled(battle, event.unit)


def hp_band(hp: int, most: int) -> int:
    """0 is down and 4 unhurt, with thirds between."""
    return HP_BANDS if hp >= most else -(-hp * (HP_BANDS - 1) // most)


def _as_explored(view: View, true: Battle, own: Sequence[Unit] = ()) -> View:
    """With only as much of the map as the players' side, and their `own` units, have found."""
    if view.fog.in_sight is not None:
        return view
    if not fog.is_foggy(view):
        plain = not view.board.has_secrets and view.fog == _NO_FOG
        return view if plain else view.changed(board=without_secrets(view.board), fog=_NO_FOG)
    board, others = view.board, [unit for unit in own if not fog.on_players_side(true, unit)]
    now = fog.in_sight(true, others)
    # One that has struck out of the dark is seen for a moment, with the ground under it.
    if exposed := [unit.at for unit in view.units if not fog.touches(true, now, unit)]:
        now = fog.union(now, mask_of(board, exposed))
    memory = fog.having_seen(true, now) if view.options.fog == "sight" else Fog(seen=now)
    return view.changed(
        board=under_veil(board, Veil(memory.seen, memory.cells, memory.edges)),
        fog=Fog(seen=memory.seen, in_sight=now),
        bases=tuple(base for base in view.bases if holds(board, memory.seen, base.at)),
        goals=tuple(
            goal
            for goal in view.goals
            if goal.capture is None or holds(board, memory.seen, goal.capture)
        ),
    )


def _veil(unit: Unit) -> Unit:
    band = hp_band(unit.hp, max(1, unit.stat("max_hp")))
    return unit.changed(hp=band, max_hp=HP_BANDS, extra_hp=0, veiled=True)


def _on_side(battle: Battle, side: list[Unit], unit: Unit) -> bool:
    return any(battle.relation(member, unit) == "ally" for member in side)


def _without(battle: Battle, unseen: Callable[[Unit], bool]) -> View:
    """Whoever knows of a hidden unit knows of its mount and fellow riders, on any team."""
    if not (hidden := [unit for unit in battle.units if unit.hidden]):
        return cast(View, _with_known_goals(battle))
    known = {bearer_of(battle, unit).id for unit in hidden if not unseen(unit)}
    gone = {unit.id for unit in hidden if bearer_of(battle, unit).id not in known}
    return cast(View, _with_known_goals(without_units(battle, gone) if gone else battle))


def _with_known_goals(battle: Battle) -> Battle:
    """A goal would tell of its team and its target, so it is known only when they are."""
    if not battle.goals:
        return battle
    teams = {unit.team for unit in battle.units}
    known = tuple(
        goal
        for goal in battle.goals
        if goal.team in teams and (goal.defeat is None or goal.defeat in battle.by_id)
    )
    return battle if known == battle.goals else battle.changed(goals=known)


def without_units(battle: _State, gone: set[UnitId]) -> _State:
    def unlinked(unit: Unit) -> Unit:
        links = {name: None for name in ("riding", "owner") if getattr(unit, name) in gone}
        return unit.changed(**links) if links else unit

    strike = battle.defence and battle.defence.strike
    lapsed = strike and not gone.isdisjoint((strike.attacker, strike.target))
    defence = None if lapsed else battle.defence
    if defence:
        defence = replace(
            defence, strikes=tuple(s for s in defence.strikes if s.target not in gone)
        )
    return battle.changed(
        defence=defence,
        units=tuple(unlinked(unit) for unit in battle.units if unit.id not in gone),
        order=tuple(unit for unit in battle.order if unit not in gone),
        queue=tuple(unit for unit in battle.queue if unit not in gone),
        reacted=tuple(unit for unit in battle.reacted if unit not in gone),
        turns=tuple(turn for turn in battle.turns if turn.unit not in gone),
        delayed=tuple(turn for turn in battle.delayed if turn.unit not in gone),
    )
