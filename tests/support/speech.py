"""A cast on an open board, and readings written out short, for tests of the language."""

import tomllib
from pathlib import Path

from bot.formats.shipped import ruleset
from bot.language.places import read_cell
from bot.language.reader import read
from bot.language.reading import Ambiguity, Declaration, Inquiry, Unreadable
from engine import actions as act
from engine.battle import Battle, Turn
from engine.board.cell import Direction
from engine.board.map import Board, Layout
from engine.unit import Unit, Weapon

BATCHES = Path(__file__).parents[1] / "language" / "batches"
ARMS = {"長剣": "one_handed", "短弓": "bow", "雷の槍": "magic", "祈り": "healing"}
OPEN = ("." * 12,) * 12
MARKS = ("bonus", "advantage", "disadvantage")


def stage(
    friends, foes, weapons=ARMS, facing="N", grid="square", rules="tactics", rows=OPEN, **actor
):
    """Names with their cells. It is the turn of the first friend, who has the weapons."""
    placed = [(*unit, "blue") for unit in friends.items()]
    placed += [(*unit, "red") for unit in foes.items()]
    stats = {"hp": 30, "max_hp": 30, "ap": 4, "ap_left": 4, "move": 3, "level": 10}
    first, *others = (
        Unit(id=id_, name=name, at=read_cell(at), team=team, **stats)
        for id_, (name, at, team) in enumerate(placed, 1)
    )
    keys = {
        name: {"kind": kind} if isinstance(kind, str) else kind for name, kind in weapons.items()
    }
    arms = tuple(Weapon(name=name, **keys[name]) for name in keys)
    units = (first.changed(weapons=arms, facing=Direction(facing), **actor), *others)
    return Battle(
        board=Board(Layout(rows=tuple(rows), grid=grid)),
        rules=ruleset(rules),
        units=units,
        round=1,
        order=tuple(unit.id for unit in units),
        turns=(Turn(unit=1),),
    )


def short(action, battle):
    def names(*ids):
        return [battle.by_id[id_].name for id_ in ids]

    match action:
        case act.Move():
            words = [action.gait, action.to, *(("via", *action.via) if action.via else ())]
        case act.Face():
            words = ["face", action.direction]
        case act.Attack():
            words = [action.verb, *names(*action.targets), *filter(None, [action.at])]
        case act.Maneuver():
            words = [action.verb, *names(*filter(None, [action.target]))]
        case act.Heal():
            words = ["heal", *names(action.target)]
        case act.Support():
            words = ["support", *names(*action.targets)]
        case act.Fly():
            words = ["fly", action.level]
        case act.Minor():
            words = [action.verb, action.item]
        case _:
            words = [type(action).__name__.lower()]
    marks = [mark for mark in MARKS if getattr(action, mark, False)]
    return " ".join(map(str, [*words, *marks, getattr(action, "dice", "")])).strip()


def heard(text, battle, commanded=False):
    """The actions, `?` for an ambiguity, `-` for no effect, or `!` and a refusal's code."""
    match read(text, battle, battle.units[0], commanded=commanded):
        case Declaration(actions):
            return ", ".join(short(action, battle) for action in actions)
        case Ambiguity():
            return "?"
        case Unreadable(refusal):
            return f"!{refusal.code}"
        case Inquiry() if commanded:
            return "inquiry"
    return "-"


def offered(text, battle, commanded=False):
    """The readings that it asks about, best first."""
    reading = read(text, battle, battle.units[0], commanded=commanded)
    options = reading.options if isinstance(reading, Ambiguity) else ()
    return [", ".join(short(action, battle) for action in option) for option in options]


def batch(file):
    """A batch's battle, and each of its messages with what it means."""
    document = tomllib.loads(file.read_text(encoding="utf-8"))
    lines = [line.rpartition(" ==> ") for line in document.pop("lines").splitlines()]
    return stage(**document), [(say.replace("⏎", "\n"), means) for say, _, means in lines]


def shortfall(say, means, battle):
    """None for a message that is taken as it was meant."""
    got = heard(say, battle)
    if got == means:
        return None
    if got[0] not in "-?!":
        return "wrong"
    if means == "-":
        return "prompted"
    return "offered" if means in offered(say, battle) else "missed"
