"""The clauses of free text that move or turn."""

from bot.language.clause import Clause, Heading, Leg, Referent
from bot.language.motion import doors_of
from bot.language.prose.parts import BLOWS, Part, Talk, legs_of
from bot.language.prose.setting import Setting

_IMPLIED_WAY = {"advance": Heading("body", "0"), "retreat": Heading("body", "180")}


def move(part: Part, earlier: list[Clause], following: Part, setting: Setting) -> list[Clause]:
    cells = [noun for noun in part.of("cell") if noun.mark != "from"]
    via = [noun.value for noun in cells if noun.mark == "via"]
    ends = [noun.value for noun in cells if noun.mark != "via"]
    if not part.either:
        via, ends = via + ends[:-1], ends[-1:]
    if ends == [setting.actor.at] and following.of("cell") and not earlier:
        return []  # The start of E5→E3.
    clause = Clause(part.action, ends, via, units=_toward(part, setting))
    if part.of("door") and not (ends or clause.units):
        gait = "run" if part.action == "run" else "walk"
        return (
            [Clause("to_door", text=gait)]
            if setting.commanded or doors_of(setting.view.board)
            else []
        )
    if part.caution == "dash" and not part.nouns:
        return [Clause("dash")]
    clause.legs = _legs(part, approaching=bool(clause.units))
    measured = clause.cells or clause.units or any(leg.length for leg in clause.legs)
    if not (measured or part.unread or part.action == "retreat") and following.action == "attack":
        # "Move up and hit the orc" goes as far as the orc.
        clause.units = [noun.value for noun in following.of("unit")[:1]]
        clause.legs = [] if clause.units else clause.legs
    placed = clause.cells or clause.legs or clause.units
    if not (placed or setting.commanded or part.action == "approach"):
        return []
    if not placed and following.action in BLOWS:
        clause.units = [noun.value for noun in following.of("unit")[:1]]
    # "Step to D5" by itself is the command. "I step to D5" tells of a walk.
    terse = bool(clause.cells) and not (earlier or part.intended or following.action in BLOWS)
    return [_with_gait(clause, earlier, terse, setting)]


def _toward(part: Part, setting: Setting) -> list[Referent]:
    units = part.of("unit")
    if any(not noun.mark and noun.start < part.nouns[-1].start for noun in units):
        raise Talk  # In ゴブリン E3 移動, it is the goblin that moves.
    if part.action not in ("approach", "flank"):
        if any(not noun.mark and setting.is_friend(noun.value) for noun in units):
            raise Talk  # "Run Bob run."
        units = [noun for noun in units if noun.mark not in ("from", "with", "object")]
    return [noun.value for noun in units[:1]]


def _legs(part: Part, approaching: bool) -> list[Leg]:
    """With the way that the verb implies. "Going back to bed" has none."""
    legs = legs_of(part)
    marked = any(noun.mark == "to" for noun in part.of("heading"))
    english = part.verb is not None and part.verb.form == "en"
    measured = any(leg.length for leg in legs) and (part.intended or not english)
    if part.unread and not (marked or measured):
        return []
    if part.action in _IMPLIED_WAY and not approaching:
        first, *rest = legs or [Leg()]
        legs = [Leg(first.heading or _IMPLIED_WAY[part.action], first.length), *rest]
    counted = bool(part.of("length", "number")) and not part.unread
    return legs if counted or any(leg.heading for leg in legs) else []


def _with_gait(clause: Clause, earlier: list[Clause], terse: bool, setting: Setting) -> Clause:
    may_step = "step" in setting.view.rules.deeds
    fought = setting.has_fought() or any(other.verb in BLOWS for other in earlier)
    if clause.verb in ("pace", "shift"):
        unsure = "pace" if may_step and clause.verb == "pace" else "walk"
        clause.verb = "step" if may_step and (fought or terse) else unsure
        clause.legs = [Leg(leg.heading, leg.length or "1sq") for leg in clause.legs]
    elif clause.verb in ("go", *_IMPLIED_WAY):
        # After a walk and a blow, the only move left is the free step.
        spent = fought and any(other.verb in ("walk", "approach") for other in earlier)
        clause.verb = "step" if may_step and spent else "walk"
    return clause


def turn(part: Part, setting: Setting) -> list[Clause]:
    clause = Clause(part.action, [noun.value for noun in part.of("cell")], legs=legs_of(part))
    clause.units = [noun.value for noun in part.of("unit")]
    if degrees := part.of("degrees") or [n for n in part.of("number") if n.value == 180]:
        clause.legs = [Leg(Heading("body", str(degrees[0].value)))]
    if any(noun.mark == "from" for noun in part.of("unit")):
        clause.verb = "face_away"
    aimed = clause.cells or clause.units or any(leg.heading for leg in clause.legs)
    # English turns and looks in many senses: "look up the rule".
    plain = not part.unread or (part.verb is not None and part.verb.form != "en")
    meant = plain and (aimed or (part.action == "about_face" and not part.unread))
    return [clause] if meant or setting.commanded else []
