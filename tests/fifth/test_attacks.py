import pytest

BOW = {"name": "bow", "kind": "bow", "damage": "1D8+3", "range": "20/60ft"}
DAGGERS = [{"name": name, "kind": "dagger", "damage": "1D4+3"} for name in ("dirk", "knife")]


def hp(heard, name="Orc"):
    return heard.unit(name)["hp"]


@pytest.mark.parametrize(
    ("own", "theirs", "edge"),
    [
        *((s, None, "disadvantage") for s in ("blinded", "frightened", "poisoned", "prone")),
        *((s, None, "disadvantage") for s in ("restrained", "exhaustion 3")),
        *((None, s, "advantage") for s in ("blinded", "restrained", "stunned", "prone")),
        ("invisible", None, "advantage"),
        (None, "invisible", "disadvantage"),
    ],
)
async def test_a_condition_gives_its_edge_and_is_named(fight, own, theirs, edge):
    say = await fight(Ann={"statuses": own or []}, Orc={"statuses": theirs or []})
    heard = await say("attack Orc", 2, 15, 4)
    assert hp(heard) == (23 if edge == "advantage" else 30)
    assert f"· {edge}: {own or f'target {theirs}'}" in heard.text


async def test_edges_cancel_however_many_there_are(fight):
    say = await fight(Ann={"statuses": ["poisoned", "prone"]}, Orc={})
    heard = await say("attack Orc with advantage", 15, 4)
    assert hp(heard) == 23
    assert "advantage: declared · disadvantage: prone, poisoned · they cancel" in heard.text


@pytest.mark.parametrize("status", ["paralyzed", "unconscious"])
@pytest.mark.parametrize(("at", "left"), [("E4", 19), ("E2", 23)])
async def test_a_hit_on_the_helpless_is_critical_only_from_beside(fight, status, at, left):
    say = await fight(Ann={"weapons": [BOW]}, Orc={"at": at, "statuses": [status]})
    straight = status == "unconscious" and at == "E2"  # It is prone too.
    assert hp(await say("shoot Orc", *[15] * (2 - straight), 4, 4)) == left


async def test_declared_dice_follow_the_d20(fight):
    say = await fight(Ann={"attacks": 2}, Orc={})
    assert hp(await say("attack Orc +1d4 +2", 5, 2, 4)) == 23
    assert hp(await say("attack Orc -1d4", 10, 2)) == 23


async def test_a_low_obstacle_gives_cover_and_blocks_nothing(fight):
    sheets = {"Ann": {"at": "A1", "attacks": 2, "weapons": [BOW]}, "Orc": {"at": "D1"}}
    say = await fight(map_={"rows": "..o.\n"}, **sheets)
    assert "AC 16 (cover +2) → miss" in (await say("shoot Orc", 10)).text
    assert hp(await say("shoot Orc", 11, 1)) == 26


async def test_darkness_hides_from_those_without_darkvision(fight):
    dark = {"size": "12x12", "dark": ["A1:L12"]}
    say = await fight(map_=dark, Ann={}, Orc={"darkvision": "60ft"})
    assert hp(await say("attack Orc", 15, 2)) == 30
    await say("next")
    assert hp(await say("attack Ann", 2, 15, 4), "Ann") == 23


async def test_a_multiattack_takes_each_weapon_once(fight):
    arms = [{"name": "Bite", "damage": "2"}, {"name": "Claw", "damage": "1"}]
    say = await fight(Ann={"attacks": ["Bite", "Claw", "Claw"], "weapons": arms}, Orc={})
    await say("attack Orc with Bite", 15)
    await say("attack Orc with Bite", code="once_per_turn")
    assert hp(await say("attack Orc twice", 15, 15)) == 26
    await say("attack Orc", code="once_per_turn")


async def test_a_second_light_weapon_strikes_without_its_bonus(fight):
    say = await fight(Ann={"weapons": DAGGERS}, Orc={})
    await say("bonus attack Orc with knife", code="cannot")
    await say("attack Orc with dirk", 15, 1)
    await say("bonus attack Orc with dirk", code="cannot")
    assert hp(await say("bonus attack Orc with knife", 15, 2)) == 24


async def test_sneak_attack_comes_once_a_turn(fight):
    say = await fight(Ann={"attacks": 2, "sneak_attack": "1D6"}, Bob={}, Orc={})
    assert hp(await say("attack Orc", 15, 1, 6)) == 20
    assert hp(await say("attack Orc", 15, 1, 6)) == 16


async def test_resistance_rounds_down_before_vulnerability(fight):
    ward = {"name": "ward", "resist": {"fire": 50}}
    say = await fight(Ann={}, Orc={"resist": {"fire": -100}, "effects": [ward]})
    assert hp(await say("damage Orc 7 fire")) == 24


async def test_the_petrified_resist_everything(fight):
    say = await fight(Ann={}, Orc={"statuses": ["petrified"], "resist": {"slashing": 50}})
    heard = await say("attack Orc", 15, 15, 5)
    assert (hp(heard), heard.unit("Orc")["statuses"]) == (26, ["petrified"])
    assert hp(await say("damage Orc 9 poison")) == 26


async def test_temporary_hp_do_not_add_up(fight):
    say = await fight(Ann={"extra_hp": 5}, Orc={})
    assert (await say("effect Ann ward temp hp+3")).unit("Ann")["extra_hp"] == 5
    assert (await say("effect Ann aid temp hp+8")).unit("Ann")["extra_hp"] == 8


