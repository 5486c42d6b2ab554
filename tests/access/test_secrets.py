"""A hidden unit changes no byte of what other players get, until it is met."""

import pytest

import bot.table.dispatch  # noqa: F401  (registers the commands)
from bot.commands.registry import COMMANDS
from tests.support.scenarios import BOW, alice, bob, goblin, scenario
from tests.support.table import Chat

LOOKS = (
    "board", "board all", "board private", "board text", "order", "status", "status Goblin",
    "status Lurker", "range", "range Goblin", "range Lurker", "zones", "targets", "threat",
    "measure Alice H7", "try walk G5", "try shoot Lurker", "why", "help", "rules", "menu walk",
    "menu run", "menu more", "log", "log export", "claim Lurker", "attack Lurker", "roll 2D6",
)  # fmt: skip
SCRIPT = (
    ("gm", "start"),
    *(("alice", look) for look in LOOKS),
    ("alice", "walk F4"), ("alice", "undo"), ("alice", "walk L12"), ("alice", "delay"),
    ("bob", "shoot Goblin"), ("bob", "end"), ("alice", "walk E3, attack Goblin"), ("alice", "end"),
    *(("bob", look) for look in LOOKS),
    ("gm", "spawn goblin x2"), ("carol", "join"), ("gm", "paint wall H5"), ("gm", "auto"),
    ("gm", "take"), ("gm", "auto on"), ("gm", "take"), ("gm", "take"), ("bob", "order"),
    ("bob", "replay"), ("gm", "finish"), ("bob", "log export"),
)  # fmt: skip
PLAYERS = ("alice", "bob", "carol")


async def seen_by_players(chat, heard, user):
    """Everything but the battle's random id."""
    seen = [heard.status, heard.code, heard.data] if user in PLAYERS else []
    for post in heard.reply.posts:
        if post.to is None or post.to in PLAYERS:
            picture = post.scene and await chat.draw(post.scene)
            moment = post.stamp.partition(".")[2]
            seen.append(
                (post.to, post.text, post.pings, post.controls, moment, post.files, picture)
            )
    return seen


async def transcript(units, secrets=()):
    """`secrets` are the GM's lines before each step of the script with that number."""
    async with Chat() as chat:
        loaded = await chat.load(scenario(*units))
        seen = [await seen_by_players(chat, loaded, "gm")]
        for step, (user, line) in enumerate(SCRIPT):
            for secret in dict(secrets).get(step, ()):
                heard = await chat.say(secret, addressed=True)
                assert (heard.status, heard.text) == ("ok", ""), (secret, heard)
            seen.append((line, await seen_by_players(chat, await chat.say(f"!{line}", user), user)))
            if line in ("start", "end"):
                for name, command in COMMANDS.items():
                    for param in command.params:
                        seen.append(await chat.complete(name, param.name, user="bob"))
        return seen


def cast(initiative=None, **lurker):
    visible = [
        alice(initiative=80),
        bob(initiative=60, at="C9", weapons=[BOW]),
        goblin(initiative=40),
    ]
    hidden = goblin(name="Lurker", at="G5", hidden=True, initiative=initiative, **lurker)
    return [hidden, *visible] if initiative else visible


@pytest.fixture(scope="module")
def expected():
    return []


ASLEEP = {"trait": "ambush", "sight": 0}
SPAWNED = {
    2: ["spawn Lurker goblin G6 hidden trait=ambush sight=0 initiative=1"],
    10: ["place Lurker H7", "set Lurker hp 4", "effect Lurker haste move+1 1 turn"],
    40: ["place Lurker H5"],
}
MOVED = {1: ["walk H6", "face N", "end"]}


@pytest.mark.parametrize(
    ("units", "secrets"),
    [
        (cast(99, **ASLEEP), MOVED),
        (cast(60, **ASLEEP), {}),
        (cast(1, **ASLEEP), {}),
        (cast(), SPAWNED),
    ],
    ids=["first, and moved", "tied", "last", "spawned and corrected"],
)
async def test_a_hidden_unit_changes_nothing_that_players_get(units, secrets, expected):
    expected[:] = expected or await transcript(cast())
    for with_it, without in zip(await transcript(units, secrets), expected, strict=True):
        assert with_it == without


async def test_the_comparison_would_notice_a_visible_unit(expected):
    expected[:] = expected or await transcript(cast())
    units = cast(1, **ASLEEP)
    units[0]["hidden"] = False
    assert await transcript(units) != expected
