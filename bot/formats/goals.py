"""A scenario's `goals`, read and written."""

from bot.formats import measures
from bot.formats.areas import check_on
from bot.formats.problems import flaw, gathering, within
from bot.formats.sheet import team
from bot.formats.text import fold
from bot.formats.values import Fields, flag, label, listing, table, whole
from bot.formats.vocabulary import find, unknown
from engine import limits
from engine.battle import Battle, Goal

KINDS = ("capture", "defeat", "survive", "bases")

read_goals = listing(
    table(
        {
            "team": team,
            "capture": measures.cell,
            "defeat": label,
            "survive": lambda value: whole(value, low=1, high=limits.ROUNDS),
            "bases": lambda value: find(str(value), ("all",)) or whole(value, 1, limits.UNITS),
            "won": flag,
        },
        "team",
    ),
    limits.GOALS,
)


def with_goals(battle: Battle, written: list[Fields]) -> Battle:
    goals: dict[Goal, bool] = {}
    with gathering() as problems:
        for position, fields in enumerate(written, 1):
            with problems.at(f"[{position}]"):
                goals[_goal(battle, fields)] = fields.get("won", False)
    return battle.changed(goals=tuple(goals), won=next(filter(goals.get, goals), None))


def goals_written(battle: Battle) -> list[Fields]:
    """One is left out if its target or its bases have left the board."""
    written = []
    for goal in battle.goals:
        if (goal.bases or 0) > len(battle.bases):
            continue
        fields: Fields = {"team": goal.team, goal.kind: getattr(goal, goal.kind)}
        if goal.capture is not None:
            fields["capture"] = str(goal.capture)
        if goal.defeat is not None:
            if goal.defeat not in battle.by_id:
                continue
            fields["defeat"] = battle.by_id[goal.defeat].name
        written.append(fields | ({"won": True} if goal == battle.won else {}))
    return written


def _goal(battle: Battle, fields: Fields) -> Goal:
    kinds = [kind for kind in KINDS if kind in fields]
    if len(kinds) != 1:
        raise flaw("one_goal", keys=list(KINDS))
    if fields["team"] is None:
        raise flaw("neutral_goal")
    kind, value = kinds[0], fields[kinds[0]]
    with within(kind):
        if kind == "capture":
            check_on(battle.board, value)
        elif kind == "defeat":
            value = _unit_named(battle, value)
        elif kind == "bases":
            value = len(battle.bases) if value == "all" else value
            if not 0 < value <= len(battle.bases):
                raise flaw("too_few_bases", count=len(battle.bases))
    return Goal(team=fields["team"], **{kind: value})


def _unit_named(battle: Battle, name: str) -> int:
    names = {fold(unit.name): unit.name for unit in battle.units}
    if fold(name) not in names:
        raise unknown("unknown_value", name, names, names.values())
    return next(unit.id for unit in battle.units if fold(unit.name) == fold(name))
