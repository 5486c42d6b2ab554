"""The menus of a game system's standard actions, and of abilities that strike nobody."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.model.messages import Control, Field, Form
from bot.present.controls import action_buttons, menu
from bot.words import Words
from engine.actions import Action, Attack, Heal, Maneuver, ManeuverVerb
from engine.combat.weapons import rule_of
from engine.guidance import legal
from engine.prospects import Prospects
from engine.space import gap
from engine.unit import Unit
from engine.views import View

_ALONE: tuple[ManeuverVerb, ...] = ("dash", "disengage", "dodge", "hide", "escape", "search")
_QUICK: tuple[ManeuverVerb, ...] = ("dash", "disengage", "hide")
_ON_A_FOE: tuple[ManeuverVerb, ...] = ("grapple", "shove", "push", "release")
_NEAREST = 6


def standard_menus(prospects: Prospects, words: Words) -> list[Control]:
    view, unit = prospects.view, prospects.unit
    offers: list[Control] = []
    for name, candidates in (("standard", _actions), ("bonus", _bonus_actions)):
        allowed = [(action,) for action in candidates(view, unit) if legal(view, unit, (action,))]
        offers += menu(words(f"control.{name}"), action_buttons(allowed, view, words))
    if legal(view, unit, (Maneuver("ready"),)):
        field = Field(key="text", label=words("deed.ready"), required=True)
        offers.append(Form(label=words("deed.ready"), command="menu form ready", fields=(field,)))
    return offers


def _near(view: View, unit: Unit) -> list[Unit]:
    others = (other for other in view.units if other.id != unit.id)
    return sorted(others, key=lambda other: gap(view, unit, other))[:_NEAREST]


def _actions(view: View, unit: Unit) -> Iterator[Action]:
    yield from map(Maneuver, _ALONE)
    yield from _boons(view, unit, bonus=False)
    for other in _near(view, unit):
        foe = view.relation(unit, other) == "enemy"
        verbs: tuple[ManeuverVerb, ...] = _ON_A_FOE if foe else ("help", "stabilise")
        yield from (Maneuver(verb, other.id) for verb in verbs)


def _bonus_actions(view: View, unit: Unit) -> Iterator[Action]:
    yield from _boons(view, unit, bonus=True)
    yield from (Maneuver(verb, bonus=True) for verb in _QUICK)
    for weapon in (weapon for weapon in unit.weapons if weapon.action == "action"):
        blow = Attack("attack", (), weapon.name, bonus=True)
        foes = (other for other in _near(view, unit) if view.relation(unit, other) == "enemy")
        yield from (replace(blow, targets=(foe.id,)) for foe in foes)


def _boons(view: View, unit: Unit, *, bonus: bool) -> Iterator[Action]:
    friends = [other for other in _near(view, unit) if view.relation(unit, other) == "ally"]
    for weapon in unit.weapons:
        if (weapon.action == "bonus") != bonus or weapon.action == "reaction":
            continue
        if rule_of(view, weapon).use == "heal":
            hurt = (friend for friend in (unit, *friends) if friend.hp < friend.stat("max_hp"))
            yield from (Heal(friend.id, weapon.name) for friend in hurt)
        elif weapon.harmless and weapon.effect and not weapon.save:
            yield Attack("cast", (unit.id,), weapon.name)
