"""An action's wording as a weapon. What depends on something that no rule checks is left out."""

import re

from bot.formats.statblocks.prose import ABILITY, CONDITION, DAMAGE, FEET, Prose, part_of
from bot.formats.values import Fields

_ATTACK = (
    r"(melee or ranged|melee|ranged)(?: (weapon|spell))? attack(?: roll)? ?[:.]? ?([+-] ?\d{1,2})"
    r"(?: to hit)?"
)
_SAVE = (
    rf"dc ?(?P<dc>\d+) (?P<of>{ABILITY}) sav(?:ing throw|e)"
    rf"|(?P<ability>{ABILITY}) saving throw: dc ?(?P<figure>\d+)"
)
_FAILURE = r"\b(?:or|taking|on a fail(?:ure|ed save)|failure:)"
_HALF = r"half (?:as much |the )?(?:bludgeoning )?damage(?: only)?"
_REPEAT = r"(?:can )?repeats? the sav(?:ing throw|e) at the end of (?:each of its turns|its next)"
_IMPOSED = rf"\b(?:be|is|becomes?|falls?|has the|have the|knocked)(?: \w+ly| also)? ({CONDITION})"
_ANY_VICTIM = re.compile(
    r"if (?:the target|it) is (?:an? )?(?:(?:medium|large|huge) or smaller|creature|humanoid)"
    r"(?: creature)?(?: other than [a-z ]+|(?: that isn't| and isn't) [a-z ]+)?"
    r"(?=[,.]|$| and the \w+ doesn't)"
    r"|if the \w+ isn't already|if the target can see"
)
_PROVISO = re.compile(r"\b(?:if|while|when|whenever|unless|instead)\b")
_SPECIAL_VICTIM = r"\b(?:grappled by|grappling|charmed by|willing|one (?:prone|frightened))\b"
_UNTIL_HURT = r"ends[a-z ]* if (?:it|the \w+) takes damage|until it takes damage"
_TURNS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
_AREAS = (
    ("cone", rf"(\d+){FEET} cone"),
    ("line", rf"(\d+){FEET}(?:[- ]long,?(?: \d+{FEET}[- ]wide)?)? line(?: that is 5{FEET} wide)?"),
    ("line", rf"line (?:of \w+ )?that is (\d+){FEET} long(?: and 5{FEET} wide)?"),
)
_BURST = rf"(\d+){FEET}[- ]radius|within (\d+){FEET} of (?:that point|the flash)"


def weapon_from(prose: Prose) -> Fields | None:
    """All but its name and its limits."""
    if attack := prose.take(_ATTACK):
        return _attack(prose, attack)
    save = prose.find(_SAVE)
    if save is None or prose.find(_SPECIAL_VICTIM, end=prose.sentence_round(save.start())[1]):
        return None
    aim, harm = _aim(prose, save), _on_failure(prose, save)
    return {"kind": "magic", "damage": "0"} | aim | harm if aim and harm else None


def is_restricted(prose: Prose) -> bool:
    """Whether an attack is only for a victim in some state, such as prone."""
    hit = prose.find(r"\bhit ?:")
    return bool(hit and prose.find(_SPECIAL_VICTIM, end=hit.start()))


def _attack(prose: Prose, attack: re.Match[str]) -> Fields | None:
    hit = prose.take(r"\bhit ?[:.]", attack.end()) or prose.find(rf"(?={DAMAGE})", attack.end())
    if hit is None:
        return None
    weapon = {"hit": int(attack[3].replace(" ", ""))} | _reach(prose, attack, hit.start())
    save = prose.find(_SAVE, hit.end())
    end = min(prose.sentence_round(hit.end())[1], save.start() if save else len(prose.text))
    damage = _damage(prose, hit.end(), end, leading=True)
    weapon["damage"] = damage or "0"
    if effect := _effect(prose, hit.end(), save.start() if save else len(prose.text)):
        return weapon | {"effect": effect}
    if save and (harm := _on_failure(prose, save)):
        return _with_rider(prose, weapon, harm)
    return weapon if damage else None


def _with_rider(prose: Prose, weapon: Fields, harm: Fields) -> Fields:
    """One save cannot decide both damage and an effect, so there the effect is the table's."""
    if "damage" not in harm:
        return weapon | {"effect": harm["effect"] | {"save": harm["save"]}}
    if "effect" in harm:
        prose.restore()
    first, *more = _parts(weapon.pop("damage"))
    riders = [part | {"save": harm["save"]} for part in _parts(harm["damage"])]
    return weapon | first | {"extra": more + riders}


def _parts(damage: str) -> list[Fields]:
    parts = (part.split() for part in damage.split(" + "))
    return [dict(zip(("damage", "element"), part, strict=False)) for part in parts]


