"""The D20: saves, checks and contests, with everything that bears on them."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.battle import Battle
from engine.dice.sums import parse_sum
from engine.events import Tested
from engine.play import Play
from engine.space import width_of
from engine.strike import Odds, Term, Throw, total
from engine.systems.fifth import sheet
from engine.systems.fifth.conditions import (
    HELPLESS,
    afraid,
    among,
    dodging,
    exhaustion,
    take_stance,
)
from engine.systems.fifth.cover import COVER
from engine.terms import EXHAUSTION, Ability, D20Roll
from engine.unit import Unit, UnitId

DIE = 20
_PLAIN = Odds()
_TIRED_FROM: dict[D20Roll, int] = {"checks": 1, "attacks": 3, "saves": 3}
"""The level of exhaustion that gives disadvantage."""


def throw(play: Play, odds: Odds, *, secret: bool) -> Throw:
    """Two dice with advantage or disadvantage, which cancel. Added dice come after."""
    if odds.fails:
        return Throw(odds=odds)
    faces = tuple(play.dice.roll(DIE, secret=secret) for _ in range(1 + abs(odds.edge)))
    kept = min(faces) if odds.edge < 0 else max(faces)
    added = [
        Term(name=name, value=parse_sum(dice).roll(play.dice, secret).value)
        for name, dice in odds.dice
    ]
    odds = replace(odds, terms=(*odds.terms, *added))
    return Throw(odds=odds, faces=faces, kept=kept, total=kept + total(odds.terms))


def chance(odds: Odds, least: int, *, naturals: bool = False) -> int:
    """Percent to reach a total. The mean stands for added dice."""
    if odds.fails:
        return 0
    bonus = total(odds.terms) + round(sum(parse_sum(dice).mean for _, dice in odds.dice))
    single = min(DIE - naturals, max(int(naturals), DIE + 1 + bonus - least)) / DIE
    return round(100 * {0: single, 1: 1 - (1 - single) ** 2, -1: single**2}[odds.edge])


def own_odds(battle: Battle, unit: Unit, roll: D20Roll) -> Odds:
    """What a unit's conditions and effects do to every roll of one kind."""
    level = exhaustion(unit)
    against = [f"own_{EXHAUSTION[level - 1]}"] if level >= _TIRED_FROM[roll] else []
    if roll != "saves":
        against += [f"own_{status}" for status in among(unit, "poisoned")]
        against += ["own_frightened"] if afraid(battle, unit) else []
    dice = tuple((f"named_{e.name}", e.dice[roll]) for e in unit.effects if roll in e.dice)
    return Odds(disadvantage=tuple(against), dice=dice)


def squeezing(battle: Battle, unit: Unit) -> bool:
    return width_of(battle, unit) < unit.width


def save_odds(
    battle: Battle, unit: Unit, ability: Ability, *, cover: bool = False, magic: bool = False
) -> Odds:
    if ability in ("str", "dex") and (helpless := among(unit, *HELPLESS)):
        return Odds(fails=f"own_{helpless[0]}")
    odds = Odds(terms=(Term(name="modifier", value=sheet.save_bonus(unit, ability)),))
    if magic and "magic_resistance" in unit.features:
        odds += Odds(advantage=("magic_resistance",))
    if ability == "dex":
        odds += Odds(
            terms=(Term(name="cover", value=COVER),) * cover,
            advantage=("dodging",) * dodging(battle, unit),
            disadvantage=tuple(_hampered(battle, unit)),
        )
    return odds + own_odds(battle, unit, "saves")


def _hampered(battle: Battle, unit: Unit) -> Iterator[str]:
    yield from (f"own_{status}" for status in among(unit, "restrained"))
    yield from ["squeezing"] * squeezing(battle, unit)


def passes(thrown: Throw, dc: int) -> bool:
    return bool(thrown.faces) and thrown.total >= dc


def save(
    play: Play,
    unit: UnitId,
    ability: Ability,
    dc: int | None,
    said: Odds = _PLAIN,
    *,
    against: str = "",
    magic: bool = False,
) -> bool:
    odds = save_odds(play.battle, play[unit], ability, magic=magic) + said
    thrown = throw(play, odds, secret=play[unit].hidden)
    passed = passes(thrown, dc or 0)
    play.emit(Tested(unit, "save", ability, thrown, dc, against, passed))
    return passed


def check(play: Play, unit: UnitId, name: str, dc: int | None = None, said: Odds = _PLAIN) -> int:
    """An ally's help is used up by it."""
    battle, roller = play.battle, play[unit]
    odds = Odds(terms=(Term(name="modifier", value=sheet.check_bonus(roller, name)),))
    if helper := next((other for other in battle.standing if other.stance.helps == unit), None):
        odds += Odds(advantage=("helped",))
        take_stance(play, helper.id, helps=None, distracts=())
    thrown = throw(play, odds + own_odds(battle, roller, "checks") + said, secret=roller.hidden)
    play.emit(Tested(unit, "check", name, thrown, dc, passed=passes(thrown, dc or 0)))
    return thrown.total


def nimblest(unit: Unit) -> str:
    """The skill with which it resists a grapple or a shove."""
    return max(("athletics", "acrobatics"), key=lambda skill: sheet.check_bonus(unit, skill))
