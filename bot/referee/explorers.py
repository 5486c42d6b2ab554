"""Acting while there are no turns: whose unit a text is for, and the party's moves."""

from bot.access.authority import acting_unit, own_turn
from bot.access.secrecy import view_of
from bot.language.explorers import exception_in, mover_in, said_of_everyone
from bot.language.reader import read
from bot.language.reading import Ambiguity, Declaration, Inquiry, Reading, Unreadable
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.change import Stage
from engine import fog
from engine.actions import Action, Attack, Heal, Move
from engine.acts.roaming import ON_THE_MAP
from engine.board.cell import Cell
from engine.marching import march, marchers
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import public_view


def explorer(call: Call, text: str) -> tuple[Unit, str]:
    """The unit that the text names, or else the sender's own, and what it declares."""
    view, own = view_of(call.session, call.user), own_turn(call.session, call.user)
    anyone = view.by_id[own.id] if own else next(iter(view.units), None)
    subject, rest = mover_in(text, view, anyone) if anyone else (None, text)
    if subject:
        named = call.battle.by_id[subject.unit]
        if call.is_gm or named.player == call.user:
            return named, rest
        if subject.plain or call.message.stamp:
            raise Refusal("not_allowed", "not_your_unit", unit=named)
    return acting_unit(call), text


def is_worth_a_reply(call: Call, reading: Reading) -> bool:
    """Every player is listened to at once, so only what is about the map is more than talk."""
    fights = system_of(call.battle.rules).profile.fights
    match reading:
        case Declaration(actions):
            attacks = any(isinstance(action, Attack | Heal) for action in actions)
            return _on_the_map(actions) or (fights and attacks)
        case Ambiguity(options=options):
            return all(map(_on_the_map, options))
        case Unreadable(refusal):
            return refusal.code == "off_board"
        case Inquiry():
            return False
    return False


def _on_the_map(actions: tuple[Action, ...]) -> bool:
    return any(isinstance(action, ON_THE_MAP) for action in actions)


def party_bound_for(call: Call, text: str, *, commanded: bool) -> Cell | None:
    """Where a sentence about everyone certainly sends them."""
    rest = said_of_everyone(text)
    reading = _read_for_the_party(call, rest, commanded) if rest and marchers(call.battle) else None
    return _destination(reading)


def party_destination(call: Call, text: str) -> Cell:
    """A cell, a label, or anything else that a walk could be told."""
    if not marchers(call.battle):
        raise Refusal("not_now", "no_marchers")
    readings = [_read_for_the_party(call, each, True) for each in (f"walk {text}", text)]
    if cell := next(filter(None, map(_destination, readings)), None):
        return cell
    if isinstance(first := readings[0], Unreadable) and first.refusal.code != "not_understood":
        raise first.refusal
    raise Refusal("not_understood", "party_where", text=text[:60], prefix=call.prefix)


def _read_for_the_party(call: Call, text: str, commanded: bool) -> Reading:
    actor = min(marchers(call.battle), key=lambda unit: unit.player != call.user)
    view = public_view(call.battle)
    reading = read(text, view, actor, commanded=commanded)
    if _destination(reading) and (words := exception_in(text, view, actor)):
        raise Refusal("not_understood", "language.unused_word", word=words)
    return reading


def _destination(reading: Reading | None) -> Cell | None:
    match reading:
        case Declaration((Move(to=to, via=()),)):
            return to
    return None


def check_may_lead(call: Call) -> None:
    if not call.battle.exploring:
        raise Refusal("not_now", "not_exploring", prefix=call.prefix)
    side = fog.party(call.battle)
    if not call.is_gm and not any(unit.player == call.user for unit in side):
        raise Refusal("not_allowed", "no_explorer", prefix=call.prefix)
    if call.session.paused:
        raise Refusal("not_now", "paused", prefix=call.prefix)


def move_party(call: Call, to: Cell) -> Outcome:
    check_may_lead(call)
    stage, units = Stage.of(call), marchers(call.battle)
    stage.undoable = True
    stage.tell(Note("party.sets_off", cell=to))
    stuck = march(stage.play, to)
    now = [stage.play[unit.id] for unit in units]
    stage.tell(Note("party.arrived", places=[f"{unit.name} {unit.at}" for unit in now]))
    fallen = [unit for unit in fog.party(public_view(call.battle)) if unit.player and unit.down]
    if left := stuck + [unit for unit in fallen if unit.riding is None]:
        stage.tell(Note("party.left_behind", units=left))
    return stage.close()
