"""A drawn battle's walking range, as a player would be shown it."""

from engine.guidance import on_its_turn, reach_for
from engine.movement.style import STEP
from engine.views import actor_view
from tests.support.boards import Fight


def free(picture, /, layout=None, **given):
    """A strict `free` table. Keywords of one letter are units' sheets, and the rest options."""
    sheets = {name: sheet for name, sheet in given.items() if len(name) == 1}
    rules = {"strict": True} | {name: value for name, value in given.items() if len(name) > 1}
    sheets["A"] = {"move": 6} | sheets.get("A", {})
    return Fight(picture, ruleset="free", rules=rules, layout=layout, **sheets)


def reach_of(fight, name="A", gait="walk"):
    view = on_its_turn(actor_view(fight.battle, fight[name]), fight[name])
    return reach_for(view, view.by_id[fight[name].id], gait)


def costs(fight, name="A", gait="walk"):
    """In cells, by the name of each cell."""
    return {str(at): cost / STEP for at, cost in reach_of(fight, name, gait).stops.items()}


def path(fight, move):
    return " ".join(map(str, fight.plan(move).steps[0].route.path))
