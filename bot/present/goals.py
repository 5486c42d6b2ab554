"""Goals and verdicts, in words."""

from bot.present.page import lines_of
from bot.present.units import team_name
from bot.words import Words
from engine.battle import Battle, Goal
from engine.goals import achieved, bases_held
from engine.verdict import decided, fought_out, verdict
from engine.views import has_secrets, public_view


def task_of(goal: Goal, view: Battle, words: Words) -> str:
    value = getattr(goal, goal.kind)
    if goal.defeat is not None:
        value = view.by_id.get(goal.defeat) or words("goal.target")
    return words(f"goal.task.{goal.kind}", value=value)


def goal_line(goal: Goal, view: Battle, words: Words) -> str:
    line = words("goal.line", team=team_name(goal.team, words), task=task_of(goal, view, words))
    if goal == achieved(view):
        return words("goal.achieved", line=line)
    return words("goal.held", line=line, held=bases_held(view, goal.team)) if goal.bases else line


def winners_line(battle: Battle, view: Battle, words: Words) -> str:
    """For the closing summary. By closing, the GM lifts whatever kept the verdict in doubt."""
    found = verdict(view) or verdict(battle)
    if found is None or not found.teams:
        return ""
    teams = [team_name(team, words) for team in found.teams]
    return words("finish.winners", teams=teams)


def verdict_line(before: Battle, view: Battle, words: Words) -> str:
    """What a change has settled, if anything."""
    found = verdict(view)
    if found is None:
        return words("goal.lull") if fought_out(view) and not fought_out(before) else ""
    if (earlier := verdict(before)) and not (found.goal and found.goal != earlier.goal):
        return ""
    teams = [team_name(team, words) for team in found.teams]
    if found.goal:
        return words("goal.victory", teams=teams, task=task_of(found.goal, view, words))
    return words("turn.victory", teams=teams) if teams else words("turn.all_down")


def verdict_for_the_gm(before: Battle, battle: Battle, words: Words) -> str:
    """Where the truth is not what the channel has been told."""
    if not has_secrets(battle):
        return ""
    if not decided(public_view(battle)):
        truth = verdict_line(before, battle, words) if decided(battle) else ""
        return truth and lines_of(truth, words("goal.untold"))
    premature = not decided(battle) and not decided(public_view(before))
    return words("goal.hidden_remain") if premature else ""
