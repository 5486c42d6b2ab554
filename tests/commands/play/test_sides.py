import pytest

UNITS = "".join(
    f'[[units]]\nname = "{name}"\nteam = "{team}"\nat = "{at}"\nplayer = "{name.lower()}"\n'
    for name, team, at in [
        ("Ann", "blue", "A1"),
        ("Orc", "red", "H8"),
        ("Bob", "blue", "C1"),
        ("Imp", "red", "J8"),
    ]
)


async def begun(chat, *rolls, ruleset="tactics"):
    await chat.load(f'ruleset = "{ruleset}"\n{UNITS}')
    await chat.say("!ルール変更 イニシアチブ 陣営ごと")
    return await chat.say("!start", rolls=rolls)


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "5e", "wargame", "free"])
async def test_a_sides_units_go_in_any_order(chat, ruleset):
    started = await begun(chat, 15, 5, ruleset=ruleset)
    assert started.state["order"] == ["Ann", "Bob", "Orc", "Imp"]
    assert (await chat.say("!walk H7", "orc")).code == "not_your_turn"
    assert (await chat.say("!walk C2", "bob")).unit("Bob")["at"] == "C2"
    assert (await chat.say("!walk A2", "ann")).unit("Ann")["at"] == "A2"
    assert (await chat.say("!endphase")).state["turn"] == "Orc"


async def test_sides_that_tie_roll_again(chat):
    assert (await begun(chat, 50, 50, 10, 90)).state["turn"] == "Orc"


async def test_a_side_keeps_one_roll_whatever_the_gm_changes(chat):
    await begun(chat, 80, 20)
    assert (await chat.say("!spawn name=Elf team=blue")).unit("Elf")["initiative"] == 80
    assert (await chat.say("!set Imp initiative 95")).unit("Orc")["initiative"] == 95
    assert (await chat.say("!set Ann team red")).unit("Ann")["initiative"] == 95
    swapped = await chat.say("!swap Elf Imp")
    assert [swapped.unit(name)["initiative"] for name in ("Bob", "Orc")] == [95, 80]


async def test_a_hidden_unit_cannot_move_its_visible_side(chat):
    await begun(chat, 80, 20)
    await chat.say("!hide Imp")
    heard = await chat.say("!set Imp initiative 95")
    assert heard.status == "refused" and not heard.text


async def test_changing_the_rule_in_mid_round_gives_nobody_a_second_turn(chat):
    await chat.load(UNITS)
    await chat.say("!start", rolls=[90, 70, 50, 30])
    await chat.say("!next")
    assert (await chat.say("!rule initiative sides", rolls=[90, 10])).state["turn"] == "Orc"
    assert [(await chat.say("!next")).state["turn"] for _ in range(3)] == ["Bob", "Imp", "Ann"]


async def test_movement_is_left_after_a_first_walk(chat):
    await begun(chat, 80, 20, ruleset="d20")
    assert "25 ft" in (await chat.say("!walk A2", "ann")).text


@pytest.mark.parametrize("command", ["spawn name=Elf", "join Elf"])
async def test_a_late_joiner_is_told_that_its_own_initiative_gave_way(chat, command):
    await begun(chat, 80, 20)
    heard = await chat.say(f"!{command} team=blue initiative=33")
    assert heard.unit("Elf")["initiative"] == 80 and "the team's 80, not 33" in heard.text
    first = await chat.say("!spawn name=Fay team=green initiative=44")
    assert first.unit("Fay")["initiative"] == 44 and "the team's" not in first.text


async def test_a_hidden_joiners_initiative_is_told_to_the_gm_alone(chat):
    await begun(chat, 80, 20)
    heard = await chat.say("!spawn name=Spy team=red initiative=33 hidden")
    assert not heard.text and any("20, not 33" in post.text for post in heard.reply.posts)


async def test_start_names_a_preset_initiative_that_yields_to_the_teams(chat):
    await chat.load(UNITS)
    for line in ("set Ann initiative 70", "set Bob initiative 30", "rule initiative sides"):
        await chat.say(f"!{line}")
    text = (await chat.say("!start")).text
    assert "Bob goes on 70, not 30" in text
    assert "Ann goes on" not in text


async def test_ending_a_hidden_sides_phase_leaves_the_visible_one_open(chat):
    await chat.load(f'ruleset = "tactics"\n{UNITS}')
    await chat.say("!rule initiative sides")
    await chat.say("!hide red")
    await chat.say("!start", rolls=[20, 80])
    heard = await chat.say("!endphase")
    assert not heard.text
    assert (await chat.say("!walk A2", "ann")).state["round"] == 1


@pytest.mark.parametrize("line", ["!Bob 移動 C3", "!Bob walk C3", "!Bob move to C3"])
@pytest.mark.parametrize("user", ["gm", "ann"])
async def test_an_order_to_a_unit_whose_turn_it_is_not_moves_nobody_else(chat, line, user):
    await chat.load('ruleset = "d20"\n' + UNITS.replace('player = "bob"', 'player = "ann"'))
    await chat.say("!start", rolls=[20, 15, 10, 5])
    heard = await chat.say(line, user)
    assert (heard.code, heard.unit("Ann")["at"]) == ("not_your_turn", "A1")
