import asyncio

import pytest

from bot.commands.gm import simulating
from bot.present.odds import interval
from tests.support.program import gunbai

SCENARIO = """
[map]
rows = '''
.....
.....
.....
'''
[[units]]
name = "Hero"
team = "blue"
player = "alice"
at = "B2"
hp = 500
weapons = [{ name = "Axe", damage = "100" }]
[[units]]
name = "Rat"
team = "red"
at = "D2"
hidden = true
"""


async def test_the_gm_gets_the_odds_in_private_while_the_table_goes_on(chat):
    await chat.load(SCENARIO)
    before = await chat.session()
    running = asyncio.create_task(chat.say("!simulate 20"))
    await asyncio.sleep(0.05)
    assert (await chat.say("!board", "alice")).status == "ok"
    assert "Another simulation" in (await chat.say("!simulate")).private["gm"]
    assert not running.done()
    heard = await running
    assert heard.text == ""
    assert "blue: wins 100% (95% interval 83-100%)" in heard.private["gm"]
    assert "Who falls: Rat 100%" in heard.private["gm"]
    assert await chat.session() == before


async def test_it_stops_at_its_time_limit(chat, monkeypatch):
    monkeypatch.setattr(simulating, "SECONDS", 0.3)
    await chat.say("!demo")
    told = (await chat.say("!simulate 2000")).private["gm"]
    assert "of 2000, before time ran out" in told or "Not even one battle" in told


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [(SCENARIO.replace("red", "blue"), "two hostile"), ('ruleset = "free"' + SCENARIO, "free")],
)
async def test_what_cannot_be_simulated(chat, scenario, cause):
    await chat.load(scenario)
    assert cause in (await chat.say("!simulate")).private["gm"]


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_on_the_command_line(tmp_path):
    (tmp_path / "rat.toml").write_text(SCENARIO, encoding="utf-8")
    assert "Battles simulated: 5" in gunbai("simulate", tmp_path / "rat.toml", "--runs", 5).output
    assert gunbai("simulate", tmp_path / "none.toml").exit_code == 1
    assert "wargame" in gunbai("simulate", "wargmae").output
