import pytest

CURE = {"name": "Cure", "kind": "healing", "damage": "5"}


@pytest.fixture
async def say(fight):
    say = await fight(Orc={"attacks": 2}, Ann={"player": "ann"}, Bob={"weapons": [CURE]})
    await say("damage Ann 30")
    return say


def statuses(heard):
    return heard.unit("Ann")["statuses"]


@pytest.mark.parametrize(("rolls", "fate"), [((10, 9, 10, 10), "stable"), ((9, 10, 1), "dead")])
async def test_three_of_a_kind_decide(say, rolls, fate):
    for roll in rolls:
        heard = await say("next", roll)
        assert heard.state["turn"] == "Bob"
        await say("next")
    assert fate in statuses(heard)
    assert "death save" not in (await say("next")).text


async def test_a_blow_from_beside_is_two_failures_and_a_decree_one(say):
    assert "failures 2/3" in (await say("attack Ann", 15, 15, 1, 1)).text
    assert "dead" in statuses(await say("damage Ann 1"))
    await say("attack Ann", code="cannot")


async def test_healing_wakes_and_clears_the_count(say):
    await say("next", 1)
    assert statuses(await say("heal Ann")) == ["prone"]
    await say("damage Ann 5")
    assert "failures 1/3" in (await say("damage Ann 1")).text


async def test_medicine_stabilises_until_the_next_wound(say):
    await say("next", 10)
    assert "stable" in statuses(await say("stabilise Ann", 10))
    assert "stable" not in statuses(await say("damage Ann 1"))


async def test_only_the_gms_word_raises_the_dead(say):
    assert "dead" in statuses(await say("damage Ann 30"))
    await say("next")
    await say("heal Ann", code="cannot")
    assert (await say("damage Ann -5")).unit("Ann")["hp"] == 0
    assert statuses(await say("set Ann hp 1")) == ["prone"]


async def test_rests(fight):
    counters = {"hit dice": 4, "ki": "0/2", "slot1": "0/2"}
    ann = {"player": "ann", "counters": counters, "short_rest": ["ki"], "current_hp": 1}
    say = await fight(Ann=ann | {"abilities": {"con": 14}, "statuses": ["exhaustion 2"]}, Orc={})
    unit = (await say("rest short", 1, 1, 1, 1)).unit("Ann")
    assert (unit["hp"], unit["counters"]) == (13, {"hit dice": 0, "ki": 2, "slot1": 0})
    unit = (await say("rest long")).unit("Ann")
    assert (unit["hp"], unit["counters"]) == (30, {"hit dice": 2, "ki": 2, "slot1": 2})
    assert unit["statuses"] == ["exhaustion1"]


@pytest.mark.parametrize(
    ("short", "long"), [("rest short", "rest"), ("short rest 1", "long rest"), ("小休憩", "大休憩")]
)
async def test_a_rest_ends_only_the_effects_that_it_outlasts(fight, short, long):
    effects = [{"name": "Armor", "turns": 4800}, {"name": "Haste", "turns": 10}, {"name": "Curse"}]
    say = await fight(Ann={"player": "ann", "effects": effects}, Orc={})
    assert (await say(short)).unit("Ann")["effects"] == ["Armor", "Curse"]
    assert (await say(long)).unit("Ann")["effects"] == ["Curse"]
