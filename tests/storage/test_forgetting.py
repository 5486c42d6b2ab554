import asyncio
import zlib

import pytest

from bot.model.call import Result
from bot.model.store import Forget, Put, PutImage
from bot.storage import forgetting
from bot.storage.faults import Fault
from engine.events import Did
from tests.support.duel import DUEL
from tests.support.table import Chat
from tests.support.tally import Tally, counted, new_session, saving, saying, unit

DAN = "405060708090"
TRACES = (DAN, "Dan ", '"Dan"', "my own words", "his sheet", "his face")


def opening(call):
    units = (unit(1, "Dan", player=DAN, portrait="face"), unit(2, "Daniel", player="eve"))
    session = new_session(call, units=units).changed(gms=("gm", DAN), names={DAN: "Dan"})
    return saving(session, log="The battle opens")


def speaking(call):
    return Result(
        saying("Dan says my own words"),
        session=counted(call.session).changed(undoable_by=DAN, why="my own words"),
        said="my own words",
        log="Dan says my own words",
        events=(Did(unit=1, verb="do", text="my own words"),),
    )


def everything(tally):
    """Every stored value as text, unpacked."""
    tables = tally.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    values = [v for (name,) in tables for row in tally.sql(f"SELECT * FROM {name}") for v in row]
    packed = [v for v in values if isinstance(v, bytes) and v[:1] == b"\x01"]
    return repr([*values, *(zlib.decompress(blob[1:]) for blob in packed)])


@pytest.fixture
async def played(tally):
    sheet = Put(shelf="character", owner=DAN, name="Hero", data=b"his sheet", images=("face",))
    await tally.write(sheet, PutImage(digest="face", data=b"his face"), user=DAN, id="sheet")
    for server in ("server", "other"):
        await tally.do(opening, server=server, id=f"open {server}")
        await tally.do(speaking, DAN, server=server, user_name="Dan", id=f"speak {server}")
        await tally.tables.sent(f"open {server}")
    return tally


async def test_nothing_of_the_user_is_left_on_any_server(played):
    assert all(trace in everything(played) for trace in TRACES)
    await played.write(Forget(user=DAN), user=DAN, id="forget")
    assert [trace for trace in TRACES if trace in everything(played)] == []
    for file in played.database.parent.iterdir():
        assert DAN.encode() not in file.read_bytes()


async def test_the_battle_goes_on_with_the_others_as_they_were(played):
    await played.write(Forget(user=DAN), user=DAN)
    assert (await played.say("add")).text == "2"
    session = await played.session()
    assert session.gms == ("gm",)
    assert [(u.name, u.player) for u in session.battle.units] == [
        ("Nameless1", None),
        ("Daniel", "eve"),
    ]


async def test_other_people_s_lines_stay_as_they_were(played):
    line = {"said": "Dan the Bold strikes!", "log": "Dan is hit", "secret_log": "Dan is next"}
    await played.do(lambda call: saving(counted(call.session), **line), "eve")
    battle = (await played.session()).id
    before = [e for e in await (await played.archive()).log(battle) if e.user != DAN]
    await played.write(Forget(user=DAN), user=DAN)
    assert [e for e in await (await played.archive()).log(battle) if e.user] == before


async def test_a_failure_at_the_last_moment_leaves_everything_as_it_was(played, monkeypatch):
    def full(*_):
        raise Fault("full")

    before, played.forgiving = everything(played), True
    monkeypatch.setattr(forgetting, "_forget_in_encounters", full)
    assert (await played.write(Forget(user=DAN), user=DAN)).status == "refused"
    assert everything(played) == before


async def test_two_who_leave_together_do_not_bring_each_other_back(played):
    async def leave(call):
        return Result(saying("done"), writes=(Forget(user=call.user),))

    played.commands["leave"] = leave
    await asyncio.gather(*(played.say("leave", user, channel=user) for user in (DAN, "eve")))
    assert DAN not in everything(played) and '"eve"' not in everything(played)


async def test_a_forgotten_users_message_is_still_not_carried_out_twice(played):
    await played.write(Forget(user=DAN), user=DAN)
    assert (await played.say("add", DAN, id="speak server")).reply.repeat
    assert (await played.say("show")).text == "1"


async def test_another_process_does_not_write_the_user_back(played):
    async with Tally(played.database) as other:
        await other.write(Forget(user=DAN), user=DAN, server="elsewhere")
    await played.say("add")
    assert DAN not in everything(played)


async def test_anothers_unsent_reply_still_goes_out_and_is_then_blanked(played):
    await played.say("add", id="waiting")
    await played.write(Forget(user=DAN), user=DAN)
    [(message, reply)] = await played.tables.unsent(lambda server: True)
    assert (message.id, reply.posts[0].text) == ("waiting", "2") and DAN in everything(played)
    await played.tables.sent("waiting")
    assert DAN not in everything(played)


async def test_play_goes_on_while_a_long_history_is_rewritten(played, monkeypatch):
    read_on, played_meanwhile = forgetting.erase_history, asyncio.Event()

    async def slowly(*args):
        erasure = await read_on(*args)
        await played_meanwhile.wait()
        return erasure

    monkeypatch.setattr("bot.table.clerk.erase_history", slowly)
    forgetting_dan = asyncio.create_task(played.write(Forget(user=DAN), user=DAN, channel="dm"))
    for _ in range(3):
        await played.say("add")
        await played.say("add", server="other")
    assert not forgetting_dan.done()
    played_meanwhile.set()
    await forgetting_dan
    assert DAN not in everything(played) and (await played.say("show")).text == "4"


async def test_a_damaged_revision_does_not_stop_it(played):
    played.sql("UPDATE revisions SET session = x'0100' WHERE revision = 1")
    await played.write(Forget(user=DAN), user=DAN)
    assert DAN not in everything(played)
    assert (await played.say("show")).text == "1"


async def test_the_forget_command_leaves_no_trace_of_a_real_game(tally):
    async with Chat(tally.database) as chat:
        await chat.load(DUEL)
        await chat.say("!char Hero hp=25", DAN, user_name="Dan", id="char")
        await chat.say("!join", DAN, user_name="Dan", id="join")
        await chat.say(f"!gm @{DAN}", mentions={DAN: "Dan"}, id="gm")
        naming_dan = (await chat.session()).revision
        for text in ("!start", "!roll 1D6 my own words", "!do my own words 1", "!next"):
            heard = await chat.say(text, DAN, user_name="Dan", id=text[:4])
            assert heard.status == "ok", heard
        await chat.tables.sent("gm")
        await chat.say("!forget confirm", DAN, user_name="Dan", id="forget")
        # The GM's own line names Dan, and is the GM's to keep.
        tally.sql("UPDATE revisions SET entry = x'' WHERE revision = ?", naming_dan)
        assert [t for t in (DAN, "Dan", "my own words", "Hero") if t in everything(tally)] == []
        assert (await chat.say("!undo")).status == (await chat.say("!next")).status == "ok"


async def test_the_seat_of_a_forgotten_gm_goes_to_a_moderator(chat):
    await chat.load(DUEL)
    await chat.say("!forget confirm")
    assert "seat is empty" in (await chat.say("!start", "alice")).text
    assert (await chat.say("!gm", "alice")).code == "not_allowed"
    assert (await chat.say("!gm", "alice", moderator=True)).status == "ok"
    assert (await chat.say("!gm", "bob")).code == "not_allowed"
    assert (await chat.say("!start", "alice")).status == "ok"
