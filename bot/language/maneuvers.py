"""Standard actions, bonus actions and advantage, typed among the commands of a declaration.

Each command is read alone. Its marks are taken off, and what is left is a standard action or goes
to the usual reader. A line with none of these words goes there whole.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, cast

from msgspec.structs import replace

from bot.language.draft import missing
from bot.language.names import match_units, unknown_unit
from bot.language.reading import GUESS, MAX_OPTIONS, Ambiguity, Declaration, Reading, is_whole
from bot.language.standard import TIMES, as_bonus
from bot.language.text import Folded, fold
from bot.language.vocabulary import load, split
from engine import actions as act
from engine import limits
from engine.board.cell import parse_cell
from engine.combat.weapons import carried, rule_of
from engine.dice.sums import parse_sum
from engine.guidance import legal
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import View

Actions = tuple[act.Action, ...]
Reader = Callable[[Folded, View, Unit], Reading]

_LINK = re.compile(r"(?:(?:[,、;→\n]|->|(?<![a-z])(?:and )?then(?![a-z])) *)+(?![^(]*\))")
_ADDED = r"[-+] ?[0-9]{0,2}d[0-9]{1,3}(?![0-9a-z])"
_DICE = re.compile(rf"(?<![a-z]){_ADDED}")
_FIGURE = re.compile(r"(?<![^ (])[-+][0-9]{1,3}(?![^ )])")
_DAMAGE = "(?:extra )?(?:damage|dmg|だめーじ)"
_ON_DAMAGE = re.compile(
    rf"(?<![a-z]){_DAMAGE} ?((?:{_ADDED})+(?:[-+][0-9]{{1,3}}(?![0-9a-z]))?)"
    rf"|((?:{_ADDED})+) ?(?:to |の)?{_DAMAGE}(?! ?[-+]|[a-z])"
)
_ENDING = re.compile(r"[,、;→] *(?:end|終了) *$")
_AIMED = ("help", "grapple", "shove", "push", "stabilise", "release")


class Marks(NamedTuple):
    words: dict[str, str]
    """Each mark, as it was typed."""
    dice: str = ""
    hit: int = 0
    damage_dice: str = ""

    @property
    def fields(self) -> dict[str, object]:
        """For an action that rolls a D20."""
        flags = {key: True for key in ("bonus", "advantage", "disadvantage") if key in self.words}
        added = {"dice": self.dice, "hit": self.hit, "damage_dice": self.damage_dice}
        return flags | {key: value for key, value in added.items() if value}


@cache
def _pattern(table: str) -> re.Pattern[str]:
    def group(key: str, words: str) -> str:
        spellings = "|".join(map(re.escape, sorted(split(words), key=len, reverse=True)))
        return f"(?P<{key}>{spellings})"

    groups = "|".join(group(key, words) for key, words in load("maneuvers")[table].items())
    return re.compile(rf"(?:(?<![a-z0-9])|(?![a-z0-9]))(?:{groups})(?:(?![a-z0-9])|(?<![a-z0-9]))")


def take_marks(text: str, names: list[str], *, figures: bool = False) -> tuple[Marks, str]:
    """The marks and the rest. No part of one of the `names` is a mark."""
    folded = Folded(text)
    masked = folded.text
    for name in filter(None, map(fold, names)):
        whole = rf"(?<![a-z]){re.escape(name)}(?![a-z])"
        masked = re.sub(whole, "_" * len(name), masked)
    marks = list(_pattern("marks").finditer(masked))
    harms = [] if figures else list(_ON_DAMAGE.finditer(masked))
    dice = [m for m in _DICE.finditer(masked) if not any(_holds(harm, m) for harm in harms)]
    hits = list(_FIGURE.finditer(masked)) if figures else []
    words: dict[str, str] = {}
    for mark in marks:
        key = "times" if mark.lastgroup in TIMES else str(mark.lastgroup)
        if key in words:
            raise Refusal("not_understood", "language.unused_word", word=mark[0])
        words[key] = str(mark.lastgroup) if key == "times" else mark[0]
    added, harm = _summed(m[0] for m in dice), _summed(m[1] or m[2] for m in harms)
    rest, at = [], 0
    for match in sorted([*marks, *dice, *hits, *harms], key=re.Match.start):
        rest.append(folded.original(at, match.start()))
        at = match.end()
    left = re.sub(r"[(（] *[)）]", " ", " ".join([*rest, folded.original(at)]))
    return Marks(words, added, sum(int(match[0]) for match in hits), harm), " ".join(left.split())


def _holds(outer: re.Match[str], inner: re.Match[str]) -> bool:
    return outer.start() <= inner.start() < outer.end()


def _summed(dice: Iterable[str]) -> str:
    text = "".join(dice).replace(" ", "").upper()
    if text:
        parse_sum(text)
    return text


def read_maneuvers(folded: Folded, view: View, actor: Unit, usual: Reader) -> Reading | None:
    """None where the usual reader needs no help."""
    commands = list(_commands(folded))
    if len(commands) > limits.CHAIN or not any(_is_ours(c, view, actor) for c in commands):
        return None
    options: list[Actions] = [()]
    doubt: Ambiguity | None = None
    for text in commands:
        planned = legal(view, actor, options[0]) if options[0] else None
        scene = planned.after if planned else view
        reading = _command(text, scene, scene.by_id[actor.id], usual)
        if not isinstance(reading, Declaration | Ambiguity):
            return reading
        if isinstance(reading, Ambiguity) and (doubt is None or not is_whole(reading)):
            doubt = reading
        options = [(*old, *new) for old in options for new in _options(reading)][:MAX_OPTIONS]
    return replace(doubt, options=tuple(options)) if doubt else Declaration(options[0])


def read_readied(folded: Folded) -> Ambiguity | None:
    """ "I ready an attack for when it comes in". Any talk fits what follows, so it is offered."""
    spoken = load("standard")["readying"]
    found = re.match(spoken["before"], folded.text) or re.search(spoken["after"], folded.text)
    if found is None or folded.text.endswith("?"):
        return None
    text = folded.original(0, found.start()) + folded.original(found.end())
    action = act.Maneuver("ready", text=text.strip(" ,、:")[: limits.LINE_LENGTH])
    return Ambiguity(GUESS, ((action,),)) if action.text else None


def read_with_damage(folded: Folded, overheard: Callable[[Folded], Reading]) -> Reading | None:
    """A sentence of one attack that adds dice to its damage. The grammar reads it without them."""
    found = _ON_DAMAGE.search(folded.text)
    if found is None:
        return None
    before = re.sub(r"(?i)(?:\bwith|[,、]) *$", "", folded.original(0, found.start()))
    reading = overheard(Folded(f"{before} {folded.original(found.end())}".strip()))
    if not isinstance(reading, Declaration | Ambiguity):
        return None
    if any(sum(isinstance(a, act.Attack) for a in each) != 1 for each in _options(reading)):
        return None
    return _all_marked(reading, Marks({}, damage_dice=_summed([found[1] or found[2]])))


def check_not_a_blow(reading: Reading, text: str, view: View, actor: Unit) -> None:
    """Where the ruleset has no shove or grapple, neither is taken for an attack.

    Their words hold those of blows: 突き飛ばし is a thrust and a shot.
    """
    if not isinstance(reading, Declaration | Ambiguity):
        return
    if not any(isinstance(a, act.Attack) for option in _options(reading) for a in option):
        return
    folded = fold(text)
    names = _names(view, actor) + [skill.name for skill in actor.skills]
    for name in sorted(filter(None, map(fold, names)), key=len, reverse=True):
        folded = folded.replace(name, "_")
    for found in _pattern("verbs").finditer(folded):
        # One may also grab a sword, so a grapple counts only with its target and nothing else.
        grapple = found.lastgroup == "grapple" and folded.replace(found[0], "").strip(" を") == "_"
        if grapple or found.lastgroup == "shove":
            raise Refusal("cannot", "not_in_ruleset", deed=found.lastgroup, ruleset=view.rules.name)


def _options(reading: Declaration | Ambiguity) -> tuple[Actions, ...]:
    return (reading.actions,) if isinstance(reading, Declaration) else reading.options


def _commands(folded: Folded) -> Iterator[str]:
    """What is readied runs to the end of the line. Marks alone belong to the command before."""
    text, at = folded.text, 0
    for link in _LINK.finditer(text):
        verb = _pattern("verbs").match(text[at : link.start()].strip())
        if verb and verb.lastgroup == "ready" and not _ENDING.match(text, link.start()):
            continue
        following = _LINK.split(text[link.end() :], maxsplit=1)[0]
        if following and not take_marks(following, [], figures=True)[1]:
            continue
        yield folded.original(at, link.start()).strip()
        at = link.end()
    if rest := folded.original(at).strip():
        yield rest


def _names(view: View, actor: Unit) -> list[str]:
    return [unit.name for unit in view.units] + [weapon.name for weapon in actor.weapons]


def _is_ours(text: str, view: View, actor: Unit) -> bool:
    marks, rest = take_marks(text, _names(view, actor))
    special = _verb(rest) or _teleport(rest, actor) or _used(rest, view, actor)
    return bool(marks.words or marks.fields or special)


def _verb(text: str) -> tuple[act.ManeuverVerb, str] | None:
    """A standard action, and the rest. Japanese may put the verb last."""
    folded = Folded(text)
    for found in _pattern("verbs").finditer(folded.text):
        before, after = folded.original(0, found.start()), folded.original(found.end())
        after = "" if after in ("する", "します") else after.strip()
        if not before or (not after and before.rstrip()[-1:] in "をに" and not found[0].isascii()):
            return cast(act.ManeuverVerb, found.lastgroup), after or before.rstrip()[:-1]
    return None


def _teleport(text: str, actor: Unit) -> act.Attack | None:
    """`cast Misty Step to C4`, in any order. The cell is where it goes, not whom it strikes."""
    folded = fold(text)
    for weapon in actor.weapons:
        if weapon.teleport and fold(weapon.name) in folded:
            rest = _pattern("teleport").sub(" ", folded.replace(fold(weapon.name), " ", 1)).strip()
            if (cell := parse_cell(rest)) or not rest:
                return act.Attack("cast", (), weapon.name, at=cell)
    return None


def _used(text: str, view: View, actor: Unit) -> str | None:
    """`use` with an ability's name is the command that uses it."""
    word, _, rest = text.partition(" ")
    weapon = (
        carried(actor, rest)
        if fold(word) in split(load("commands")["commands"]["use"]["words"])
        else None
    )
    if weapon is None or (weapon.plain and rule_of(view, weapon).use != "heal"):
        return None
    return weapon.name


