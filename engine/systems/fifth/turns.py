"""Initiative, and a turn of movement, an action, a bonus action and a reaction."""

from msgspec.structs import replace

from engine.actions import Gait
from engine.battle import Battle, Turn
from engine.events import InitiativeRolled, Noted
from engine.movement.reach import Allowance, Route
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Odds, Term
from engine.systems.fifth import actions, dying, grappling, rolls, spells
from engine.systems.fifth.conditions import incapacity, take_stance
from engine.systems.fifth.cover import watchers_of
from engine.systems.fifth.sheet import initiative_bonus
from engine.systems.protocol.economy import Pool, Rank
from engine.systems.protocol.phrase import Phrase
from engine.unit import Effect, Unit

_ACTIONS_OF_NO_AP = ("bonus", "reaction", actions.FURTHER)


class Turns(Pool):
    reacts_by_round = False
    pays_for_height = True
    side_die = 20

    def roll_initiative(self, play: Play) -> None:
        for unit in play.battle.units:
            if unit.initiative is None:
                odds = Odds(terms=(Term(name="modifier", value=initiative_bonus(unit)),))
                odds += rolls.own_odds(play.battle, unit, "checks")
                thrown = rolls.throw(play, odds, secret=unit.hidden)
                play.update(unit.id, initiative=thrown.total)
                play.emit(InitiativeRolled(unit.id, thrown.total, thrown))

    def rank(self, battle: Battle) -> Rank:
        sign, units = -1 if battle.options.initiative_order == "high" else 1, battle.by_id
        return lambda unit: (
            sign * (units[unit].initiative or 0),
            -initiative_bonus(units[unit]),
            unit,
        )

    def come_round(self, play: Play, unit: Unit) -> None:
        if unit.id in play.battle.reacted:
            play.change(reacted=tuple(other for other in play.battle.reacted if other != unit.id))
        take_stance(play, unit.id, dodging=False, readied=None, helps=None, distracts=())
        spells.end_on(play, unit.id, "turn_start")
        if dying.is_dying(unit):
            dying.death_save(play, unit)

    def begin_turn(self, play: Play, unit: Unit) -> None:
        super().begin_turn(play, unit)
        spells.recharge(play, unit.id)

    def end_turn(self, play: Play, unit: Unit) -> None:
        if "dead" in unit.statuses or (unit.down and unit.player is None):
            return
        spells.shake_off(play, unit.id)
        if unit.stance.stealth is not None and (watchers := watchers_of(play.battle, unit)):
            take_stance(play, unit.id, stealth=None)
            play.emit(Noted(unit.id, "fifth.in_plain_sight", target=watchers[0].id))

    def objection(self, battle: Battle, unit: Unit, turn: Turn, deed: str) -> Refusal | None:
        rule = battle.rules.deeds[deed]
        if (rule.ap or deed in _ACTIONS_OF_NO_AP) and (status := incapacity(unit)):
            return Refusal("cannot", "fifth.incapacitated", unit=unit, status=status)
        if deed == "reaction" and unit.id in battle.reacted:
            return Refusal("once_per_turn", "fifth.reacted", unit=unit)
        if turn.reaction:
            readied = unit.stance.readied is not None and deed not in ("bonus", "ready", "run")
            if turn.deeds or not (readied or deed == "reaction"):
                return Refusal("cannot", "fifth.not_a_reaction", unit=unit)
        elif deed == "bonus" and deed in turn.deeds:
            return Refusal("once_per_turn", "fifth.bonus_taken", unit=unit)
        elif rule.ap > unit.ap_left and not battle.exploring:
            reason = "attacks_made" if turn.struck and rule.kind == "combat" else "action_taken"
            return Refusal("once_per_turn", f"fifth.{reason}", unit=unit)
        return None

    def reaction_objection(self, battle: Battle, unit: Unit) -> Refusal | None:
        if unit.id in battle.reacted:
            return Refusal("once_per_turn", "fifth.reacted", unit=unit)
        if status := incapacity(unit):
            return Refusal("cannot", "fifth.incapacitated", unit=unit, status=status)
        return None

    def reacted(self, play: Play, unit: Unit) -> None:
        take_stance(play, unit.id, readied=None)

    def ap_gained(self, effect: Effect) -> int:
        return actions.gained(effect)

    def attacks_left(self, battle: Battle, unit: Unit) -> int:
        return actions.attacks_left(battle, unit)

    def allowance(self, battle: Battle, unit: Unit, turn: Turn, gait: Gait) -> Allowance:
        cells = speed(battle, unit, turn.bonus)
        if cells is None or gait == "step":
            return super().allowance(battle, unit, turn, gait)
        shares = 1 + turn.deeds.count("run") + turn.marks.count("dash") + (gait == "run")
        left = max(0, cells * STEP * shares - turn.spent)
        return Allowance(left // _effort(battle, unit), parity=turn.diagonals)

    def after_move(self, battle: Battle, turn: Turn, gait: Gait, route: Route) -> Turn:
        cost = route.cost * _effort(battle, battle.by_id[turn.unit])
        return replace(turn, spent=turn.spent + cost, diagonals=route.parity)

    def cost_to_stand(self, battle: Battle, unit: Unit) -> int | None:
        cells = speed(battle, unit)
        if "prone" not in unit.conditions or cells is None:
            return 0
        return cells * STEP // 2 or None

    def budget(self, battle: Battle, unit: Unit) -> list[Phrase]:
        turn, left = battle.turn_of(unit.id), actions.attacks_left(battle, unit)
        phrases = super().budget(battle, unit)
        phrases += [Phrase("fifth.attacks_left", {"left": left})] if left else []
        phrases += [Phrase("fifth.bonus_left", {})] if turn and "bonus" not in turn.deeds else []
        return phrases + ([Phrase("fifth.reacted", {})] if unit.id in battle.reacted else [])


def _effort(battle: Battle, unit: Unit) -> int:
    return 2 if grappling.burdened(battle, unit) else 1
