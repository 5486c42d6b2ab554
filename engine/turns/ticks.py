"""What effects do to their bearer's HP and counters as its turn starts."""

from engine import counters
from engine.combat.harm import heal, hurt
from engine.dice.expression import Rolled
from engine.dice.sums import parse_sum
from engine.events import Ticked
from engine.play import Play
from engine.unit import Effect, Unit, UnitId
from engine.views import concealed

_OPPOSITE = str.maketrans("+-", "-+")


def take_ticks(play: Play, bearer: UnitId) -> None:
    """A counter that the bearer lacks is spared, and nothing more ticks once it is down."""
    for effect in play[bearer].effects:
        for place, (name, amount) in enumerate(_felt(play[bearer], effect).items()):
            if play[bearer].down:
                return
            if not place:
                play.emit(Ticked(bearer, effect.name))
            rolled = parse_sum(amount).roll(play.dice, secret=concealed(play.battle, play[bearer]))
            # A poison of 1D6-3 may do nothing, but it never heals.
            value = min(0, rolled.value) if amount.startswith("-") else max(0, rolled.value)
            add(play, bearer, name, rolled._replace(value=value))


def _felt(unit: Unit, effect: Effect) -> dict[str, str]:
    pools = ("hp", *unit.counters)
    return {name: amount for name, amount in effect.tick.items() if counters.spelling(name, pools)}


def add(play: Play, target: UnitId, name: str, rolled: Rolled) -> None:
    """Adds to `hp` or a counter. Armour does not count."""
    shown = "" if rolled.shown.removeprefix("+") == str(rolled.value) else rolled.shown
    if name != "hp":
        counters.change(play, target, name, rolled.value, shown)
    elif rolled.value > 0 or (not rolled.value and not rolled.shown.startswith("-")):
        heal(play, target, rolled.value, shown=shown.removeprefix("+"))
    else:
        hurt(play, target, -rolled.value, shown=_as_damage(shown))


def _as_damage(shown: str) -> str:
    """The working of the loss, from that of the change."""
    if shown.startswith("-(") and shown.find(")") == len(shown) - 1:
        return shown[2:-1]
    if any(sign in shown for sign in "(*/"):
        return f"-({shown})"
    return shown.translate(_OPPOSITE)[1:] if shown.startswith("-") else shown and f"-({shown})"
