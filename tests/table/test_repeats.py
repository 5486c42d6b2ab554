import asyncio

from bot.model.call import Result
from bot.model.messages import Button, File, Menu, Post, Reply
from bot.scene import Overlay, Scene
from engine.board.cell import Cell


def everywhere(server):
    return True


async def test_a_message_that_comes_twice_at_once_is_carried_out_once(tally):
    await tally.say("new")
    first, second = await asyncio.gather(tally.say("add", id="1"), tally.say("add", id="1"))
    assert (first.text, first.reply.repeat) == ("1", False)
    assert (second.text, second.reply.repeat) == ("1", True)


async def test_dice_are_not_rolled_again_after_a_restart(tally):
    await tally.say("roll")
    first = await tally.say("roll", id="1")
    await tally.restart()
    assert (await tally.say("roll", id="1")).text == first.text


async def test_a_refused_message_does_not_succeed_by_coming_again(tally):
    await tally.say("add", id="1")
    await tally.say("new")
    again = await tally.say("add", id="1")
    assert (again.code, again.reply.repeat) == ("no_battle", True)
    assert tally.count("replies") == 0


async def test_another_server_cannot_fetch_a_reply_by_its_id(tally):
    await tally.say("new", id="1")
    assert (await tally.say("show", id="1", server="other")).reply.posts == ()


async def test_an_unsent_reply_is_whole_after_a_restart(tally):
    await tally.say("new", id="1")
    await tally.tables.sent("1")
    scene = Scene(battle=(await tally.session()).battle, overlay=Overlay(walk=(Cell(0, 1),)))
    menu = Menu(label="Go", options=(Button(label="A2", command="walk A2"),))
    posts = (
        Post(text="Your turn", pings=("alice",), scene=scene, controls=(menu,), stamp="s"),
        Post(text="hush", to="gm", files=(File(name="log.txt", data=b"\xff\x00"),)),
    )
    reply = Reply(status="asked", posts=posts, data={"dice": "7"})
    await tally.do(lambda call: Result(reply, call.session), user="alice", id="2")
    await tally.restart()
    assert await tally.tables.unsent(lambda server: server != "server") == []
    [(message, found)] = await tally.tables.unsent(everywhere)
    assert (message.id, message.channel, message.user, found) == ("2", "main", "alice", reply)
    await tally.tables.sent("2")
    assert await tally.tables.unsent(everywhere) == []