def _reach(prose: Prose, attack: re.Match[str], end: int) -> Fields:
    reach = prose.take(rf"reach (\d+){FEET}", end=end)
    far = prose.take(rf"ranged? (\d+)(?:{FEET})?(?: ?/ ?(\d+))?(?:{FEET})?", attack.end(), end)
    if attack[1] == "ranged":
        kind = "magic" if attack[2] == "spell" else "bow"
        return {"kind": kind} | ({"range": _range(far or reach)} if far or reach else {})
    if far and far[2]:
        return {"kind": "one_handed", "range": _range(far)}
    if far:
        return {"kind": "one_handed", "range": f"{int(far[1]) - 1}/{far[1]}ft"}
    long = reach and int(reach[1]) > 5
    return {"kind": "one_handed"} | ({"range": _range(reach)} if long else {})


def _range(match: re.Match[str] | None) -> str:
    figures = dict.fromkeys(filter(None, match.groups() if match else ()))
    return "/".join(figures) + "ft"


def _damage(prose: Prose, start: int, end: int, *, leading: bool = False) -> str:
    """The first part, and each that is added to it whatever happens."""
    parts: list[str] = []
    pattern = re.compile(rf"{DAMAGE}(?: or \w+)? damage")
    for match in pattern.finditer(prose.text, start, end):
        before, after = prose.text[start : match.start()], prose.text[match.end() : end]
        if parts:
            counts = before.endswith(("plus ", "and ")) and not _PROVISO.match(after.strip())
        else:
            counts = not (leading and before.strip())
        if counts and not after.startswith((" at the start", " at the end", " for every")):
            parts.append(part_of(match))
            prose.strike(match.start(), match.end(3))
    return " + ".join(parts)


def _aim(prose: Prose, save: re.Match[str]) -> Fields:
    """Nothing for what spreads from the monster itself, or picks its victims in an area."""
    end = prose.sentence_round(save.start())[1]
    for shape, pattern in _AREAS:
        if size := prose.take(pattern, end=end):
            prose.take(r"^the [\w' -]+? (?:exhales|spits|breathes)[a-z ,]*", end=size.start())
            prose.take(r"\bof [a-z ]+\.", size.end(), save.start())
            return {"area": f"{shape} {size[1]}ft"}
    point = prose.find(rf"a point [a-z' ]*?within (\d+){FEET}", end=end)
    if point and (size := prose.take(_BURST, end=end)):
        return {"area": f"circle {size[1] or size[2]}ft", "range": f"{point[1]}ft"}
    one = prose.find(rf"\b(?:one(?! or more)|a target) [a-z' -]*?within (\d+){FEET}", end=end)
    return {"range": f"{one[1]}ft"} if one else {}


def _on_failure(prose: Prose, save: re.Match[str]) -> Fields:
    """The `save`, with its `damage` and `effect`. Empty if failing does nothing that we apply."""
    failure = prose.find(_FAILURE, save.end())
    if failure is None or _has_proviso(prose, save.start()):
        return {}
    end = prose.sentence_round(failure.end())[1]
    damage, effect = _damage(prose, failure.end(), end), _effect(prose, failure.start(), end)
    if not damage and not effect:
        return {}
    prose.strike(*save.span())
    throw = f"{(save['of'] or save['ability'])[:3]} {save['dc'] or save['figure']}"
    half = damage and prose.take(_HALF, failure.start())
    if effect and prose.take(_REPEAT, failure.start()):
        effect["save_ends"] = throw
    harm = {"save": f"{throw} {'half' if half else 'none'}", "damage": damage, "effect": effect}
    return {key: value for key, value in harm.items() if value}


def _has_proviso(prose: Prose, at: int) -> bool:
    """A limit of size or kind lets nearly every victim through, so it does not count."""
    sentence = prose.text[slice(*prose.sentence_round(at))]
    return bool(_PROVISO.search(_ANY_VICTIM.sub("", sentence)))


def _effect(prose: Prose, start: int, end: int) -> Fields:
    """The first condition that is imposed, with those that go with it."""
    imposed = prose.find(_IMPOSED, start, end)
    if imposed is None or _has_proviso(prose, imposed.start()):
        return {}
    prose.strike(*imposed.span())
    statuses = [imposed[1]]
    along = rf"until (?:this|the) (?:grapple|poison) ends, [a-z ]+? ({CONDITION})|and (restrained)"
    if also := prose.take(rf"{along}|it has the (restrained) condition until", imposed.end()):
        statuses.append(also[also.lastindex or 0])
    effect: Fields = {"statuses": list(dict.fromkeys(statuses))}
    last = prose.sentence_round(imposed.start())[1]
    if span := prose.take(r"for (\d{1,2}) (round|minute|hour|day)s?", imposed.end(), last):
        effect["turns"] = int(span[1]) * _TURNS[span[2]]
    elif prose.take(r"until the (?:end|start) of [a-z' ]+ next turn", imposed.end(), last):
        effect["turns"] = 1
    if prose.find(
        r"ends[a-z ]* if (?:it|the \w+) takes damage|until it takes damage", imposed.end()
    ):
        effect["ends_on"] = "damage"
    if escape := prose.take(r"escape dc (\d+)|dc (\d+) strength check", imposed.end()):
        effect["escape"] = int(escape[1] or escape[2])
    return effect
