import pytest

from bot.model.call import Result
from bot.model.session import Choice, Question
from bot.model.store import Put
from bot.storage.faults import Fault
from engine.actions import End, Move
from engine.board.cell import Cell
from engine.events import RoundBegan
from engine.unit import Effect
from tests.support.tally import counted, new_session, saving, saying, unit


async def test_a_restart_gives_back_the_very_session(tally):
    choice = Choice(label="go", actions=(Move("walk", Cell(1, 1)), End()))
    question = Question(kind="confirm", user="alice", unit=1, choices=(choice,))
    knight = unit(
        name="騎士'; DROP TABLE battles;--", effects=(Effect(name="a", changes={"hit": 5}),)
    )
    await tally.do(
        lambda call: saving(new_session(call, units=(knight,)).changed(question=question))
    )
    before = await tally.session()
    await tally.restart()
    assert await tally.session() == before
    assert before.battle.units == (knight,)


async def test_going_back_to_a_revision_appends_one(tally):
    for text in ("new", "add", "add"):
        await tally.say(text)
    first = await (await tally.archive()).revision((await tally.session()).id, 1)
    await tally.do(lambda call: saving(first))
    session = await tally.session()
    assert (session.revision, session.battle.round) == (4, 0)


async def test_the_log_is_oldest_first_and_its_tail_is_public(tally):
    await tally.say("new")
    for number in range(3):
        told = {"said": "hi", "log": f"line {number}", "events": (RoundBegan(round=number),)}
        await tally.do(lambda call, told=told: saving(call.session, **told), user="alice")
    await tally.do(lambda call: saving(call.session, secret_log="hush"))
    archive, battle = await tally.archive(), (await tally.session()).id
    assert [entry.revision for entry in await archive.log(battle)] == [1, 2, 3, 4, 5]
    tail = await archive.log(battle, last=2)
    assert [entry.text for entry in tail] == ["line 1", "line 2"]
    assert (tail[1].user, tail[1].said, tail[1].events) == ("alice", "hi", (RoundBegan(round=2),))


async def test_a_line_is_logged_without_a_change(tally):
    await tally.say("new")
    await tally.do(lambda call: Result(saying("7"), log="rolled 7"))
    log = await (await tally.archive()).log((await tally.session()).id, last=1)
    assert log[0].text == "rolled 7"


async def test_a_finished_battle_is_not_open_but_can_be_read(tally):
    await tally.say("new")
    await tally.do(lambda call: saving(counted(call.session).changed(finished=True)))
    await tally.restart()
    call = await tally.call()
    assert call.open_session is None
    assert (await call.archive.latest("main")).battle.round == 1


async def test_a_new_battle_replaces_the_channels_last(tally):
    for text in ("new", "add", "new"):
        await tally.say(text)
    await tally.restart()
    assert (await tally.say("show")).text == "0"


async def test_a_map_and_a_ruleset_are_stored_once_and_shared(tally):
    for channel in "abc":
        await tally.say("new", channel=channel)
        await tally.say("add", channel=channel, id=channel)
    assert tally.count("parts") == 2
    await tally.restart()
    assert (await tally.session("a")).battle.board is (await tally.session("b")).battle.board


async def test_no_server_reads_anothers_data(tally):
    await tally.say("new")
    await tally.write(Put(shelf="encounter", owner="server", name="ambush", data=b"plan"))
    battle = (await tally.session()).id
    call = await tally.call(server="other")
    assert call.open_session is None
    assert await call.archive.log(battle) == []
    assert await call.archive.get("encounter", "server", "ambush") is None
    assert await call.archive.names("encounter", "server") == []
    assert await (await tally.archive(server="other", channel="x")).latest("main") is None
    with pytest.raises(Fault):
        await call.archive.revision(battle, 1)
    assert await (await tally.archive()).get("encounter", "server", "ambush") == b"plan"


async def test_a_battle_cannot_be_written_from_another_server(tally):
    await tally.say("new")
    theirs = await tally.session()
    tally.forgiving = True
    assert (
        await tally.do(lambda call: saving(counted(theirs)), server="other")
    ).status == "refused"
    assert (await tally.say("show")).text == "0"
