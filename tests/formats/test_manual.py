import re
from pathlib import Path

import pytest

from bot.formats.scenario import SECTIONS
from bot.formats.sheet import SHEET
from tests.support.files import imported

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL), ids=len)
def test_each_example_loads(example):
    assert imported(example).kind == ("ruleset" if "extends" in example else "scenario")


@pytest.mark.parametrize("key", ["weapons", "effects", "skills"])
def test_each_short_form_is_read(key):
    row = next(line for line in PAGE.splitlines() if line.startswith(f"| `{key}` |"))
    items = SHEET[key](re.findall(r'`"(.*?)"`', row))
    assert min(map(len, items)) >= 3


def test_every_key_is_documented():
    assert "(fifth.md#sheets)" in PAGE
    fifth = (DOCS / "fifth.md").read_text(encoding="utf-8")
    sheets = fifth.partition("\n## Sheets\n")[2].partition("\n## ")[0]
    assert [key for key in SECTIONS if f"`{key}`" not in PAGE] == []
    assert [key for key in SHEET if f"`{key}`" not in PAGE + sheets] == []
