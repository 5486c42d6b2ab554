import pytest


def statuses(heard, name="Orc"):
    return heard.unit(name)["statuses"]


@pytest.mark.parametrize("line", ["bonus disengage, walk E9", "ボーナス 離脱、歩行 E9"])
async def test_a_bonus_action_leaves_the_action(fight, line):
    say = await fight(Ann={}, Orc={})
    assert (await say(line)).unit("Ann")["at"] == "E9"
    await say("bonus dash", code="once_per_turn")
    assert (await say("dash, walk L9")).unit("Ann")["at"] == "L9"


async def test_help_serves_one_attack_on_an_enemy_beside_the_helper(fight):
    say = await fight(Bob={}, Ann={"attacks": 2}, Orc={})
    await say("help Ann")
    await say("next")
    assert (await say("attack Orc", 2, 15, 4)).unit("Orc")["hp"] == 23
    assert (await say("attack Orc", 2, 15)).unit("Orc")["hp"] == 23


async def test_the_other_meanings_of_shared_words_are_kept(fight):
    say = await fight(Ann={}, Orc={})
    assert (await say("help attack")).unit("Ann")["ap"] == 1
    await say("hide Orc")
    assert "Orc" not in (await say("order", user="ann")).state["units"]
    await say("save the mill")
    assert "the mill" in (await say("encounters")).text


async def test_a_grapple_holds_drags_and_is_escaped(fight):
    say = await fight(Ann={"attacks": 2}, Orc={})
    assert statuses(await say("grapple Orc", 10, 10)) == []
    assert statuses(await say("grapple Orc", 11, 10)) == ["grappled"]
    await say("walk E9", code="unreachable")
    assert (await say("walk E8")).unit("Orc")["at"] == "E7"
    await say("next")
    await say("walk E6", code="unreachable")
    assert statuses(await say("escape", 11, 10)) == []


async def test_a_grapple_ends_with_its_grappler(fight):
    say = await fight(Ann={}, Orc={})
    await say("grapple Orc", 20, 1)
    assert statuses(await say("effect Ann stunned")) == []


@pytest.mark.parametrize("verb", ["grapple", "shove"])
@pytest.mark.parametrize(("size", "code"), [("large", None), ("huge", "cannot")])
async def test_only_one_size_larger_can_be_manhandled(fight, verb, size, code):
    say = await fight(Ann={}, Orc={"size": size, "at": "F5"})
    await say(f"{verb} Orc", code=code)


async def test_a_shove_pushes_or_knocks_down(fight):
    say = await fight(Ann={"attacks": 2}, Orc={})
    assert statuses(await say("shove Orc", 20, 1)) == ["prone"]
    assert (await say("shove Orc away", 20, 1)).unit("Orc")["at"] == "E3"


async def test_the_prone_crawl_and_need_half_their_speed_to_stand(fight):
    say = await fight(Ann={"statuses": ["prone"]}, Imp={})
    await say("walk E9", code="unreachable")
    await say("walk E7")
    await say("stand", code="unreachable")


@pytest.mark.parametrize(
    ("level", "move", "most"), [(1, 6, 30), (2, 3, 30), (4, 3, 15), (5, 0, 15)]
)
async def test_exhaustion_mounts(fight, level, move, most):
    say = await fight(Ann={}, Orc={})
    unit = (await say(f"effect Ann exhaustion {level}")).unit("Ann")
    assert (unit["move"], unit["max_hp"], unit["hp"]) == (move, most, most)
    assert "→2 " in (await say("check athletics", 2, 19)).text
    assert "dead" in statuses(await say("effect Ann exhaustion 6"), "Ann")


async def test_the_frightened_come_no_closer(fight):
    say = await fight(Ann={}, Orc={"at": "E1"})
    await say("effect Ann frightened by Orc")
    await say("walk E4", code="unreachable")
    await say("walk E6")


@pytest.mark.parametrize("status", ["blinded", "incapacitated", "stunned"])
async def test_an_opportunity_attack_needs_sight_and_a_reaction(fight, status):
    say = await fight(Ann={}, Orc={"statuses": [status]})
    assert (await say("walk E9")).status == "ok"


async def test_hiding_needs_cover_and_gives_one_attack_advantage(fight):
    bow = {"name": "bow", "kind": "bow", "damage": "1"}
    ann = {"at": "A1", "attacks": 2, "weapons": [bow]}
    say = await fight(map_={"rows": ".o...\n"}, Ann=ann, Orc={"at": "E1"})
    await say("bonus hide", 11)
    assert "advantage: hidden" in (await say("shoot Orc")).text
    assert "advantage" not in (await say("shoot Orc")).text


