import pytest

from bot.formats import catalog, shipped
from bot.formats.exporting import export_scenario
from bot.formats.scenario import load_scenario
from bot.formats.units import add_sheets
from bot.words import LANGS
from tests.support.files import refused


@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("name", catalog.scenario_names())
def test_each_demo_has_two_sides_and_exports(name, lang):
    battle = catalog.shipped_scenario(name, lang)
    assert {unit.team for unit in battle.units} == {"blue", "red"}
    assert all(unit.trait for unit in battle.units if unit.team == "red")
    assert not any(unit.player or unit.initiative for unit in battle.units)
    assert load_scenario(export_scenario(battle).encode()) == battle


@pytest.mark.parametrize("rules", shipped.ruleset_names())
def test_each_template_is_found_in_either_language_and_can_be_placed(rules):
    battle = catalog.arena("open", "ja", shipped.ruleset(rules))
    japanese, english = shipped.templates(rules, "ja"), shipped.templates(rules, "en")
    placed = add_sheets(battle, [{"template": name.upper()} for name in english], "ja")
    assert [unit.name for unit in placed.units] == japanese


def test_names_are_folded():
    assert shipped.template("ｺﾞﾌﾞﾘﾝ", shipped.ruleset("d20"), "en")["name"] == "Goblin"
    assert shipped.template("nobody", shipped.ruleset("d20"), "en") is None
    assert catalog.arena("屋外特別授業場", "en").title == "The Field"
    assert 'Did you mean "field"' in refused(catalog.arena, "feild", "en")


@pytest.mark.parametrize(("name", "look"), [("field", "sword"), ("tenkankyu", "spring")])
def test_an_arena_has_its_landmark_at_the_centre(name, look):
    board = catalog.arena(name, "ja").board
    assert board.terrain(board.cell(board.width * board.height // 2)).look == look
