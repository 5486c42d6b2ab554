"""The tables under the real commands."""

import asyncio
import io

from PIL import Image

from bot.model.store import PutImage
from bot.table.dispatch import concerns
from tests.support.duel import DUEL
from tests.support.table import Chat
from tests.support.tally import new_session, saving, unit


async def test_end_racing_next_ends_one_turn(saved_chat):
    await saved_chat.load(DUEL)
    await saved_chat.say("!start")
    ended, late = await asyncio.gather(saved_chat.say("!end", "alice"), saved_chat.say("!next"))
    assert (ended.status, late.code) == ("ok", "not_now")
    assert late.state["turn"] == "ゴブリン"


async def test_a_declaration_is_still_heard_among_chatter_after_a_restart(tmp_path):
    async with Chat(tmp_path / "a.db", concerns=concerns) as chat:
        await chat.load(DUEL)
        await chat.say("!start")
        await chat.restart()
        assert (await chat.say("walk to B1", "bob")).status == "ignored"
        assert (await chat.say("walk to B1", "alice")).unit("Alice")["at"] == "B1"


async def test_autocomplete_gives_at_most_25_and_survives_an_error(chat):
    assert len(await chat.complete("help", "command")) == 25
    chat.forgiving = True
    assert await chat.complete("no such command", "x") == []


async def test_a_portrait_is_drawn_only_on_its_own_server(tally):
    face = io.BytesIO()
    Image.new("RGB", (64, 64), "magenta").save(face, "PNG")
    writes = (PutImage(digest="only-here", data=face.getvalue()),)
    units = (unit(portrait="only-here"),)
    heard = await tally.do(lambda call: saving(new_session(call, units=units), writes=writes))

    async def shows_face(server):
        picture = Image.open(io.BytesIO((await tally.draw(heard.scene, server)).data))
        colours = picture.convert("RGB").getcolors(2**24)
        return any(red > 220 and green < 60 and blue > 220 for _, (red, green, blue) in colours)

    assert await shows_face("server")
    assert not await shows_face("other")
