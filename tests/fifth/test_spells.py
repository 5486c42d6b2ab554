import pytest


def spell(name, **keys):
    return {"name": name, "kind": "magic", "range": "60ft", **keys}


HOLD = spell(
    "Hold",
    save="wis 13 none",
    concentration=True,
    effect={"name": "held", "statuses": ["paralyzed"], "save_ends": "wis 13"},
)
BURST = spell("Burst", damage="2D6", element="fire", area="circle 5ft", save="dex 15 half")
STEP = spell("Step", teleport="30ft", action="bonus", cost={"slot2": 1})
SHIELD = spell("Shield", damage="0", action="reaction", effect="warded defence+5 1 turn")


async def test_an_automatic_failure_draws_no_die(fight):
    stunned = {"at": "E2", "statuses": ["stunned"]}
    say = await fight(Ann={"weapons": [BURST]}, Orc=stunned, Imp={"at": "D2"})
    heard = await say("cast Burst at E2", 4, 5, 15)
    assert [heard.unit(name)["hp"] for name in ("Orc", "Imp")] == [21, 26]


async def test_an_area_does_not_reach_a_high_flier(fight):
    aloft = {"at": "D2", "fly": "60ft", "altitude": 6}
    say = await fight(Ann={"weapons": [BURST]}, Orc={"at": "E2"}, Imp=aloft)
    heard = await say("cast Burst at E2", 4, 5, 1)
    assert [heard.unit(name)["hp"] for name in ("Orc", "Imp")] == [21, 30]


async def test_a_save_at_the_turns_end_lifts_the_spell(fight):
    say = await fight(Ann={"weapons": [HOLD]}, Orc={})
    assert (await say("cast Hold at Orc", 12)).unit("Orc")["statuses"] == ["paralyzed"]
    await say("next")
    await say("dodge", code="cannot")
    heard = await say("next", 13)
    assert heard.unit("Orc")["statuses"] == []
    assert "stops concentrating" in heard.text


async def test_concentration_ends_with_another_spell_or_incapacity(fight):
    say = await fight(Ann={"weapons": [HOLD]}, Orc={}, Imp={})
    await say("cast Hold at Orc", 1)
    for _ in range(3):
        await say("next", 1)
    heard = await say("cast Hold at Imp", 1)
    assert [heard.unit(name)["effects"] for name in ("Orc", "Imp")] == [[], ["held"]]
    assert (await say("effect Ann stunned")).unit("Imp")["effects"] == []


async def test_a_condition_immunity_holds_against_spell_and_decree(fight):
    say = await fight(Ann={"weapons": [HOLD]}, Orc={"immune": ["paralyzed", "poisoned"]})
    await say("cast Hold at Orc", 1)
    assert (await say("set Orc statuses +poisoned")).unit("Orc")["statuses"] == []


async def test_a_bonus_action_spell_leaves_room_only_for_a_cantrip(fight):
    weapons = [STEP, spell("Bolt", damage="1D10"), spell("Ray", damage="2D6", cost={"slot2": 1})]
    say = await fight(Ann={"weapons": weapons, "counters": {"slot2": 2}}, Orc={})
    await say("cast Step to L12", code="out_of_range")
    heard = await say("cast Step to E8")
    assert (heard.unit("Ann")["at"], heard.data["attacks"]) == ("E8", [])
    await say("cast Ray at Orc", code="once_per_turn")
    assert (await say("cast Bolt at Orc", 15, 6)).unit("Orc")["hp"] == 24


async def test_recharging_is_rolled_as_the_turn_starts(fight):
    say = await fight(Ann={"weapons": [BURST | {"recharge": 5}]}, Orc={"at": "E2"})
    await say("cast Burst at E2")
    for roll, code in ((4, "cannot"), (5, None)):
        await say("next")
        await say("next", roll)
        await say("cast Burst at E2", code=code)


