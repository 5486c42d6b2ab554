"""The replay page, as a table gets it."""

import base64
import io
import re
from html import unescape

import pytest
from PIL import Image

from bot.commands.look import records
from bot.referee import history
from tests.support.dungeons import dungeon
from tests.support.table import Chat

ALICE = {"name": "Alice", "team": "blue", "at": "A1", "player": "alice", "move": 3}
ORC = {"name": "Orc", "team": "red", "at": "F3", "hp": 30}
FIELD = dungeon(["......"] * 3, ALICE, ORC, fog="off")


async def play(chat, *lines):
    for line in lines:
        user, _, text = line.partition("> ")
        heard = await chat.say(text, user, user_name=user.upper())
        assert heard.status != "refused", heard


async def page(chat, command="!replay html"):
    return (await chat.say(command, "eve")).files["replay.html"].decode()


def text_of(html):
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL))


def boards(html):
    sources = re.findall(r'<img src="data:image/\w+;base64,([^"]+)"', html)
    return [Image.open(io.BytesIO(base64.b64decode(source))) for source in sources]


async def test_it_tells_the_battle_in_order(chat):
    await chat.load(FIELD)
    await play(chat, "gm> !say Dusk.\nA crow calls.", "gm> !start", 'alice> "Who goes there?"')
    await play(chat, "alice> 2D6 listen", 'alice> "For the king!" walk C2', "alice> end")
    await play(chat, "gm> !next", "gm> !damage Orc 7", "gm> !say It reels.", "gm> !finish")
    html = await page(chat)
    told = "Prologue|Dusk.\nA crow|Round 1|Who goes there|(2D6)|the king|walk C2|Round 2|23/30"
    assert re.search(
        ".*".join(map(re.escape, f"{told}|It reels|is over".split("|"))), text_of(html), re.S
    )
    assert html.count('class="speech"') == html.count('class="narration"') == 2
    assert len(boards(html)) == 3
    assert "OpenMoji" in html and "CC BY-SA 4.0" in html
    assert "Next:" not in html and "!claim" not in html


@pytest.mark.parametrize(
    ("lines", "walks"),
    [
        (["gm> !undo"], ["B1"]),
        (["alice> !undo"], ["B1"]),
        (["gm> !undo 3"], []),
        (["gm> !undo 3", "gm> !redo 2"], ["B1"]),
        (["gm> !undo 3", "gm> !redo 3"], ["B1", "B2"]),
        (["gm> !say At Z9.", "gm> !undo"], ["B1", "B2"]),
        (["gm> !say At Z9.", "alice> !undo"], ["B1"]),
        (["gm> !undo", "alice> !walk C1"], ["B1", "C1"]),
        (["gm> !spawn Lurker F1 hidden", "alice> !undo"], ["B1"]),
        (["gm> !spawn Lurker F1 hidden", "gm> !undo"], ["B1", "B2"]),
        (["gm> !finish", "gm> !undo"], ["B1", "B2"]),
    ],
)
async def test_what_was_undone_is_left_out(chat, lines, walks):
    await chat.load(dungeon(["......"] * 3, ALICE, ORC, ruleset="free", fog="off"))
    await play(chat, "gm> !start", "alice> !walk B1", "gm> !say At B1.", "alice> !walk B2")
    await play(chat, 'alice> "At B2."', *lines, "gm> !say Later.")
    text = text_of(await page(chat))
    assert re.findall(r"walk (\w+)", text) == walks
    assert re.findall(r"At (\w+)\.", text) == [cell for cell in walks if cell != "C1"]
    assert "Later." in text
    assert "↩" not in text and "↪" not in text and "is over" not in text


async def test_secrets_make_no_difference_to_it():
    pages = []
    for beyond, lurker in (("..", False), ("~T", True)):
        async with Chat() as chat:
            ghost = [{"name": "Ghost", "team": "green", "at": "I1"}] * lurker
            ground = (
                {"indoors": True, "hidden_labels": {"B3": "Trap"}} if lurker else {"indoors": True}
            )
            await chat.load(dungeon([f"......#{beyond}"] * 3, ALICE, ORC, *ghost, **ground))
            await play(chat, "gm> !explore", "alice> !walk B2")
            if lurker:
                await play(chat, "gm> !paint wall H3", "gm> !damage Ghost 1")
            await play(chat, 'alice> "Quiet in here."')
            if lurker:
                await play(chat, "gm> !undo")
            await play(chat, "alice> !walk C2", "gm> !finish")
            pages.append(await page(chat))
    assert pages[0] == pages[1]
    assert all(part in text_of(pages[0]) for part in ("Exploring", "Quiet in here", "walk C2"))
    assert len(boards(pages[0])) == 3


async def test_the_gm_s_typing_and_secret_rolls_stay_out(chat):
    await chat.load(
        dungeon(
            ["......"] * 3,
            ALICE,
            ORC,
            ORC | {"name": "Ghost", "at": "F1", "hidden": True},
            fog="off",
        )
    )
    await play(chat, "gm> !start", "gm> !damage Orc and Ghost 3", "gm> S1D100 ambush")
    html = (await chat.say("!replay html")).files["replay.html"].decode()
    assert "27/30" in html
    assert "Ghost" not in text_of(html) and "ambush" not in html


async def test_the_button_after_finish_keeps_to_its_own_battle(chat):
    await chat.load(FIELD)
    await play(chat, "gm> !title First", "gm> !start")
    finished = await chat.say("!finish")
    await chat.load(FIELD)
    await play(chat, "gm> !title Second", "gm> !start")
    pressed = await chat.press("Replay page", "alice", on=finished)
    assert b"<h1>First</h1>" in pressed.files["replay.html"]
    assert "<h1>Second</h1>" in await page(chat)
    for line in ("!replay html 1", "!replay 1 HTML", "!replay html #1", "!リプレイ　ページ１"):
        assert "<h1>First</h1>" in await page(chat, line)
    for line in ("!replay html 3", "!replay html gif", "!replay html private", "!replay pdf"):
        assert (await chat.say(line)).status == "refused"


async def test_it_is_in_the_table_s_language(chat_ja):
    await play(chat_ja, "gm> !デモ", "gm> !開始")
    html = await page(chat_ja, "!リプレイ html")
    assert '<html lang="ja"' in html and "ラウンド1" in html and "登場人物" in html


async def pace(chat):
    await chat.load(FIELD)
    await play(chat, "gm> !explore")
    for step in range(12):
        await play(chat, f"alice> !walk {'BCD'[step % 3]}{step // 4 + 1}", f"gm> !say Step {step}.")


async def test_boards_give_way_before_words_do(chat, monkeypatch):
    await pace(chat)
    whole = await page(chat)
    monkeypatch.setattr(records, "_PAGE_BYTES", len(whole) // 2)
    heard = await chat.say("!replay html")
    thinned = heard.files["replay.html"].decode()
    assert len(heard.files["replay.html"]) <= len(whole) // 2
    assert 2 < len(boards(thinned)) < len(boards(whole))
    assert [boards(thinned)[end] for end in (0, -1)] == [boards(whole)[end] for end in (0, -1)]
    assert thinned.count("Step ") == 12
    assert "only some of the boards" in heard.text


async def test_a_battle_too_long_to_read_keeps_its_end(chat, monkeypatch):
    await pace(chat)
    monkeypatch.setattr(history, "_MOST_WORK", 150)
    html = await page(chat)
    assert "Step 11." in html and "Step 0." not in html
    assert "its beginning is left out" in html
