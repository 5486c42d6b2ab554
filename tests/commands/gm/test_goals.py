import pytest

from bot.formats.exporting import export_scenario
from bot.formats.scenario import load_scenario
from engine.board.cell import Cell
from engine.refusal import Refusal

UNITS = """
[[units]]
name = "Ann"
team = "blue"
at = "B2"
player = "ann"
initiative = 90
[[units]]
name = "Chief"
team = "red"
at = "H2"
initiative = 50
[[units]]
name = "Orc"
team = "red"
at = "H1"
initiative = 10
"""
FIELD = 'ruleset = "d20"\n[map]\nsize = "8x4"\n' + UNITS
CAVE = (
    'ruleset = "d20"\n[rules]\nfog = "sight"\n[map]\nindoors = true\n'
    + 'rows = """\n....#...\n....#...\n....#...\n"""\n'
    + UNITS.replace("H1", "D1")
)


async def begun(chat, scenario=FIELD, *lines):
    await chat.load(scenario)
    for line in (*lines, "!start"):
        heard = await chat.say(line)
        assert heard.status == "ok", heard
    return heard


async def test_a_captured_cell_wins_for_good_until_it_is_undone(chat):
    started = await begun(chat, FIELD, "!goal blue capture D2")
    assert "reach D2" in started.text
    assert started.scene.goals == ((Cell(3, 1), "blue"),)
    won = await chat.say("!walk D2", "ann")
    assert "Victory" in won.text and "finish" in won.buttons.values()
    left = await chat.say("!walk C2", "ann")
    assert left.state["winner"] == "blue" and "Victory" not in left.text
    assert (await chat.say("!undo 2")).state["winner"] is None


async def test_passing_through_a_goal_takes_nothing(chat):
    await begun(chat, FIELD, "!goal blue capture C2")
    assert (await chat.say("!walk D2 via C2")).state["winner"] is None


async def test_holding_out_wins_as_the_round_ends(chat):
    await begun(chat, FIELD, "!goal red survive 1")
    assert [(await chat.say("!next")).state["winner"] for _ in range(3)] == [None, None, "red"]
    await chat.say("!damage red 99")
    assert "Winner: red" in (await chat.say("!finish")).text


async def test_a_defeated_leader_stays_defeated_when_cleared_away(chat):
    await begun(chat, FIELD, "!goal blue defeat Chief")
    await chat.say("!damage Chief 99")
    assert (await chat.say("!remove down")).state["winner"] == "blue"
    assert (await chat.say("!goal remove all")).state["winner"] is None


async def test_a_rout_stands_when_the_fallen_are_cleared_away(chat):
    await begun(chat)
    await chat.say("!damage red 99")
    assert (await chat.say("!remove down")).state["winner"] == "blue"
    assert (await chat.say("!spawn name=Imp team=red")).state["winner"] is None


async def test_a_goal_goes_with_a_target_that_is_removed_standing(chat):
    await begun(chat, FIELD, "!goal blue defeat the Chief")
    assert "goal is removed" in (await chat.say("!remove Chief")).text
    assert (await chat.session()).battle.goals == ()


async def test_a_wargame_is_won_by_its_bases(chat):
    bases = 'bases = [{ at = "A1", team = "blue" }, { at = "C2", team = "red" }]\n'
    await begun(chat, bases + FIELD.replace("d20", "wargame"), "!goal blue bases all")
    assert (await chat.say("!walk C2")).state["winner"] == "blue"


@pytest.mark.parametrize(
    ("line", "task"),
    [
        ("勝利条件 青 占領 G2", "reach G2"),
        ("勝利条件 青陣営は Ｇ２に到達", "reach G2"),
        ("勝利条件 青は占領G2", "reach G2"),
        ("勝利条件 青 Chiefを倒す", "defeat Chief"),
        ("勝利条件 青 10ラウンド生存", "round 10"),
        ("goal Blue survive for 3 rounds", "round 3"),
        ("goal Blue survive until round 3 ends", "round 3"),
    ],
)
async def test_a_goal_as_gms_write_it(chat, line, task):
    await chat.load(FIELD)
    assert task in (await chat.say(f"!{line}")).text


