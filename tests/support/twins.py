"""Two tables that differ only in their secrets, and what players get from each."""

import random

from msgspec.structs import asdict

from bot.access.authority import secret_turn
from bot.commands.registry import COMMANDS
from tests.support.scenarios import BOW, SPELL, SWORD, alice, bob, goblin, scenario

PLAYERS = ("alice", "bob", "eve")
ROWS = "\n".join([".........."] * 3 + ["......#..."] + [".........."] * 4)
CELLS = [f"{column}{row}" for column in "ABCDEFGHIJ" for row in range(1, 9)]
THICK = ["D4", "F4", "E3", "D5", "F5", "D3"]
"""Beside the fighters."""
HIDDEN_NAMES = ("Lurker", "Zed", "Goblin A", "eve", "Alicia")
"""Some are names that the samples give to newcomers, or that share a visible unit's start."""
CURE = {"name": "Cure", "kind": "healing", "damage": "1D6"}


def cast(ruleset, hurt):
    """The enemies have lost a number that depends on `hurt`, and show the same band."""
    troops = {"hp": 10, "attack": 5, "defence": 5}
    ours = troops if ruleset == "wargame" else {"weapons": [SWORD, BOW, SPELL, CURE]}
    big = {"hp": 900, "current_hp": 850 - 50 * hurt}
    theirs = troops | {"current_hp": 9 - hurt} if ruleset == "wargame" else big
    return [
        alice(initiative=60, can_fly=True, detection=1, **ours),
        bob(initiative=50, at="D6", **ours),
        goblin(initiative=40, at="E4", **theirs),
        goblin(name="Ogre", initiative=40, at="C2", **theirs),
        {"name": "Page", "team": "blue", "at": "F6", "initiative": 10, **ours},
    ]


async def lay(chat, ruleset, hurt):
    await chat.load(scenario(*cast(ruleset, hurt), rows=ROWS, ruleset=ruleset, enemy_hp="bands"))


async def scheme(chat, rng: random.Random):
    """The GM makes a secret change, or fails to. Gives False if it led to a discovery."""
    session = await chat.session()
    hidden = [unit.name for unit in session.battle.units if unit.hidden]
    cell, turn = rng.choice(rng.choice((CELLS, THICK))), rng.choice((99, 60, 50, 40, 1))
    spawn = (
        f'spawn name="{rng.choice(HIDDEN_NAMES)}" at={cell} hidden=true initiative={turn}'
        f" trait=ambush sight=0 attack=5 team={rng.choice(('red', 'green'))}"
    )
    lines = [spawn]
    if hidden:
        name = f'"{rng.choice(hidden)}"'
        lines += [f"place {name} {cell}", f"damage {name} 1D2", f"set {name} initiative {turn}"]
        lines += [f"effect {name} haste move+1 1 turn", rng.choice((spawn, f"remove {name}"))]
    if secret_turn(session, "gm"):
        lines += [f"walk {cell}", "face N", "end"] * 2
    heard = await chat.say(rng.choice(lines), addressed=True)
    if await discovery(chat, session):
        return False
    assert not posts_for_players(heard), heard
    return True


async def end_secret_turns(chat):
    """Until then, what the GM declares is for a hidden unit."""
    while secret_turn(session := await chat.session(), "gm") and not session.paused:
        if (await chat.say("next", addressed=True)).status != "ok":
            break


async def discovery(chat, before):
    """Whether a unit was met since `before`, or the GM has let a player onto the enemy's side."""
    now = await chat.session()
    was_hidden = {unit.id for unit in before.battle.units if unit.hidden}
    met = any(unit.id in was_hidden and not unit.hidden for unit in now.battle.units)
    return met or any(unit.player and unit.team == "red" for unit in now.battle.units)


def troops_tried(before, one):
    """Whether the outcome of a clash has shown that the enemy's troops differ."""
    lost = [unit.hp for unit in before[0].battle.units] != [unit.hp for unit in one.battle.units]
    counts = [[unit.hp for unit in each.battle.units if not unit.hidden] for each in before]
    return one.battle.rules.resolver == "troops" and lost and counts[0] != counts[1]


def got(heard, user):
    """All that players get of a reply, apart from its scenes and the battle's random id."""
    posts = [
        (post.to, post.text, post.pings, post.controls, post.stamp.partition(".")[2], post.files)
        for post in posts_for_players(heard)
    ]
    return (posts, heard.status, heard.code, heard.data) if user in PLAYERS else posts


def posts_for_players(heard):
    return [post for post in heard.reply.posts if post.to in (None, *PLAYERS)]


def scenes(heard):
    """With units numbered from 1, since hidden ones use up ids, which are never shown."""
    return [_renumbered(post.scene) for post in posts_for_players(heard) if post.scene]


def _renumbered(scene):
    battle, overlay = scene.battle, scene.overlay
    number = {None: None} | {unit.id: n for n, unit in enumerate(battle.units, 1)}
    units = [unit.changed(id=0, riding=number[unit.riding]) for unit in battle.units]
    lines = [[number[unit] for unit in line] for line in (battle.order, battle.queue)]
    turns = [(number[turn.unit], turn.deeds, turn.spent) for turn in battle.turns]
    marks = asdict(overlay) | {
        "focus": number[overlay.focus],
        "blocked": [number[unit] for unit in overlay.blocked],
        "targets": [(number[unit], chance) for unit, chance in overlay.targets],
        "damage": [(number[unit], amount) for unit, amount in overlay.damage],
    }
    return units, lines, turns, marks, battle.board, battle.bases, battle.round


async def completions(chat, user):
    return {
        (name, param.name): await chat.complete(name, param.name, user=user)
        for name, command in COMMANDS.items()
        for param in command.params
        if param.complete
    }
