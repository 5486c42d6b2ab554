"""The list of goals, and the menus from which a GM sets them."""

from bot.model import shows
from bot.present.controls import button, menu
from bot.present.goals import goal_line, task_of
from bot.present.page import Page, lines_of, put
from bot.present.units import team_name
from engine.battle import Goal
from engine.board.editing import labels_of
from engine.views import View

_ROUNDS_OFFERED = (3, 5, 10)
_EACH_OFFERED = 10


@put.register
def _goals(part: shows.Goals, page: Page) -> str:
    return lines_of(*(goal_line(goal, page.view, page.words) for goal in page.view.goals))


@put.register
def _goal(part: shows.GoalLine, page: Page) -> str:
    return goal_line(part.goal, page.view, page.words)


@put.register
def _goal_menu(part: shows.GoalMenu, page: Page) -> str:
    view, words = page.view, page.words
    if part.team:
        likely = _likely_goals(view, part.team)
        options = [button(task_of(g, view, words), f"goal {_typed(g, view)}") for g in likely]
        page.controls += menu(words("goal.control.task"), options)
        return ""
    teams = dict.fromkeys(unit.team for unit in view.units if unit.team)
    options = [button(team_name(team, words), f"goal {team}") for team in teams]
    page.controls += menu(words("goal.control.team"), options)
    options = [
        button(goal_line(goal, view, words), f"goal remove {_typed(goal, view)}")
        for goal in view.goals
        if goal.defeat is None or goal.defeat in view.by_id
    ]
    page.controls += menu(words("goal.control.remove"), options)
    return ""


def _likely_goals(view: View, team: str) -> list[Goal]:
    cells = [*(base.at for base in view.bases), *labels_of(view.board, hidden=False)]
    enemies = [unit for unit in view.standing if unit.team and not view.allied(unit.team, team)]
    return [
        *(Goal(team=team, survive=max(0, view.round - 1) + more) for more in _ROUNDS_OFFERED),
        *([Goal(team=team, bases=len(view.bases))] if view.bases else []),
        *(Goal(team=team, capture=cell) for cell in cells[:_EACH_OFFERED]),
        *(Goal(team=team, defeat=unit.id) for unit in enemies[:_EACH_OFFERED]),
    ]


def _typed(goal: Goal, view: View) -> str:
    value = getattr(goal, goal.kind) if goal.defeat is None else view.by_id[goal.defeat].name
    return f"{goal.team} {goal.kind} {value}"
