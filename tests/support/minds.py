"""NPCs on drawn boards."""

from bot.formats.traits import playbook
from bot.present.actions import meaning
from engine.ai.deciding import decide
from engine.ai.mind import Mind
from engine.ai.playing import play_turn
from engine.battle import Base
from tests.support.boards import Fight, cell

SQUARES = {"grid": "square"}
STRAIGHT = {"diagonal": "none"}


def wargame(picture, /, *, bases=None, **more):
    """On squares with no diagonals unless told otherwise, so that distances can be counted."""
    fight = Fight(picture, ruleset="wargame", **{"layout": SQUARES, "rules": STRAIGHT} | more)
    held = tuple(Base(at=cell(at), team=team) for at, team in (bases or {}).items())
    fight.battle = fight.battle.changed(bases=held)
    return fight


def mind(fight, name="A"):
    return Mind(fight.battle, fight[name], playbook())


def names(units):
    return "".join(unit.name for unit in units)


def turn(fight, name="A"):
    """The rule that the unit would follow, and its actions."""
    decision = decide(fight.battle, fight[name], playbook())
    return decision.rule, ", ".join(meaning(action, fight.battle) for action in decision.actions)


def auto(fight, name="A", rolls=None):
    return fight.play(play_turn, fight[name].id, playbook(), rolls=rolls)


def stop(intent):
    """Where an intent leaves its unit."""
    return str(intent.plan.after.by_id[intent.plan.unit].at) if intent.plan else None
