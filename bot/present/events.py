"""Events as lines of text."""

from collections.abc import Mapping

from msgspec.structs import asdict

from bot.present import throws
from bot.present.actions import worded_effect
from bot.present.arithmetic import strike_figures, strike_heading, strike_prospect, worded_terms
from bot.present.units import hp_of
from bot.words import Words
from engine import events as kinds
from engine.events import Event
from engine.lengths import feet_of
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId
from engine.views import View, amount_veiled, veiled

# The echo of a declaration, or the turn's announcement, already says these.
_UNSAID = (
    kinds.TurnBegan,
    kinds.TurnEnded,
    kinds.RoundBegan,
    kinds.Moved,
    kinds.Faced,
    kinds.Flew,
    kinds.Dived,
    kinds.ModeSet,
    kinds.DoorMoved,
    kinds.Delayed,
)


class Narrator:
    """`units` holds everyone whom an event may name, even one who has since been removed."""

    def __init__(self, battle: View, units: Mapping[UnitId, Unit], words: Words) -> None:
        self.battle, self.units, self.words = battle, units, words

    def __call__(self, event: Event) -> str:
        """Empty for an event that needs no line of its own."""
        if isinstance(event, _UNSAID):
            return ""
        if isinstance(event, kinds.Struck):
            return self._struck(event)
        if isinstance(event, kinds.Counted):
            return self._counted(event)
        if told := self._of_the_d20(event):
            return told
        facts = asdict(event)
        for field in ("unit", "target", "source"):
            facts[field] = self.units.get(facts.get(field, 0))
        key, more = self._variant(event)
        return self.words(f"event.{key}", **facts | more) if key else ""

    def _of_the_d20(self, event: Event) -> str:
        words, unit = self.words, self.units.get(getattr(event, "unit", 0))
        match event:
            case kinds.Tested():
                return throws.tested(event, unit, words)
            case kinds.InitiativeRolled() if event.throw:
                return words(
                    "throw.initiative", unit=unit, working=throws.working(event.throw, words)
                )
            case kinds.Fell() if event.feet is not None:
                return words("throw.fell", unit=unit, feet=event.feet)
            case kinds.Fell() if event.metres and words.cell_feet:
                return words("throw.fell", unit=unit, feet=feet_of(event.metres))
            case kinds.Noted():
                facts = dict(event.facts)
                if "status" in facts:
                    facts["status"] = words(f"status.{facts['status']}")
                target = self.units.get(event.target or 0)
                return words(f"noted.{event.key}", unit=unit, target=target, **facts)
        return ""

    def _variant(self, event: Event) -> tuple[str, dict[str, object]]:
        name, words = str(event.__struct_config__.tag), self.words
        match event:
            case kinds.Defended():
                how = "taken" if event.roll is None else "avoided" if event.avoided else "failed"
                return f"{name}.{how}", {"defence": event.strike.defence}
            case kinds.Damaged() | kinds.Healed() if amount_veiled(self.battle, event):
                return f"{name}.veiled", self._hp(event)
            case kinds.Damaged():
                dice = throws.dealt(event.parts, words) or event.dice
                worked = event.terms or dice != str(event.amount)
                working = dice + worded_terms(event.terms, words)
                plain = "troops" if self.battle.rules.counts_troops else "plain"
                facts = self._hp(event) | {"working": working}
                return f"{name}.{'worked' if worked else plain}", facts
            case kinds.Healed():
                return f"{name}.{'rolled' if event.dice else 'plain'}", self._hp(event)
            case kinds.EffectBegan():
                return name, {"effect": worded_effect(event.effect, words)}
            case kinds.EffectEnded():
                return name, {"effect": event.effect.name}
            case (
                kinds.Fell(metres=figure)
                | kinds.Sought(found=figure)
                | kinds.Waited(bonus=figure)
                | kinds.Swept(caught=figure)
            ):
                return f"{name}.{'some' if figure else 'none'}", {}
            case kinds.Did():
                return ("Sensed" if event.verb == "sense" else ""), {}
            case kinds.CutShort():
                return name, {"at": self.units[event.unit].at}
        return name, {}

    def _counted(self, event: kinds.Counted) -> str:
        seen = veiled(self.battle).by_id.get(event.unit)
        kept_back = not event.secret and seen is not None and seen.veiled
        key = "CountedVeiled" if kept_back else "CountedRolled" if event.dice else "Counted"
        named = {
            "unit": self.units[event.unit],
            "counter": self.words.term("counter", event.counter),
        }
        return self.words(f"event.{key}", **asdict(event) | named)

    def _hp(self, event: kinds.Damaged | kinds.Healed) -> dict[str, object]:
        unit = self.units[event.unit].changed(hp=event.hp)
        if unit.id in self.battle.by_id and not event.secret:
            unit = veiled(self.battle.with_units(unit)).by_id[unit.id]
        return {"hp": hp_of(unit, self.battle, self.words)}

    def _struck(self, event: kinds.Struck) -> str:
        strike, battle, words = event.strike, self.battle, self.words
        if event.hit and strike.weapon.harmless and event.roll is None and not strike.throw:
            return ""  # A boon needs no roll, and its effect has a line of its own.
        heading = strike_heading(strike, battle, self.units, words)
        if event.hit is None:
            left = words("strike.manual", target=self.units[strike.target])
            if strike.weapon.effect:
                target = self.units[strike.target]
                effect = words("ability.by_hand", target=target, name=strike.weapon.name)
                left = effect if strike.weapon.harmless else f"{left}\n{effect}"
            return "\n".join(filter(None, (heading, strike_prospect(strike, battle, words), left)))
        if strike.throw:
            thrown = throws.strike_throw(strike, strike.throw, hit=event.hit, words=words)
            return f"{heading}\n{thrown}"
        figures = strike_figures(strike, battle, words)
        if event.roll is None:
            return f"{heading}\n{figures}".rstrip()
        verdict = words("strike.hit" if event.hit else "strike.miss")
        facts = {"roll": event.roll, "total": event.roll + strike.rating, "verdict": verdict}
        rolled = words(f"strike.roll.{system_of(battle.rules).name}", **facts)
        return f"{heading}\n{figures}{words('list.gap')}{rolled}"