async def test_a_readied_attack_is_one_attack_and_takes_the_reaction(fight):
    say = await fight(Ann={"attacks": 2}, Orc={})
    await say("ready strike, if it moves")
    await say("next")
    await say("react Ann attack Orc twice", code="not_understood")
    assert (await say("react Ann attack Orc", 15, 4)).unit("Orc")["hp"] == 23
    assert (await say("walk E1")).status == "ok"


@pytest.mark.parametrize("ruleset", ["5e", "d20"])
async def test_a_height_counts_in_reach(fight, ruleset):
    say = await fight(ruleset, Ann={"fly": "60ft"}, Orc={"at": "E3"})
    assert (await say("fly 30ft")).unit("Ann")["height"] == 30
    await say("next")
    heard = await say("walk E4, attack Ann", code="out_of_range")
    assert "30 ft away, and the reach is 5 ft" in heard.text


@pytest.mark.parametrize("ruleset", ["5e", "d20"])
async def test_a_diver_is_out_of_reach_and_may_be_swum_over(fight, ruleset):
    pool = {"rows": "~~~~\n", "depth": {"A1:D1": 20}}
    say = await fight(ruleset, pool, Ann={"at": "A1", "swim": "30ft"}, Orc={"at": "C1"})
    await say("dive 15ft")
    await say("next")
    await say("walk A1")
    await say("attack Ann", code="out_of_range")


async def test_flight_takes_wings_and_movement_and_ends_in_a_fall(fight):
    say = await fight(Ann={"fly": "40ft"}, Imp={})
    await say("fly 45ft", code="unreachable")
    await say("fly 30ft")
    unit = (await say("effect Ann restrained", 1, 2, 3)).unit("Ann")
    assert (unit["hp"], unit["height"], unit["statuses"]) == (24, 0, ["restrained", "prone"])
    await say("next")
    await say("fly 10ft", code="cannot")


@pytest.mark.parametrize(("sheet", "code"), [({}, "unreachable"), ({"swim": "30ft"}, None)])
async def test_swimming_costs_double_without_a_speed_for_it(fight, sheet, code):
    say = await fight(map_={"rows": "~~~~~~~~\n"}, Ann={"at": "A1"} | sheet)
    await say("walk E1", code=code)


async def test_checks_and_saves_come_from_the_sheet(fight):
    ann = {"player": "ann", "abilities": {"str": 16}, "saves": {"dex": 5}}
    say = await fight(Ann=ann, Orc={}, Imp={})
    assert "= 13" in (await say("check athletics", 10, user="ann")).text
    assert "= 15 against DC 15 → success" in (await say("save dex 15", 10, user="ann")).text
    await say("save red dex 15", user="ann", code="not_allowed")
    text = (await say("save red dex 15", 14, 15)).text
    assert text.index("failure") < text.index("Imp") < text.index("success")


async def test_scores_and_an_initiative_bonus_are_typed(fight):
    say = await fight(Ann={}, Orc={})
    zed = (await say("spawn Zed A3 init=+9 dex=16", 5)).unit("Zed")
    assert (zed["initiative"], zed["abilities"]["dex"]) == (14, 16)
    scores = (await say("set Zed str 18")).unit("Zed")["abilities"]
    assert (scores["str"], scores["dex"]) == (18, 16)
    assert "Giant Fly" in (await say('spawn "Giant Fly" C3')).state["units"]
    assert "dex 18" in (await say("set Zed dex +2")).text
    assert (await say("set Zed init=+2")).unit("Zed")["initiative"] == 14


async def test_every_standard_action_on_offer_can_be_taken(fight, chat):
    say = await fight(Ann={}, Bob={}, Orc={})
    await say("lie")
    offered = [c for c in (await say("menu standard")).buttons.values() if "form" not in c]
    assert {"dodge", "help Bob", "shove Orc away", "bonus hide"} <= set(offered)
    for command in offered:
        assert (await say(command)).data["actions"] == [command]
        await say("undo")


async def test_an_action_gained_midway_is_spent_in_the_same_declaration(fight):
    surge = {"name": "Surge", "kind": "healing", "damage": "0", "range": "0", "action": "free"}
    surge |= {"cost": {"surges": 1}, "effect": {"name": "Surge", "turns": 1, "changes": {"ap": 1}}}
    sheet = {"weapons": [{"name": "sword", "damage": "1D8"}, surge], "counters": {"surges": 1}}
    say = await fight(Ann=sheet, Orc={})
    await say("attack Orc, use Surge, attack Orc, attack Orc", code="once_per_turn")
    heard = await say("attack Orc, use Surge, attack Orc", 15, 1, 15, 2)
    assert (heard.unit("Orc")["hp"], heard.unit("Ann")["ap"]) == (27, 0)
