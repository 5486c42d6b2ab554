"""A D20 with all that bore on it, and damage by type, so that a player can check them."""

from collections.abc import Sequence

from bot.words import Words
from engine.events import Tested
from engine.strike import Dealt, Odds, Strike, Term, Throw


def source(name: str, words: Words) -> str:
    """What a term, an advantage or a disadvantage comes from."""
    side, _, rest = name.partition("_")
    if side in ("against", "own"):
        return words(f"term.{side}", status=words(f"status.{rest}"))
    return rest if side == "named" else words(f"term.{name}")


def named(name: str, words: Words) -> str:
    """An ability or a skill."""
    return words(f"names.{name}").split("|")[0]


def _terms(terms: Sequence[Term], words: Words) -> str:
    parts = []
    for term in terms:
        op = "less" if term.op == "add" and term.value < 0 else term.op
        if term.name == "modifier":
            parts.append(f" {'−' if term.value < 0 else '+'} {abs(term.value)}")
        else:
            parts.append(words(f"sum.{op}", name=source(term.name, words), value=abs(term.value)))
    return "".join(parts)


def edges(odds: Odds, words: Words) -> list[str]:
    lists = {"advantage": odds.advantage, "disadvantage": odds.disadvantage}
    found = [
        words(f"throw.{edge}", sources=[source(name, words) for name in names])
        for edge, names in lists.items()
        if names
    ]
    return [*found, words("throw.cancel")] if len(found) == len(lists) else found


def working(throw: Throw, words: Words) -> str:
    if throw.odds.fails:
        return words("throw.fails", source=source(throw.odds.fails, words))
    faces = ",".join(map(str, throw.faces))
    die = f"1D20[{faces}]" if len(throw.faces) == 1 else f"2D20[{faces}]→{throw.kept}"
    return words("sum.equals", working=die + _terms(throw.odds.terms, words), result=throw.total)


def _with_edges(line: str, odds: Odds | None, words: Words) -> str:
    return words("list.gap").join([line, *(edges(odds, words) if odds else ())])


def _against(strike: Strike, working: str, words: Words) -> str:
    if save := strike.weapon.save:
        ability = named(save.split()[0], words)
        return words("throw.save", name=ability, working=working, dc=strike.defence)
    key = "throw.attack_in_cover" if strike.cover else "throw.attack"
    return words(key, working=working, defence=strike.defence)


def strike_odds(strike: Strike, odds: Odds, words: Words) -> str:
    """Before any die is rolled."""
    dice = "".join(f" {dice}" for _, dice in odds.dice)
    sum_ = f"1D20{_terms(odds.terms, words)}{dice}"
    sum_ = words("throw.fails", source=source(odds.fails, words)) if odds.fails else sum_
    return _with_edges(_against(strike, sum_, words), odds, words)


def strike_throw(strike: Strike, throw: Throw, *, hit: bool, words: Words) -> str:
    if strike.weapon.save:
        verdict = "throw.failure" if hit else "throw.success"
    else:
        verdict = "throw.critical" if strike.critical else "strike.hit" if hit else "strike.miss"
    line = _against(strike, working(throw, words), words)
    return _with_edges(f"{line} → {words(verdict)}", throw.odds, words)


def tested(event: Tested, unit: object, words: Words) -> str:
    name = named(event.name, words) if event.name else ""
    what = words(f"throw.kind.{event.kind}", name=name)
    what = words("throw.about", what=what, about=event.against) if event.against else what
    line = words("throw.tested", unit=unit, what=what, working=working(event.throw, words))
    if event.dc is not None:
        verdict = words("throw.success" if event.passed else "throw.failure")
        line += words("throw.verdict", dc=event.dc, verdict=verdict)
    return _with_edges(line, event.throw.odds, words)


def dealt(parts: Sequence[Dealt], words: Words) -> str:
    texts = []
    for part in parts:
        element = f" {words(f'element.{part.element}')}" if part.element else ""
        text = f"{part.shown}{element}{_terms(part.terms, words)}"
        texts.append(f"({text})" if part.terms and len(parts) > 1 else text)
    return words("sum.plus").join(texts)
