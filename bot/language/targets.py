"""Which units a clause's words can mean, given who speaks and what they are doing."""

from collections.abc import Callable
from typing import Literal

from bot.language.clause import Referent
from bot.language.draft import Draft, missing
from engine.board.grid import angle_between, bearing
from engine.space import centre_of, gap
from engine.unit import Unit

Side = Literal["enemy", "ally"]


def candidates(draft: Draft, referent: Referent | None, side: Side) -> list[Unit]:
    """Nearest first. Words that fit several units mean the standing ones on the likely side."""
    view, actor = draft.view, draft.actor
    if referent is None or not referent.ids:
        units = _unnamed(draft, side)
    else:
        units = [view.by_id[id_] for id_ in referent.ids]
        units = _prefer(units, lambda unit: not unit.down)
        units = _prefer(units, lambda unit: view.relation(actor, unit) == side)
    if not units:
        raise missing("target")
    if len(units) > 1:
        units.sort(key=lambda unit: gap(view, actor, unit))
    return _described(draft, units, referent.role) if referent else units


def _unnamed(draft: Draft, side: Side) -> list[Unit]:
    view, actor = draft.view, draft.actor
    if draft.topic is not None:
        topic = view.by_id[draft.topic]
        if (view.relation(actor, topic) == "ally") == (side == "ally"):
            return [topic]
    return view.enemies(actor) if side == "enemy" else [*view.allies(actor), actor]


def _prefer(units: list[Unit], test: Callable[[Unit], bool]) -> list[Unit]:
    return [unit for unit in units if test(unit)] or units


def _described(draft: Draft, units: list[Unit], role: str) -> list[Unit]:
    """Narrowed by `near`, `far`, `weak`, or a heading such as `body:0` or `compass:N`."""
    view, actor = draft.view, draft.actor
    frame, _, value = role.partition(":")
    measures: dict[str, Callable[[Unit], float]] = {
        "near": lambda unit: gap(view, actor, unit),
        "far": lambda unit: -gap(view, actor, unit),
        "weak": lambda unit: unit.hp / max(1, unit.max_hp),
    }
    if frame in measures:
        best = min(map(measures[frame], units))
        return [unit for unit in units if measures[frame](unit) == best]
    if not value:
        return units
    angle = int(value) + (draft.ahead if frame == "body" else 0)
    origin = centre_of(view, actor)

    def off(unit: Unit) -> float:
        return angle_between(bearing(origin, centre_of(view, unit)), angle)

    return _prefer(_prefer(units, lambda unit: off(unit) < 90), lambda unit: off(unit) < 45)
