"""Secrecy is decided in one place."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]


def lines_reading_hidden():
    return {
        (path.relative_to(ROOT).as_posix(), node.lineno)
        for path in (ROOT / "bot").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "hidden"
    }


def test_few_lines_ask_whether_a_unit_is_hidden_and_no_handler_does():
    lines = lines_reading_hidden()
    assert 0 < len(lines) <= 20, sorted(lines)
    deciding = ("bot/commands/", "bot/referee/", "bot/table/")
    assert [line for line in lines if line[0].startswith(deciding)] == []
