"""No battle is deleted for idleness unless its channel was told 30 days before."""

import pytest

from bot.storage.expiry import DAY
from tests.support.scenarios import alice, begin, goblin
from tests.support.table import Heard


async def days_pass(chat, days, *, muted=False, sent=True):
    """Gives the warnings."""
    heard = []
    for _ in range(days):
        chat.clock.now += DAY
        await chat.tables.expire(365)
        for message, reply in await chat.tables.warn(365, lambda _: True, lambda *_: muted):
            heard.append(Heard(reply))
            if sent:
                await chat.tables.sent(message.id)
    return heard


@pytest.fixture
async def idle(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!pause")
    chat.clock.now += 333 * DAY
    assert await days_pass(chat, 1) == []
    return chat


async def test_a_channel_is_warned_once_and_its_battle_goes_30_days_later(idle):
    assert len(await days_pass(idle, 1)) == 1
    assert await days_pass(idle, 29) == [] and await idle.session()
    await days_pass(idle, 2)
    assert await idle.session() is None


@pytest.mark.parametrize("how", ["button", "!戦闘一覧 残す", "!resume"])
async def test_keeping_or_playing_starts_the_year_again(idle, how):
    (warning,) = await days_pass(idle, 1)
    await (idle.press("Keep them", "alice", on=warning) if how == "button" else idle.say(how))
    assert await days_pass(idle, 60) == [] and await idle.session()


async def test_a_battle_that_is_already_too_old_gets_its_30_days(chat):
    await begin(chat, alice(), goblin())
    chat.clock.now += 900 * DAY
    assert len(await days_pass(chat, 30)) == 1 and await chat.session()
    await days_pass(chat, 1)
    assert await chat.session() is None


@pytest.mark.parametrize("trouble", [{"muted": True}, {"sent": False}])
async def test_a_warning_that_cannot_go_out_does_not_count(idle, trouble):
    await days_pass(idle, 60, **trouble)
    assert await idle.session()
