"""What is worked out from maps is shared, within a bound."""

import weakref

from engine.board.keeping import kept
from engine.board.map import Board, Layout


def counting(weight):
    asked = []

    @kept(1, lambda result: weight)
    def work_out(board, number):
        asked.append(number)
        return board.width + number

    return work_out, asked


def test_equal_boards_share_a_result_and_none_is_kept_alive():
    work_out, asked = counting(10)
    board = Board(Layout(rows=("..",)))
    assert [work_out(b, 1) for b in (board, board.changed(), board.changed(rows=(".",)))] == [
        3,
        3,
        2,
    ]
    assert asked == [1, 1]
    board = weakref.ref(board)
    assert board() is None


def test_what_was_used_longest_ago_makes_way():
    work_out, asked = counting(400_000)
    for number in (1, 2, 1, 3, 1, 2):
        work_out(Board(Layout(rows=(".",))), number)
    assert asked == [1, 2, 3, 2]


def test_a_result_too_big_for_the_bound_is_still_given():
    work_out, _ = counting(10**9)
    assert work_out(Board(Layout(rows=(".",))), 1) == 2
