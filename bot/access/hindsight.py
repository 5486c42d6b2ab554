"""A batch is one change, so what its later lines conceal is kept from its earlier lines too."""

from msgspec.structs import replace

from bot.model import shows
from bot.model.outcome import Beat, Change, Outcome
from bot.model.session import Session
from engine.battle import Battle
from engine.events import Event, Struck
from engine.fog import is_foggy
from engine.unit import Unit, UnitId
from engine.views import concealed


def mapping_beats(line: Outcome, before: Session | None) -> tuple[Beat, ...]:
    """What a line tells, if it changed the map of the battle that was open."""
    after = line.session
    if not (line.change and before and after and before.id == after.id):
        return ()
    return line.change.beats if _ground(before.battle) != _ground(after.battle) else ()


def _ground(battle: Battle) -> tuple[object, ...]:
    return battle.board, battle.bases, battle.goals


def with_hindsight(whole: Outcome, before: Session | None, mapping: list[Beat]) -> Outcome:
    """Nothing is told of a unit that arrives and ends up unseen, or of a map that is fogged."""
    change, after = whole.change, whole.session
    if change is None or after is None:
        return whole
    unseen, beats = _never_seen(change, before, after), []
    for beat in change.beats:
        if is_foggy(after.battle) and not is_foggy(beat.battle):
            if any(beat is each for each in mapping):
                beat = replace(beat, telling=replace(beat.telling, to="gms"))
            elif beat.telling.parts in ((shows.Order(),), (shows.Goals(),)):
                beat = replace(beat, battle=after.battle)
        beats.append(_hiding(beat, unseen) if unseen else beat)
    events = _secret(change.events, unseen)
    return whole.but(change=replace(change, beats=tuple(beats), events=events))


def _never_seen(change: Change, before: Session | None, after: Session) -> set[UnitId]:
    earlier = before.battle.by_id.keys() if before and before.id == after.id else set()
    fought = {e.strike.attacker for e in change.events if isinstance(e, Struck) and not e.secret}
    return {u.id for u in after.battle.units if concealed(after.battle, u)} - earlier - fought


def _hiding(beat: Beat, unseen: set[UnitId]) -> Beat:
    def hidden(unit: Unit) -> Unit:
        return unit.changed(hidden=True) if unit.id in unseen else unit

    about = tuple(hidden(each) if isinstance(each, Unit) else each for each in beat.telling.about)
    battle = beat.battle.with_units(*(hidden(u) for u in beat.battle.units if u.id in unseen))
    return Beat(battle, _secret(beat.events, unseen), replace(beat.telling, about=about))


def _secret(events: tuple[Event, ...], unseen: set[UnitId]) -> tuple[Event, ...]:
    return tuple(
        replace(event, secret=True) if getattr(event, "unit", None) in unseen else event
        for event in events
    )
