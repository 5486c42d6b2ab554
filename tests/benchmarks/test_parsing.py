"""Reading messages: the usual ones, and long ones. Run with `-s` to see the figures."""

import statistics
import time

import pytest

from bot.language.reader import read
from engine.board.cell import Cell
from tests.support.speech import BATCHES, batch, stage

LONG = {
    "roleplay": "マントを翻し、雄叫びを上げながら歩み寄る影があった。",
    "english": "the goblin is about to hit somebody and nobody knows who ",
    "chain": "E3に移動してゴブリンAを攻撃、",
    "names": "ゴブリンA ",
    "hiragana": "あいうえおのにをはが",
    "digits": "1",
    "quotes": " '(「",
    "blanks": "use x" + " " * 95,
    "commas": "do a, ",
}


def seconds(text, battle, commanded=False, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        read(text, battle, battle.units[0], commanded=commanded)
        times.append(time.process_time() - start)
    return statistics.median(times)


def test_a_usual_message_takes_under_a_millisecond():
    batches = map(batch, sorted(BATCHES.glob("*.toml")))
    times = sorted(seconds(say, battle) for battle, lines in batches for say, _ in lines)
    median, p95 = (times[int(len(times) * share)] * 1000 for share in (0.5, 0.95))
    print(f"\n{len(times)} messages: median {median:.2f} ms, 95th percentile {p95:.2f} ms")
    assert median < 1 and p95 < 5


def test_an_offer_among_many_units_takes_a_few_milliseconds():
    foes = {f"Goblin {n}": str(Cell(n % 12, n // 12)) for n in range(2, 32)}
    battle = stage({"Ann": "E6"}, foes)
    took = seconds("I galumph to E4 and wallop some goblin", battle, repeats=21) * 1000
    print(f"\nAn offer among 30 units: {took:.2f} ms")
    assert took < 10


def test_a_crowded_board_costs_little_more():
    foes = {f"ゴブリン{n}": str(Cell(n % 12, n // 12)) for n in range(1, 200)}
    took = seconds("E3に移動してゴブリン17を攻撃", stage({"アン": "A1"}, foes), repeats=21) * 1000
    print(f"\n200 units: {took:.2f} ms")
    assert took < 1


@pytest.mark.parametrize("commanded", [False, True], ids=["chat", "command"])
@pytest.mark.parametrize("kind", LONG)
def test_time_is_linear_in_length(kind, commanded):
    battle = stage({"Ann": "E5"}, {"ゴブリンA": "E2", "Goblin B": "H5"})
    short, long = (seconds((LONG[kind] * 4000)[:n], battle, commanded) for n in (500, 4000))
    print(f"\n{kind}: 500 characters {short * 1000:.1f} ms, 4,000 {long * 1000:.1f} ms")
    assert long < 16 * short  # Linear is 8 times, and quadratic 64.