@pytest.mark.parametrize(
    "line",
    [
        "blue capture Z99",
        "blue capture G2 G3",
        "blue defeat Ann",
        "blue defeat Chief Orc",
        "blue survive 0",
        "blue survive 3 days",
        "blue bases 1",
        "blue dance G2",
        "green survive 3",
        "remove blue",
    ],
)
async def test_a_bad_goal_changes_nothing(chat, line):
    await chat.load(FIELD)
    assert (await chat.say(f"!goal {line}")).status == "refused"
    assert (await chat.session()).battle.goals == ()


async def test_goals_are_set_and_removed_by_button_and_only_by_the_gm(chat):
    await chat.load(FIELD)
    await chat.say("!goal")
    await chat.press("goal blue")
    assert (await chat.press("goal blue defeat Chief", "ann")).code == "not_allowed"
    await chat.press("goal blue defeat Chief")
    assert "defeat Chief" in (await chat.say("!goal", "ann")).text
    await chat.say("!goal")
    await chat.press("goal remove blue defeat Chief")
    assert (await chat.session()).battle.goals == ()


async def test_goals_are_saved_and_exported(chat):
    await begun(chat, FIELD, "!goal blue defeat Orc", "!goal red capture A1")
    await chat.say("!damage Orc 99")
    battle = (await chat.session()).battle
    again = load_scenario(export_scenario(battle).encode())
    assert (again.goals, again.won) == (battle.goals, battle.goals[0])
    for line in ("!save Ford", "!finish", "!load Ford"):
        await chat.say(line)
    assert (await chat.session()).battle.goals == battle.goals


@pytest.mark.parametrize(
    "goal", ["", ', capture = "Z9"', ', defeat = "Chef"', ', survive = 2, capture = "A1"']
)
def test_a_file_with_a_bad_goal_is_refused(goal):
    with pytest.raises(Refusal):
        load_scenario(f'goals = [{{ team = "blue"{goal} }}]\n{FIELD}'.encode())


async def test_goals_under_the_fog_are_the_gms_alone(chat):
    await begun(chat, CAVE)
    for line in ("!goal blue defeat Chief", "!goal blue capture G3"):
        heard = await chat.say(line)
        assert not heard.text and heard.private["gm"]
    listed = await chat.say("!goal")
    assert "Chief" not in listed.text and "G3" not in listed.text
    assert "Chief" in listed.private["gm"]
    assert (await chat.say("!board", "ann")).scene.goals == ()


async def test_a_goal_met_under_the_fog_is_told_to_the_gm_and_at_the_finish(chat):
    await begun(chat, CAVE, "!goal red capture G3")
    heard = await chat.say("!place Chief G3")
    assert not heard.text and "Victory for red" in heard.private["gm"]
    assert (await chat.say("!order", "ann")).state["winner"] is None
    assert "Winner: red" in (await chat.say("!finish")).text


async def test_clearing_what_is_in_sight_tells_players_nothing_of_the_rest(chat):
    seen = {}
    for lurks in (True, False):
        await begun(chat, CAVE, *([] if lurks else ["!remove Chief"]))
        heard = await chat.say("!damage Orc 99")
        seen[lurks] = heard.text, (await chat.say("!order", "ann")).state["winner"]
        assert ("Only blue" in heard.private.get("gm", "")) != lurks
        assert ("Winner: blue" in (await chat.say("!finish")).text) != lurks
    assert seen[True] == seen[False]
    assert "No enemy is left in sight" in seen[True][0] and seen[True][1] is None


async def test_the_players_goal_can_be_prepared_before_they_join(chat):
    heard = await chat.say("!new 10x8\nspawn Chief orc C3\ngoal blue defeat Chief\nsave camp")
    assert heard.status == "ok", heard
    (file,) = (await chat.say("!export")).files.values()
    await chat.load(file, channel="other")
    await chat.say("!load camp", channel="third")
    for channel in ("other", "third"):
        assert [goal.team for goal in (await chat.session(channel)).battle.goals] == ["blue"]
    await chat.say("!join Ann archer", "ann")
    assert "Victory" in (await chat.say("!start\ndamage Chief 999")).text
