import ast
from pathlib import Path

import msgspec
import pytest

from bot.formats import shipped
from bot.formats.rulesets import load_ruleset
from engine.systems.registry import SYSTEMS, system_of

ROOT = Path(__file__).parents[3]
OUTSIDE = [
    file
    for package in ("engine", "bot")
    for file in sorted((ROOT / package).rglob("*.py"))
    if not file.is_relative_to(ROOT / "engine" / "systems")
]
MACHINERY = ("resolver", "economy", "contact", "flight")
STORED = {
    "tactics": "percentile",
    "d20": "d20",
    "5e": "fifth",
    "wargame": "troops",
    "free": "manual",
}


def nodes_outside(*words):
    for file in OUTSIDE:
        source = file.read_text(encoding="utf-8")
        if any(word in source for word in words):
            yield from ((file.relative_to(ROOT), node) for node in ast.walk(ast.parse(source)))


def test_at_most_two_places_outside_the_systems_ask_for_a_rule_by_name():
    asking = [
        f"{file}:{node.lineno}"
        for file, node in nodes_outside(*(f".{name}" for name in MACHINERY))
        if isinstance(node, ast.Attribute) and node.attr in MACHINERY
    ]
    assert len(asking) <= 2, asking


def test_other_code_imports_only_the_registry_and_the_protocol():
    parts = {
        f"{node.module}.{name.name}".split(".")[2]
        for _, node in nodes_outside("engine.systems")
        if isinstance(node, ast.ImportFrom) and node.module.startswith("engine.systems")
        for name in node.names
    }
    assert parts == {"registry", "protocol"}


@pytest.mark.parametrize("name", STORED)
def test_a_system_keeps_the_name_that_battles_have_stored(name):
    assert system_of(shipped.ruleset(name)) is SYSTEMS[STORED[name]]


def test_each_system_has_one_shipped_ruleset():
    names = [system_of(shipped.ruleset(name)).name for name in shipped.ruleset_names()]
    assert sorted(names) == sorted(SYSTEMS)


@pytest.mark.parametrize("name", STORED)
def test_an_uploaded_ruleset_plays_by_the_system_that_it_extends(name):
    base = shipped.ruleset(name)
    restated = "".join(f'{key} = "{getattr(base, key)}"\n' for key in MACHINERY)
    house = load_ruleset(f'name = "house"\nextends = "{name}"\n{restated}'.encode())
    assert system_of(house) is system_of(base)


def test_a_ruleset_with_no_templates_of_its_own_has_plain_ones(monkeypatch):
    plain = shipped.template("fighter", shipped.ruleset("free"), "en")
    bare = msgspec.structs.replace(shipped.ruleset("d20"), name="bare")
    monkeypatch.setattr(shipped, "base_of", lambda rules: bare)
    assert shipped.templates("d20", "en")[0] == "Fighter"
    assert shipped.template("fighter", bare, "en") == plain