async def test_the_charmed_do_not_attack_their_charmer(fight):
    say = await fight(Ann={}, Orc={}, Imp={"at": "D5"})
    await say("effect Ann charmed by Orc")
    await say("attack Orc", code="cannot")
    await say("attack Imp", 2)


async def test_advantage_is_never_dropped_under_another_ruleset(fight):
    say = await fight("d20", Ann={}, Orc={})
    await say("attack Orc with advantage", code="not_understood")


SMITE = {"name": "Divine Smite", "kind": "unarmed", "damage": "2D8", "auto_hit": True}
SMITE |= {"after_hit": True, "action": "free", "cost": {"slot1": 1}}
PALADIN = {"player": "ann", "counters": {"slot1": 3}}
PALADIN["weapons"] = [{"name": "sword", "damage": "1D8+3"}, SMITE]


async def test_a_smite_follows_one_hit_on_its_target_and_shares_a_critical(fight):
    say = await fight(Ann=PALADIN, Orc={}, Imp={"at": "D4"})
    await say("attack Orc", 20, 1, 1)
    await say("attack Imp with smite", code="cannot")
    assert (await say("attack Orc with smite", 2, 2, 2, 2)).unit("Orc")["hp"] == 30 - 5 - 8
    await say("attack Orc with smite", code="cannot")


@pytest.mark.parametrize(("roll", "hp", "slots"), [(2, 30, 3), (15, 24, 2)])
async def test_a_smite_declared_with_its_attack_is_spent_only_on_a_hit(fight, roll, hp, slots):
    say = await fight(Ann=PALADIN, Orc={})
    heard = await say("attack Orc, attack Orc with smite", roll, 1, 1, 1)
    assert (heard.unit("Orc")["hp"], heard.unit("Ann")["counters"]["slot1"]) == (hp, slots)


@pytest.mark.parametrize("line", ["I smite the orc", "!attack Orc with smite"])
async def test_a_smite_named_before_any_hit_is_offered_with_its_attack(fight, chat, line):
    await fight(Ann=PALADIN, Orc={})
    assert (await chat.say(line, "ann")).data["offers"] == [["attack Orc"] * 2]
    heard = await chat.say("yes", "ann", rolls=[15, 1, 1, 1])
    assert (heard.unit("Orc")["hp"], heard.unit("Ann")["counters"]["slot1"]) == (24, 2)


@pytest.mark.parametrize("line", ["I attack the orc and smite", "Orcを攻撃してスマイト"])
async def test_a_second_attack_is_not_lost_in_the_smite_that_the_first_has_earned(
    fight, chat, line
):
    say = await fight(Ann=PALADIN | {"attacks": 2}, Orc={})
    await say("attack Orc", 15, 1)
    assert (await chat.say(line, "ann", rolls=[15, 1, 1, 1])).unit("Orc")["hp"] == 30 - 4 - 6


@pytest.mark.parametrize(
    ("line", "actions"),
    [
        ("I attack the orc and use second wind", ["attack Orc", "heal Ann"]),
        ("second wind, then attack the orc", ["heal Ann", "attack Orc"]),
        ("Orcを攻撃してSecond Wind", ["attack Orc", "heal Ann"]),
        ("I attack the orc and use flurry of blows", ["attack Orc", "attack Orc"]),
        ("I attack the orc with flurry of blows", ["attack Orc"]),
    ],
)
async def test_an_ability_beside_an_attack_is_a_deed_of_its_own(fight, chat, line, actions):
    wind = {"name": "Second Wind", "kind": "healing", "range": "0", "action": "bonus"}
    flurry = {"name": "Flurry of Blows", "kind": "unarmed", "action": "bonus"}
    await fight(Ann={"player": "ann", "weapons": [{"name": "sword"}, wind, flurry]}, Orc={})
    heard = await chat.say(line, "ann")
    assert (heard.status, heard.data["actions"]) == ("ok", actions)


@pytest.mark.parametrize("added", ["damage+1d6", "+1d6 damage", "ダメージ+1D6", "+1d6 to damage"])
async def test_declared_damage_dice_are_added_and_doubled_by_a_critical(fight, added):
    say = await fight(Ann={}, Orc={})
    assert (await say(f"attack Orc {added}", 20, 1, 1, 5, 5)).unit("Orc")["hp"] == 30 - 15


@pytest.mark.parametrize("line", ["I attack the orc with +1d6 damage", "Orcを攻撃、ダメージ+1D6"])
async def test_damage_dice_are_read_in_a_sentence(fight, chat, line):
    await fight(Ann={"player": "ann"}, Orc={})
    assert (await chat.say(line, "ann", rolls=[15, 1, 5])).unit("Orc")["hp"] == 30 - 9


async def test_an_ability_that_only_gives_an_effect_is_not_called_healing(fight):
    shield = {"name": "Ward", "kind": "healing", "damage": "0", "range": "5ft"}
    shield |= {"effect": {"name": "Ward", "turns": 3}}
    say = await fight(Ann={"weapons": [shield]}, Bob={}, Orc={})
    for line in ("status Ann", "cast Ward", "cast Ward Bob"):
        text = (await say(line)).text
        assert "Ward" in text and "heal" not in text


async def test_a_way_to_get_in_reach_keeps_what_was_declared(fight):
    say = await fight(Ann={}, Orc={"at": "E2"})
    heard = await say("attack Orc adv +1d4 damage+1d6", code="out_of_range")
    assert heard.buttons
    assert all(word in way for way in heard.buttons.values() for word in ("adv", "1D4", "1D6"))
