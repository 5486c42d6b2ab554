"""Whether a battle has been won."""

from engine.corrections import contested
from engine.views import View


def decided(view: View) -> bool:
    """One side has fallen, and no two that stand are hostile."""
    teams = {unit.team for unit in view.units if unit.team is not None}
    fallen = teams - {unit.team for unit in view.standing}
    return view.started and bool(fallen) and not contested(view)
