"""The largest battles that the limits allow, and a costly line for every command."""

from engine import limits
from engine.board.cell import Cell

_KINDS = ("one_handed", "bow", "magic", "dagger", "two_handed")

BATTLES = {
    "d20 50x50": ("d20", 50, 999),
    "d20": ("d20", limits.MAP_SIDE, 999),
    "tactics": ("tactics", limits.MAP_SIDE, 999),
    "wargame": ("wargame", limits.MAP_SIDE, 999),
    "5e": ("5e", limits.MAP_SIDE, 999),
    "d20 in fog": ("d20", limits.MAP_SIDE, 999, "sight"),
}
"""Ruleset, side of the map, everybody's move, and any fog."""


def scenario(ruleset, side, move, fog="off"):
    """Hero, who acts first with every weapon, against Foe1 to Foe199 all over the map."""
    weapons = ", ".join(
        f'{{ name = "arm{n}", kind = "{_KINDS[n % len(_KINDS)]}", damage = "1D6" }}'
        for n in range(limits.WEAPONS)
    )
    pitch = side // 15
    text = f'ruleset = "{ruleset}"\n[rules]\nfog = "{fog}"\n[map]\nsize = [{side}, {side}]\n'
    text += '[[units]]\nname = "Hero"\nteam = "blue"\nplayer = "gm"\nat = "A1"\ninitiative = 99\n'
    text += f"hp = 9999\nmove = {move}\nweapons = [{weapons}]\n"
    for n in range(1, limits.UNITS):
        at = Cell(2 + n % 15 * pitch, 2 + n // 15 * pitch)
        text += f'[[units]]\nname = "Foe{n}"\nteam = "red"\nat = "{at}"\ninitiative = 1\n'
        text += f"move = {move}\nweapons = [{weapons}]\n"
    return text


_BARE = """pause resume rules yes no defend take wait land surface seek lie stand end next endphase
export encounters bestiary learn help finish range zones targets why order status threat menu
dismount solo start battles admit"""

SAMPLES = {name: [name] for name in _BARE.split()} | {
    "area": ["area circle 60 B2"],
    "ability": ["ability Hero arm3 1D6 circle 60 range 200", "cast arm3 at {far}", "yes"],
    "counter": ["counter MP 10"],
    "param": ["param DEX 3"],
    "palette": ["palette add 2D6 spot", "palette"],
    "config": ["config theme dark"],
    "rule": ["rule zoc stop"],
    "choose": ["choose 1"],
    "roll": ["roll x100 2D10000"],
    "walk": ["walk {far}", "yes"],
    "run": ["run {far}", "yes"],
    "step": ["step B1"],
    "jump": ["jump {far}", "yes"],
    "face": ["face S"],
    "fly": ["fly 1"],
    "dive": ["dive 10"],
    "mode": ["mode climb"],
    "attack": ["attack Foe199", "act walk B2, attack Foe1"],
    "shoot": ["shoot Foe1"],
    "cast": ["cast Foe1"],
    "heal": ["heal Hero"],
    "support": ["support Hero Haste/3/move+2"],
    "ward": ["ward 2 Haste/3/move+2"],
    "skill": ["skill Curse Foe1"],
    "sense": ["sense listen"],
    "equip": ["equip arm3"],
    "use": ["use potion"],
    "open": ["open B1"],
    "close": ["close B1"],
    "mount": ["mount Foe1"],
    "do": ["do shout 1"],
    "delay": ["delay Foe199"],
    "act": ["act " + "walk to {far} and " * 18 + "attack Foe199"],
    "force": ["force walk {far}, attack Foe199", "yes"],
    "select": ["select Hero"],
    "damage": ["damage Foe1 200D6"],
    "effect": ["effect Hero Haste/3/move+2"],
    "char": ["char Mira hp=30"],
    "set": ["set Hero footprint 10"],
    "place": ["place Hero {far}"],
    "remove": ["remove Foe1"],
    "label": ["label A1 Well"],
    "indoors": ["indoors"],
    "explore": ["explore"],
    "party": ["party A1"],
    "hide": ["hide Foe1"],
    "reveal": ["hide Foe1", "reveal Foe1"],
    "swap": ["swap Hero Foe199"],
    "goal": ["goal blue defeat Foe1", "goal red survive 9", "goal"],
    "ally": ["ally blue red"],
    "save": ["save largest"],
    "forget": ["forget"],
    "join": ["remove Foe1", "join Mira"],
    "spawn": ["remove Foe1", "spawn Guard"],
    "claim": ["claim Foe1"],
    "suggest": ["next", "suggest"],
    "auto": ["set Hero player none", "auto on"],
    "new": ["finish", "new d20 200x200"],
    "demo": ["finish", "demo"],
    "load": ["finish", "load"],
    "board": ["board all", "board all text"],
    "try": ["try walk {far}, attack Foe199"],
    "measure": ["measure Hero Foe199"],
    "paint": ["paint forest A1:{far}"],
    "resize": ["resize 199x199"],
    "log": ["log export"],
    **{name: [name] for name in ("dash", "disengage")},
    **{name: [f"{name} Foe0"] for name in ("grapple", "shove", "ready")},
    **{name: [f"{name} hide"] for name in ("bonus", "standard")},
    "react": ["react Foe0 attack Hero"],
    **{name: [f"{name} red dex 15"] for name in ("check", "savingthrow")},
    "title": ["title The largest"],
    "rest": ["rest"],
    "batch": ["batch " + "damage red 1\n" * 50],
    "say": ["say Night falls."],
    "undo": ["walk B1", "undo"],
    "redo": ["walk B1", "undo", "redo"],
    "replay": ["walk B1", "next", "next", "replay"],
    "gm": ["gm"],
    "simulate": ["simulate 1"],
}
"""Lines said in turn, by the command that they try. `load` is sent the battle's own file."""
