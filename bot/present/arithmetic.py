"""An attack's working, shown so that a player can check it."""

from collections.abc import Mapping

from bot.present.actions import worded_effect
from bot.present.throws import strike_odds
from bot.words import Words
from engine.strike import Strike, Term
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId
from engine.views import View, figures_veiled


def worded_terms(terms: tuple[Term, ...], words: Words) -> str:
    return "".join(_term(term, words) for term in terms)


def _term(term: Term, words: Words) -> str:
    side, _, status = term.name.partition("_")
    if side in ("against", "own"):
        name = words(f"term.{side}", status=words(f"status.{status}"))
    else:
        name = words(f"term.{term.name}")
    op = "less" if term.op == "add" and term.value < 0 else term.op
    return words(f"sum.{op}", name=name, value=abs(term.value) if op == "less" else term.value)


def worded_sum(terms: tuple[Term, ...], result: int, words: Words) -> str:
    working = worded_terms(terms, words)
    return working if len(terms) == 1 else words("sum.equals", working=working, result=result)


def strike_heading(strike: Strike, view: View, units: Mapping[UnitId, Unit], words: Words) -> str:
    troops = view.rules.counts_troops
    notes = [] if troops else [strike.weapon.name or words("strike.unarmed")]
    if view.options.facing:
        notes.append(words(f"arc.{strike.arc}"))
    notes.append(words("strike.distance", distance=strike.distance))
    kind = "attack" if not strike.free else "counter" if troops else "free"
    facts = {"attacker": units[strike.attacker], "target": units[strike.target], "notes": notes}
    return words(f"strike.{kind}", **facts)


def strike_figures(strike: Strike, view: View, words: Words) -> str:
    """What must be rolled, before any die is."""
    if strike.odds:
        return strike_odds(strike, strike.odds, words)
    if not strike.terms or figures_veiled(view, strike.attacker, strike.target):
        return ""
    working = worded_sum(strike.terms, strike.rating, words)
    key = f"strike.figures.{system_of(view.rules).name}"
    return words(key, working=working, defence=strike.defence)


def strike_prospect(strike: Strike, view: View, words: Words) -> str:
    """The figures, with the target's defence and the damage, for a preview or a manual table."""
    if figures_veiled(view, strike.attacker, strike.target):
        return words("strike.veiled")
    parts = [strike_figures(strike, view, words)]
    attacks = system_of(view.rules).attacks
    parts += [words(key, **facts) for key, facts in attacks.prospect(strike)]
    if attacks.rolls_damage(strike):
        working = strike.weapon.damage + worded_terms(strike.damage_terms, words)
        parts.append(words("strike.damage", working=working))
    if strike.weapon.effect:
        parts.append(words("ability.effect", effect=worded_effect(strike.weapon.effect, words)))
    return words("list.gap").join(filter(None, parts))