def _command(text: str, view: View, actor: Unit, usual: Reader) -> Reading:
    if (verb := _verb(text)) and verb[0] == "ready":
        if not verb[1]:
            raise Refusal("not_understood", "ready_what")
        return Declaration((act.Maneuver("ready", text=verb[1][: limits.LINE_LENGTH]),))
    names = _names(view, actor)
    marks, rest = take_marks(text, names)
    rest = rest.strip(" ,、")
    if not rest:
        raise Refusal("not_understood", "language.unused_word", word=text[: limits.NAME_LENGTH])
    if (verb := _verb(rest)) and not (verb[0] == "dash" and verb[1]):
        marks, rest = take_marks(text, names, figures=True)
        reading = _maneuver(*(_verb(rest.strip(" ,、")) or verb), view, actor)
    elif jump := _teleport(rest, actor):
        reading = Declaration((jump,))
    elif name := _used(rest, view, actor):
        reading = Declaration((_on_itself(view, actor, name),))
    else:
        reading = usual(Folded(rest), view, actor)
        if marks.words and isinstance(reading, Declaration) and len(reading.actions) > 1:
            return usual(Folded(text), view, actor)  # Where a mark stands says whose it is.
    return _all_marked(reading, marks)


def _all_marked(reading: Reading, marks: Marks) -> Reading:
    if isinstance(reading, Declaration):
        return Declaration(_marked(reading.actions, marks))
    if isinstance(reading, Ambiguity):
        return replace(reading, options=tuple(_marked(each, marks) for each in reading.options))
    return reading