async def test_a_reaction_is_cast_out_of_turn_once(fight):
    say = await fight(Orc={}, Ann={"player": "ann", "weapons": [SHIELD]})
    await say("react attack Orc", user="ann", code="cannot")
    heard = await say("react cast Shield", user="ann")
    assert (heard.unit("Ann")["defence"], heard.state["turn"]) == (19, "Orc")
    await say("react cast Shield", user="ann", code="once_per_turn")
    await say("react Orc attack Ann", user="ann", code="not_allowed")


CASTER = {"player": "ann", "spells": ["sleep", "shield"], "counters": {"slot1": 4}}


async def test_sleep_takes_the_weakest_first_and_damage_wakes_them(fight):
    say = await fight(Ann=CASTER, Orc={"at": "K10", "hp": 9}, Imp={"at": "K11", "hp": 7})
    heard = await say("cast Sleep at K10", 3, 3, 3, 3, 3)
    assert [heard.unit(name)["effects"] for name in ("Orc", "Imp")] == [[], ["Sleep"]]
    assert (await say("damage Imp 1")).unit("Imp")["effects"] == []


@pytest.mark.parametrize("imp", [{"creature": "undead"}, {"immune": ["charmed"]}, {"hidden": True}])
async def test_the_sleepless_and_the_hidden_take_nothing_from_the_others_share(fight, imp):
    say = await fight(Ann=CASTER, Orc={"at": "K10", "hp": 9}, Imp={"at": "K11", "hp": 7} | imp)
    heard = await say("cast Sleep at K10", 3, 3, 3, 3, 3)
    assert heard.unit("Orc")["effects"] == ["Sleep"]
    assert "Imp" not in heard.text


async def test_shield_lasts_until_its_casters_turn_starts(fight):
    say = await fight(Orc={}, Ann=CASTER)
    assert (await say("react cast Shield", user="ann")).unit("Ann")["defence"] == 19
    assert (await say("next")).unit("Ann")["defence"] == 14


async def test_an_area_that_catches_nobody_says_so_whoever_hides_there(fight):
    say = await fight(Ann={"weapons": [BURST]}, Orc={}, Imp={"at": "K10", "hidden": True})
    empty = (await say("cast Burst at B10")).text
    await say("undo")
    hiding = (await say("cast Burst at K10", 1, 1, 1)).text
    assert "It catches nobody" in empty and hiding == empty.replace("B10", "K10")
    await say("undo")
    assert "nobody" not in (await say("cast Burst at E4", 1, 1, 1)).text


async def test_sleep_that_overcomes_nobody_says_so(fight):
    say = await fight(Ann=CASTER, Orc={"at": "K10"})
    assert "Nobody in sight is overcome" in (await say("cast Sleep at K10", 1, 1, 1, 1, 1)).text


async def test_a_reaction_asks_before_it_catches_a_friend(fight):
    say = await fight(Ann={"player": "ann", "weapons": [BURST]}, Orc={"at": "E2"}, Bob={"at": "D2"})
    await say("ready burst when it moves")
    await say("next")
    heard = await say("react cast Burst at E2", user="ann")
    assert (heard.status, heard.unit("Bob")["hp"]) == ("asked", 30)
    heard = await say("yes", 4, 5, 1, 1, user="ann")
    assert (heard.unit("Bob")["hp"], heard.state["turn"]) == (21, "Orc")
    await say("react cast Burst at E2", user="ann", code="once_per_turn")


async def test_breaths_that_share_a_recharge_go_and_come_back_together(fight):
    breaths = [BURST | {"name": name, "recharge": 5, "shares": "Gas"} for name in ("Hot", "Cold")]
    say = await fight(Ann={"weapons": breaths}, Orc={"at": "E2"})
    await say("cast Hot at E2", 1, 1, 1)
    await say("next")
    await say("next", 4, 6)
    await say("cast Cold at E2", code="cannot")
    await say("next")
    await say("next", 5, 1)
    await say("cast Hot at E2")
