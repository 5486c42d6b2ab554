"""Which team is the players' own. Giving someone an enemy to play does not change it."""

from bot.language.keywords import keyword
from bot.referee.sheets import ENEMIES_TEAM, PLAYERS_TEAM
from engine.battle import Battle
from engine.play import Play
from engine.views import View, public_view


def players_team(battle: Battle) -> str:
    view = public_view(battle)
    played = _played_teams(view)
    if view.side is None:
        return PLAYERS_TEAM if PLAYERS_TEAM in played else next(iter(played), PLAYERS_TEAM)
    if any(unit.team == view.side for unit in view.units):
        return view.side
    return next((team for team in played if team != ENEMIES_TEAM), view.side)


def team_meant(battle: Battle, typed: str | None) -> str | None:
    """`ally` and 味方 are blue, and `enemy` red, unless a file has named a team so."""
    if typed is None or any(unit.team == typed for unit in battle.units):
        return typed
    return keyword(typed, PLAYERS_TEAM, ENEMIES_TEAM) or typed


def is_players_side(battle: Battle, team: str | None) -> bool:
    """Having no team counts only where nobody in sight has one."""
    if team is None:
        return all(unit.team is None for unit in public_view(battle).units)
    return team == players_team(battle)


def keep_side(play: Play, before: Battle) -> None:
    """Call it after a change that may have given a unit a player."""
    view = public_view(play.battle)
    played, were_played = _played_teams(view), _played_teams(public_view(before))
    if view.side is not None or len(played) <= len(were_played):
        return
    usual = played[0] == ENEMIES_TEAM or any(unit.team == PLAYERS_TEAM for unit in view.units)
    play.change(side=players_team(before) if usual or were_played else played[0])


def _played_teams(view: View) -> list[str]:
    return [unit.team for unit in view.units if unit.player and unit.team]
