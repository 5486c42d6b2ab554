import pytest
from msgspec.structs import replace

from bot.formats import shipped
from bot.storage import battles
from bot.storage.mending import break_riding_cycles, with_current_rulings
from engine.rules import Deed
from tests.commands.look.test_riders import WAR, riding


@pytest.mark.parametrize(
    ("links", "left"),
    [
        ([1], [None]),
        ([2, 3, None], [2, 3, None]),
        ([2, 3, 4, 2], [2, None, 4, 2]),
        ([2, 1, 4, 3], [None, 1, None, 3]),
    ],
)
def test_one_link_of_each_circle_is_cut(links, left):
    units = [{"id": number, "riding": link} for number, link in enumerate(links, 1)]
    break_riding_cycles(units)
    assert [unit.get("riding") for unit in units] == left


async def test_a_stored_battle_with_a_circle_opens_and_plays(saved_chat, monkeypatch):
    await saved_chat.load(WAR)
    await saved_chat.say("!start")
    pack = battles.pack_session

    def with_a_circle(session, used):
        wagon, archer, _ = session.battle.units
        circle = wagon.changed(riding=archer.id, at=archer.at), archer.changed(riding=wagon.id)
        return pack(session.changed(battle=session.battle.with_units(*circle)), used)

    with monkeypatch.context() as patch:
        patch.setattr(battles, "pack_session", with_a_circle)
        await saved_chat.say("!damage Infantry 1")
    await saved_chat.restart()
    assert await riding(saved_chat) == {"Archer": "Wagon"}
    for line in ("!auto", "!board", "!set Infantry riding Wagon"):
        assert (await saved_chat.say(line)).status == "ok"


def test_a_stored_tactics_battle_lands_by_today_s_rule_and_a_house_ruleset_by_its_own():
    today = shipped.ruleset("tactics")
    released = replace(today, deeds=today.deeds | {"land": Deed(kind="move")})
    assert with_current_rulings(released) == today
    house = replace(released, name="house")
    assert with_current_rulings(house) == house
