from pathlib import Path

from tests.support.speech import heard, stage

MANUAL = Path(__file__).parents[2] / "docs" / "declarations.md"


def test_the_examples_mean_what_the_manual_says():
    battle = stage(
        {"アリス": "E5", "ボブ": "C5"},
        {"ゴブリンA": "E2", "ゴブリンB": "H5"},
        {"剣": "one_handed", "弓": "bow", "炎の矢": "magic"},
    )
    table = MANUAL.read_text(encoding="utf-8").split("| You write |")[1].split("\n\n")[0]
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    shown = {"nothing": "-", "an offer": "?"}
    assert len(rows) > 10
    assert [heard(say, battle) for say, _ in rows] == [shown.get(m, m.strip("`")) for _, m in rows]
