"""Several commands in one message are one change, or none."""

import pytest

from bot.model.messages import Form
from tests.support.scenarios import alice, bob, goblin, scenario

TABLE = scenario(alice(), bob(), goblin(name="Goblin", at="E4"))


def forms(heard):
    return [c for post in heard.reply.posts for c in post.controls if isinstance(c, Form)]


async def test_a_batch_has_one_board_and_one_undo(chat):
    await chat.say("!new")
    heard = await chat.say("!paint wall B1:B3\n!spawn Chief orc D4\n\nspawn Fang wolf E5")
    assert set(heard.state["units"]) == {"Chief", "Fang"}
    assert [post.scene is not None for post in heard.reply.posts] == [True]
    assert (await chat.say("!undo")).state["units"] == {}


async def test_a_bad_line_is_named_and_nothing_is_kept_or_seen(chat):
    await chat.load(TABLE)
    before = await chat.session()
    heard = await chat.say("!save Mill\nroll 1D1000\n\ndamage Alice 7\nplace Bob Z99", rolls=[777])
    assert heard.code == "off_board" and "line 5" in heard.text and "777" not in heard.text
    assert await chat.session() == before
    assert "Mill" not in (await chat.say("!encounters")).text


@pytest.mark.parametrize("line", ["undo", "simulate 1", "finish", "spwan orc", "attack Goblin Q"])
async def test_what_cannot_be_part_of_a_batch_stops_it(chat, line):
    await chat.load(TABLE)
    await chat.say("!start")
    before = await chat.session()
    heard = await chat.say(f"!damage Alice 1\n{line}\ndamage Bob 1")
    assert heard.status == "refused" and "line 2" in heard.text
    assert await chat.session() == before


async def test_a_batch_has_a_limit_and_a_short_reply(chat):
    await chat.say("!new 30x30")
    assert (await chat.say("!" + "spawn orc\n" * 51)).code == "too_big"
    heard = await chat.say("!" + "spawn orc\n" * 50)
    assert len(heard.state["units"]) == 50 and len(heard.text.splitlines()) < 25
    assert heard.files["gunbai-batch.txt"].decode().count("enters") == 50


async def test_an_answer_is_worded_as_things_stood(chat):
    await chat.load(TABLE)
    heard = await chat.say("!status Goblin\nrange Goblin\nremove Goblin")
    assert heard.status == "ok" and "HP" in heard.text
    assert "Goblin" not in [unit.name for unit in heard.scene.battle.units]


async def test_hidden_lines_reach_neither_the_channel_nor_its_log(chat):
    lines = ["new Mill", "spawn Chief orc D4", "spawn Shade wolf E5 hidden", "say Night falls."]
    heard = await chat.say("!" + "\n".join(lines))
    plain = await chat.say("!" + "\n".join(lines[:2] + lines[3:]), channel="other")
    assert heard.text == plain.text and "Shade" in heard.private["gm"]
    assert b"Shade" not in (await chat.say("!log export")).files["gunbai-log.txt"]
    refusal = await chat.say("!spawn Ghost wolf hidden\nplace Chief Z99")
    assert not refusal.text and "line 2" in refusal.private["gm"]


async def test_later_lines_read_what_earlier_ones_stored(chat):
    await chat.say("!new")
    heard = await chat.say("!char Mira hp=41\njoin Mira", "ann")
    assert heard.unit("Mira")["hp"] == 41


async def test_replacing_something_asks_about_the_whole_batch(chat):
    await chat.load(TABLE)
    await chat.say("!save Mill")
    asked = await chat.say("!remove Goblin\nsave Mill")
    assert asked.status == "asked" and "Goblin" in asked.state["units"]
    assert "Goblin" not in (await chat.say("!yes")).state["units"]


@pytest.mark.parametrize("paste", ["```\n....\n.##.\n....\n```\n", "....\n.##.\n....\n!"])
async def test_a_pasted_file_is_one_line_of_a_batch(chat, paste):
    heard = await chat.say(f"!new\nload\n{paste}spawn Chief orc A1")
    assert heard.unit("Chief")["at"] == "A1" and (await chat.session()).battle.board.width == 4


@pytest.mark.parametrize("gap", ["\n", "\n!"])
async def test_a_player_s_lines_are_one_declaration(chat, gap):
    await chat.load(TABLE)
    await chat.say("!start")
    heard = await chat.say(f"!face east{gap}end", "alice")
    assert heard.status == "ok" and heard.state["turn"] == "Bob"


async def test_a_player_cannot_make_a_line_depend_on_their_roll(chat):
    await chat.load(TABLE)
    await chat.say("!start")
    heard = await chat.say("!attack Goblin\n!status Goblin", "alice")
    assert heard.status == "refused" and "come last" in heard.text


async def test_another_bot_s_lines_get_no_answer(chat):
    await chat.load(TABLE)
    assert (await chat.say("!xyzzy one\n!plugh two")).status == "ignored"


async def test_narration_runs_on_until_a_command(chat):
    await chat.load(TABLE)
    heard = await chat.say("!say Night falls.\nRun, if you can.\nspawn Chief orc A1")
    assert heard.text.startswith("Night falls.\nRun, if you can.\nChief")
    assert "Night falls.\nRun" in (await chat.say("!log")).text


async def test_the_form_takes_the_same_text_and_gives_a_bad_one_back(chat):
    (form,) = forms(await chat.say("batch", addressed=True))
    lead = f"{form.command}\n{form.fields[0].key}="
    bad = await chat.say(lead + "new\nspawn orc Z99", addressed=True)
    assert "line 2" in bad.private["gm"] and forms(bad)[0].fields[0].value == "new\nspawn orc Z99"
    assert (await chat.say(lead + "new\n/spawn orc B2", addressed=True)).unit("Orc")["at"] == "B2"


@pytest.mark.parametrize(
    ("secrets", "last"),
    [
        (["spawn Shade wolf K3", "damage Shade 3", "effect Shade poison"], "hide Shade"),
        (["spawn Shade wolf K3", "label O2 Vault", "paint pond C3"], "rule fog sight"),
        (["goal blue capture O2"], "rule fog manual"),
    ],
)
async def test_what_a_later_line_conceals_is_not_told_by_an_earlier_one(chat, secrets, last):
    opening = ["!new Crypt 16x12", "paint wall A8:P8", "spawn Luna witch G11 ally"]
    ending = [] if last.startswith("hide") else [last]
    plain = await chat.say("\n".join([*opening, "start", *ending]), channel="other", rolls=[50])
    heard = await chat.say("\n".join([*opening, *secrets, "start", last]), rolls=[50, 20])
    assert heard.text == plain.text and heard.private["gm"]
    assert b"Shade" not in (await chat.say("!log export")).files["gunbai-log.txt"]
