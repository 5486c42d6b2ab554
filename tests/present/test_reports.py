from tests.support.scenarios import alice, begin, goblin

FIGURES = ("hp", "max_hp", "hit", "defence", "armour", "move")


async def test_a_units_figures_count_its_effects(chat):
    await begin(chat, alice(hit=60, move=4, can_fly=True, altitude=1), goblin())
    unit = (await chat.say("!effect Alice bless hit+10 move+1")).unit("Alice")
    assert (unit["hit"], unit["move"], unit["effects"]) == (70, 5, ["bless"])
    assert (unit["team"], unit["player"], unit["height"]) == ("blue", "alice", 13)


async def test_banded_enemies_show_their_figures_to_the_gm_alone(chat):
    await begin(chat, alice(), goblin())
    known = (await chat.say("!rule enemy_hp bands")).unit("Goblin")
    seen = (await chat.say("!order", "alice")).unit("Goblin")
    assert all(known[key] is not None and seen[key] is None for key in FIGURES)


async def test_the_last_side_standing_is_the_winner(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!order")).state["winner"] is None
    assert (await chat.say("!damage Goblin 999")).state["winner"] == "blue"
