"""The standard actions other than attacking and casting, and rolls made from the sheet."""

from engine.actions import Maneuver, ManeuverVerb
from engine.battle import Battle
from engine.combat.sight import sight_between
from engine.events import Noted
from engine.play import Play
from engine.refusal import Refusal
from engine.scores import ABILITIES
from engine.space import adjacent, distance
from engine.strike import Odds, Term
from engine.systems.fifth import actions, dying, grappling, rolls
from engine.systems.fifth.conditions import causes, grappled_by, immune, take_stance
from engine.systems.fifth.cover import watchers_of
from engine.systems.fifth.sheet import sizes_above
from engine.systems.protocol.maneuvers import Maneuvers, Test
from engine.unit import Unit, UnitId

_CONTESTS = ("grapple", "shove", "push")
_ROLLED = (*_CONTESTS, "hide", "escape", "search", "stabilise")
_MEDICINE_DC = 10
_QUICK: dict[str, tuple[ManeuverVerb, ...]] = {
    "nimble_escape": ("disengage", "hide"),
    "cunning_action": ("dash", "disengage", "hide"),
}


class StandardActions(Maneuvers):
    offered = True

    def deed(self, battle: Battle, unit: Unit, action: Maneuver) -> str:
        if action.verb == "release":
            return "free"
        if action.bonus:
            return "bonus"
        return actions.attack_deed(battle, unit, "") if action.verb in _CONTESTS else action.verb

    def quick(self, unit: Unit) -> frozenset[ManeuverVerb]:
        return frozenset(verb for feature in unit.features for verb in _QUICK.get(feature, ()))

    def obstacle(self, battle: Battle, unit: Unit, action: Maneuver) -> Refusal | None:
        verb, target = action.verb, battle.by_id.get(action.target or 0)
        if _said(action) != Odds() and verb not in _ROLLED:
            return Refusal("cannot", "fifth.no_roll", deed=verb)
        if verb == "escape":
            bound = "grappled" in unit.conditions or any(e.escape is not None for e in unit.effects)
            return None if bound else Refusal("cannot", "fifth.not_held", unit=unit)
        if verb == "release":
            held = [other.id for other in grappled_by(battle, unit)]
            holds = target.id in held if target else held
            return None if holds else Refusal("cannot", "fifth.holds_nobody", unit=unit)
        if target is None:
            return None
        if target.id == unit.id:
            return Refusal("cannot", "own_target")
        if verb == "help":
            friend = battle.relation(unit, target) != "enemy" and not target.down
            return None if friend else Refusal("cannot", "fifth.help_an_ally", target=target)
        if (apart := distance(battle, unit, target)) > 1:
            return Refusal("out_of_range", "out_of_range", target=target, distance=apart, reach=1)
        if not sight_between(battle, unit, target).clear:
            return Refusal("out_of_range", "walled_off", target=target)
        if verb == "stabilise":
            return (
                None
                if dying.is_dying(target)
                else Refusal("cannot", "fifth.not_dying", target=target)
            )
        return _contest_obstacle(battle, unit, target, verb)

    def prepare(self, play: Play, unit: UnitId, action: Maneuver) -> None:
        battle, verb = play.battle, action.verb
        if verb in ("dash", "disengage"):
            actions.mark(play, unit, verb)
        elif verb == "dodge":
            take_stance(play, unit, dodging=True)
        elif verb == "ready":
            take_stance(play, unit, readied=action.text)
        elif verb == "help":
            near = (e.id for e in battle.enemies(play[unit]) if adjacent(battle, play[unit], e))
            take_stance(play, unit, helps=action.target, distracts=tuple(near))
        elif verb == "release":
            for held in grappled_by(battle, play[unit]):
                if action.target in (None, held.id):
                    grappling.set_free(play, held.id, play[unit])
        elif verb in _CONTESTS:
            actions.count_attack(play, unit, "")
            take_stance(play, unit, stealth=None)
        if verb in ("dodge", "disengage", "ready", "help"):
            play.emit(Noted(unit, f"fifth.took.{verb}", target=action.target))

    def roll(self, play: Play, unit: UnitId, action: Maneuver) -> None:
        verb, target, said = action.verb, action.target, _said(action)
        if verb == "hide":
            _hide(play, unit, said)
        elif verb == "search":
            _search(play, unit, said)
        elif verb == "escape":
            grappling.escape(play, unit, said)
        elif verb == "stabilise" and target is not None:
            if rolls.check(play, unit, "medicine", _MEDICINE_DC, said) >= _MEDICINE_DC:
                dying.stabilise(play, target)
        elif verb in _CONTESTS and target is not None:
            play.update(target, awake=True)
            won = {
                "grapple": grappling.seize,
                "shove": grappling.knock_down,
                "push": grappling.push,
            }
            if grappling.overpowers(play, unit, target, said):
                won[verb](play, unit, target)

    def test(self, play: Play, unit: UnitId, test: Test) -> None:
        if test.kind == "check":
            rolls.check(play, unit, test.name, test.dc, test.said)
        elif test.name in ABILITIES:
            rolls.save(play, unit, test.name, test.dc, test.said)


def _said(action: Maneuver) -> Odds:
    return Odds(
        terms=(Term(name="declared", value=action.hit),) if action.hit else (),
        advantage=("declared",) * action.advantage,
        disadvantage=("declared",) * action.disadvantage,
        dice=(("declared", action.dice),) if action.dice else (),
    )


def _contest_obstacle(battle: Battle, unit: Unit, target: Unit, verb: str) -> Refusal | None:
    if target.down and target.death_saves is None:
        return Refusal("cannot", "target_down", target=target)
    if any(charmer.id == target.id for charmer in causes(battle, unit, "charmed")):
        return Refusal("cannot", "fifth.charmed", unit=unit, target=target)
    if sizes_above(target, unit) > 1:
        return Refusal("cannot", "fifth.too_large", unit=unit, target=target)
    if verb == "grapple" and immune(target, "grappled"):
        return Refusal("cannot", "fifth.immune", target=target, status="grappled")
    if verb == "push" and grappling.push_to(battle, unit, target) is None:
        return Refusal("no_room", "fifth.nowhere_to_push", target=target)
    return None


def _hide(play: Play, unit: UnitId, said: Odds) -> None:
    stealth = rolls.check(play, unit, "stealth", said=said)
    watchers = watchers_of(play.battle, play[unit])
    take_stance(play, unit, stealth=None if watchers else stealth)
    if watchers:
        play.emit(Noted(unit, "fifth.in_plain_sight", target=watchers[0].id))
    else:
        play.emit(Noted(unit, "fifth.hides", {"stealth": stealth}))


def _search(play: Play, unit: UnitId, said: Odds) -> None:
    perception = rolls.check(play, unit, "perception", said=said)
    for enemy in play.battle.enemies(play[unit]):
        if enemy.stance.stealth is not None and perception >= enemy.stance.stealth:
            take_stance(play, enemy.id, stealth=None)
            play.emit(Noted(enemy.id, "fifth.found"))
