"""What the docs tell people to import or open stays where they say."""

import importlib
import tomllib

import pytest

import assets

NAMES = {
    "bot.cli": "main",
    "bot.render.gallery": "main",
    "bot.render.picture": "draw",
    "bot.scene": "Scene Overlay",
    "engine.applying": "apply",
    "engine.planning": "plan",
    "engine.ai.distances": """board_distance move_distance terrain_distance detour_distance
        sight_distance""",
    "engine.ai.motion": """movement_range full_advance roundabout_advance hopeful_advance
        straight_advance longest_range keep_distance""",
    "engine.ai.targets": """unanswered wounded prey air_foes blockers finishes gain encirclable
        attrition stack_allows""",
    "engine.ai.threat": "threat_zone",
    "engine.ai.transport": "rides_faster",
}


@pytest.mark.parametrize("path", NAMES)
def test_a_documented_name_imports(path):
    module = importlib.import_module(path)
    assert [name for name in NAMES[path].split() if not callable(getattr(module, name, None))] == []


@pytest.mark.parametrize(
    "pattern", ["traits.toml", "rulesets/*.toml", "templates/*.toml", "vocabulary/*.toml"]
)
def test_documented_data_is_in_its_place(pattern):
    files = list(assets.ROOT.glob(pattern))
    assert files and all(tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
