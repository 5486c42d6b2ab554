"""Making whole actions of parts: corrections, nouns that stand apart, verbs that repeat."""

from dataclasses import replace

from bot.language.clause import Leg
from bot.language.prose.parts import BLOWS, Part, family, leader, legs_of, slot_of
from bot.language.prose.setting import Setting
from bot.language.prose.tokens import Token

_AIMED = BLOWS | {"support", "hinder", "aim"}


def mended(parts: list[Part], setting: Setting) -> list[Part]:
    whole: list[Part] = []
    for part in parts:
        if part.corrects and whole:
            _correct(whole, part)
        elif part.amends:
            continue
        else:
            joins = whole and not _are_two_deeds(whole[-1], part, setting)
            if not (joins and _absorb(whole[-1], part)) and (part.verb or part.nouns):
                whole.append(part)
    return whole


def _correct(whole: list[Part], new: Part) -> None:
    if new.verb is None and (new.unread or not new.nouns):
        whole.clear()
        return
    recent = range(len(whole) - 1, max(-1, len(whole) - 5), -1)
    index = next((i for i in recent if _rivals(whole[i], new)), len(whole) - 1)
    old = whole[index]
    mistaken = [noun for noun in old.nouns if noun.kind != "number" or old.nouns == [noun]]
    new.echoes += [*old.echoes, *filter(None, [old.verb])]
    new.echoes += mistaken if len(old.of("cell")) < 2 else []
    _keep_half_a_leg(old, new)
    if new.verb is None or old.verb is None or leader(old.verb, new.verb) or _aimed(new):
        same_means = new.verb is None or (old.verb is None and not _aimed(new))
        replaced = new.slots if same_means else new.slots | {"thing"}
        if old.action in family("move") + family("face") and new.nouns:
            replaced = {"place", "unit"}
        new.nouns = [noun for noun in old.nouns if slot_of(noun) not in replaced] + new.nouns
    new.echoes = [token for token in new.echoes if token not in new.nouns]
    new.verb = new.verb or old.verb
    whole[index] = new


def _keep_half_a_leg(old: Part, new: Part) -> None:
    """北に2マス、いや1マス still goes north."""
    before, after = legs_of(old), legs_of(new)
    if len(before) == len(after) == len(new.nouns) == 1 and new.action not in family("face"):
        leg = Leg(after[0].heading or before[0].heading, after[0].length or before[0].length)
        new.nouns = [replace(new.nouns[0], kind="leg", value=leg)]


def _rivals(old: Part, new: Part) -> bool:
    if new.verb and old.verb:
        return leader(old.verb, new.verb) is not None
    return bool(old.slots & new.slots)


def _aimed(part: Part) -> bool:
    return part.action in _AIMED


def _are_two_deeds(first: Part, second: Part, setting: Setting) -> bool:
    """In "I attack the orc and use Second Wind", the ability is not what the blow is made with."""

    def blow(part: Part) -> bool:
        return part.action in ("attack", "shoot") and bool(part.of("unit"))

    if blow(first) and (setting.deals_no_blow(second) or setting.follows_a_blow(second)):
        return True
    return blow(second) and setting.deals_no_blow(first)


def _absorb(first: Part, second: Part) -> bool:
    """Puts the second part into the first, if they are halves of one action."""
    verb = first.verb or second.verb
    if first.verb and second.verb:
        verb = leader(first.verb, second.verb)
        if verb is None or second.either or _clash(first, second, verb):
            return False
    elif not _completes(*((second, first) if first.verb else (first, second))):
        return False
    known = [noun.value for noun in first.of("unit", "cell", "weapon")]
    first.echoes += second.echoes + [noun for noun in second.nouns if noun.value in known]
    if not _is_a_second_blow(first, second):
        first.echoes += filter(None, (first.verb, second.verb))
    first.unread = second.unread if second.nouns or not first.verb else first.unread
    first.nouns += [noun for noun in second.nouns if noun.value not in known]
    first.verb, first.intended = verb, first.intended or second.intended
    return True


def _is_a_second_blow(first: Part, second: Part) -> bool:
    """ "Hit the orc, then hit the orc" may be one blow told twice, or two."""
    return all(part.action in BLOWS - {"charge"} and part.of("unit") for part in (first, second))


def _clash(first: Part, second: Part, verb: Token) -> bool:
    if verb.value in family("move"):
        if _only_legs(first) and _only_legs(second):
            return first.action != second.action and bool(
                {first.action, second.action} & {"run", "step", "pace", "jump", "retreat"}
            )
        return (
            bool(second.nouns)
            and not _only_a_way(first)
            and not (
                (first.slots == {"unit"} and second.of("cell"))
                or (second.slots == {"unit"} and first.of("cell"))
            )
        )
    if verb.value in family("face"):
        return bool(first.nouns and second.nouns)
    ours, theirs = ([n.value for n in part.of("unit") if n.value.ids] for part in (first, second))
    return bool(ours and theirs and ours != theirs)


def _only_a_way(part: Part) -> bool:
    """It says at most which way it goes, and another part may say how far."""
    return len(part.of("heading")) == len(part.nouns)


def _only_legs(part: Part) -> bool:
    return bool(part.nouns) and not part.of("cell", "unit")


def _completes(bare: Part, main: Part) -> bool:
    """Whether the nouns of a part with no verb are what the other part lacks."""
    if not main.verb and [bare.slots, main.slots] in ([{"thing"}, {"unit"}], [{"unit"}, {"thing"}]):
        return not (bare.unread or main.unread)
    if main.action in family("move") or not main.verb:
        if (
            main.verb
            and not main.nouns
            and [(n.kind, n.mark) for n in bare.nouns] == [("cell", "to")]
        ):
            return all(token.mark != "subject" for token in bare.unread)  # E3に警戒しながら進む
        if bare.unread or bare.slots - {"place", "unit"}:
            return False
        if not main.nouns or (bare.of("cell") and main.verb and _only_a_way(main)):
            return True
        return (bool(bare.of("leg")) and _only_legs(bare) and _only_legs(main)) or any(
            noun.mark == "via" for noun in (*bare.nouns, *main.nouns)
        )
    if main.action in family("face"):
        return not (main.nouns or bare.unread or main.action == "about_face")
    if _aimed(main) or main.action == "use":
        return not bare.slots & (main.slots | {"place"})
    return main.action == "delay" and bare.slots == {"unit"} and not bare.unread
