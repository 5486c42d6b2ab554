"""Pairs of maps that differ only in what was never seen give players the same replies."""

import random

import pytest

from bot.formats import shipped
from bot.render.picture import draw
from engine.board.cell import Cell
from tests.access.test_secret_pairs import SAMPLES, compare, sender
from tests.support import twins
from tests.support.dungeons import dungeon
from tests.support.table import Chat

BEYOND = [Cell(x, y) for x in range(11, 16) for y in range(8)]
"""Behind the wall of the hall in which the twins' cast stand."""
REDRAWING = {"resize", "paint", "rule", "indoors", "place", "fly", "jump", "mode", "solo"}
"""These could rightly open a view of it."""


def variant(ruleset, fog, rng):
    rows = [f"{row}#" + "".join(rng.choices(".#~T+/_", k=5)) for row in twins.ROWS.split()]
    spots = rng.sample(BEYOND, 8)
    lurkers = [
        {"name": name, "team": "red", "at": str(spots.pop()), "forced": True, "light": 2}
        | {"initiative": rng.choice((99, 55, 1))}
        for name in rng.sample(("Lurker", "Zed", "Wight"), rng.randint(0, 3))
    ]
    return dungeon(
        rows,
        *twins.cast(ruleset, 0),
        *lurkers,
        ruleset=ruleset,
        fog=fog,
        indoors=True,
        dark=[str(spots.pop())],
        labels={str(spots.pop()): "Vault"},
        hidden_labels={rng.choice(twins.CELLS): "Pit"},
        elevation={str(spots.pop()): 4},
        doors=[f"{spots.pop()} N"],
        **{rng.choice(("walls", "secret_doors")): ["A1|B1"]},
    )


@pytest.mark.parametrize("fog", ["sight", "manual"])
@pytest.mark.parametrize("ruleset", shipped.ruleset_names())
async def test_what_was_never_seen_changes_nothing_that_players_get(ruleset, fog):
    rng = random.Random(f"{ruleset} {fog}")
    lines = [sample for sample in SAMPLES if sample[0] not in REDRAWING]
    lines += [("walk", "walk Vault"), ("walk", "walk Pit"), ("open", "open A1")]
    lines = rng.sample(lines, len(lines) // (1 if ruleset == "tactics" else 3))
    while lines:
        async with Chat() as one, Chat() as other:
            for chat in (one, other):
                await chat.load(variant(ruleset, fog, rng))
                await chat.say("!reveal A1:K8")
            assert await compare(one, other, "start", "gm")
            for _ in range(min(20, len(lines))):
                if (session := await one.session()).finished:
                    break
                name, line = lines.pop()
                user = "alice" if "Lurker" in line else sender(name, session, rng)
                cells = twins.CELLS if user == "gm" or name == "join" else twins.CELLS[:40] + BEYOND
                if not await compare(one, other, line.format(cell=rng.choice(cells)), user):
                    break
            else:
                assert await twins.completions(one, "bob") == await twins.completions(other, "bob")
                await compare(one, other, "log export", "eve")


async def test_their_pictures_are_the_same_and_the_gm_s_are_not():
    pictures = []
    for seed in range(2):
        async with Chat() as chat:
            await chat.load(variant("tactics", "sight", random.Random(seed)))
            boards = await chat.say("!board all", "alice"), await chat.say("!board private all")
            pictures.append([draw(heard.reply.posts[0].scene, {}) for heard in boards])
    assert pictures[0][0] == pictures[1][0]
    assert pictures[0][1].data != pictures[1][1].data


async def test_nor_does_it_while_they_explore():
    rng = random.Random("exploring")
    lines = ["menu", "menu party", "range", "party B2", "party M3", "walk M3", "party Vault"]
    lines += ["walk Lurker C3", "open A1", "walk C3", "undo", "order", "help"]
    async with Chat() as one, Chat() as other:
        for chat in (one, other):
            await chat.load(variant("d20", "sight", rng))
        assert await compare(one, other, "explore", "gm")
        for line in lines:
            assert await compare(one, other, line, "alice"), line
        assert await compare(one, other, "start", "gm")