def _on_itself(view: View, actor: Unit, name: str) -> act.Action:
    weapon = carried(actor, name)
    assert weapon is not None
    use = rule_of(view, weapon).use
    return act.Heal(actor.id, name) if use == "heal" else act.Attack(use, (), name)


def _maneuver(verb: act.ManeuverVerb, rest: str, view: View, actor: Unit) -> Reading:
    if verb == "shove" and not match_units(rest, view, actor):
        folded = Folded(rest)
        for way in _pattern("shove").finditer(folded.text):
            if way.end() == len(folded.text):
                verb, rest = cast(act.ManeuverVerb, way.lastgroup), folded.original(0, way.start())
    if not rest.strip():
        if verb in _AIMED and verb != "release":
            raise missing("target")
        return Declaration((act.Maneuver(verb),))
    if verb not in _AIMED:
        raise Refusal("not_understood", "language.unused_word", word=rest[: limits.NAME_LENGTH])
    units = match_units(re.sub(r"(?i)^the ", "", rest.strip()), view, actor)
    if not units:
        raise unknown_unit(rest.strip(), view)
    options = tuple((act.Maneuver(verb, unit.id),) for unit in units[:MAX_OPTIONS])
    return Declaration(options[0]) if len(options) == 1 else Ambiguity("target", options)


def _marked(actions: Actions, marks: Marks) -> Actions:
    """The marks go to the one action that can take them all."""
    fields, times = marks.fields, TIMES.get(marks.words.get("times", ""), 1)
    if not fields and times == 1:
        return actions
    for place, action in reversed(list(enumerate(actions))):
        taken: Actions = ()
        if isinstance(action, act.Attack if marks.damage_dice else act.Attack | act.Maneuver):
            taken = (replace(action, **fields),) * times
        elif fields == {"bonus": True} and times == 1:
            taken = as_bonus(action)
        if taken:
            return (*actions[:place], *taken, *actions[place + 1 :])
    word = next(iter(marks.words.values()), marks.dice or marks.damage_dice)
    raise Refusal("not_understood", "language.unused_word", word=word)
