"""What a team must do to win, and the moment at which it has done it."""

from engine.battle import Battle, Goal
from engine.play import Play
from engine.space import cells_of
from engine.views import public_view


def goals_of(battle: Battle, team: str | None) -> list[Goal]:
    """Its own and its allies', any one of which wins for them all."""
    return [goal for goal in battle.goals if team and battle.allied(goal.team, team)]


def goals_against(battle: Battle, team: str | None) -> list[Goal]:
    return [goal for goal in battle.goals if team and not battle.allied(goal.team, team)]


def bases_held(battle: Battle, team: str) -> int:
    return sum(1 for base in battle.bases if base.team and battle.allied(base.team, team))


def is_met(battle: Battle, goal: Goal) -> bool:
    """As things stand. A side that has nobody standing achieves nothing."""
    side = [unit for unit in battle.standing if unit.team and battle.allied(unit.team, goal.team)]
    if not side or not battle.in_play:
        return False
    if goal.capture is not None:
        return any(goal.capture in cells_of(battle, unit) for unit in side)
    if goal.defeat is not None:
        return goal.defeat in battle.by_id and battle.by_id[goal.defeat].down
    if goal.survive is not None:
        return battle.round > goal.survive
    return goal.bases is not None and bases_held(battle, goal.team) >= goal.bases


def achieved(battle: Battle) -> Goal | None:
    """The goal that has decided the battle, as far as this battle or view can tell."""
    if not battle.in_play:
        return None
    return battle.won or next((goal for goal in battle.goals if is_met(battle, goal)), None)


def judge(play: Play) -> None:
    """A goal met in the open is won for good. One met in secret waits until it is seen."""
    battle = play.battle
    if battle.goals and not battle.won and achieved(battle):
        play.change(won=achieved(public_view(battle)))
