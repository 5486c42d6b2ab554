"""Reading a book of monsters as large as the SRD's."""

import json

from bot.formats import shipped
from bot.formats.importing import import_file
from tests.support.monsters import made_up


def test_reading_334_monsters(benchmark):
    data = json.dumps([made_up(seed) for seed in range(334)], indent=2).encode()
    imported = benchmark(import_file, "book.json", data, rules=shipped.ruleset("5e"), lang="en")
    assert len(imported.sheets) == 334
