"""Why something may not be done."""

from typing import Any, Literal

Code = Literal[
    "not_allowed",
    "not_your_turn",
    "not_now",
    "no_ap",
    "once_per_turn",
    "unreachable",
    "not_straight",
    "after_moving",
    "out_of_range",
    "not_in_front",
    "no_line_of_sight",
    "no_room",
    "too_many_targets",
    "cannot",
    "unknown_unit",
    "off_board",
    "no_battle",
    "bad_file",
    "too_big",
    "not_understood",
]


class Refusal(Exception):
    """A stable `code` for programs, and the exact `reason` with its numbers for people.

    The locale key `refusal.<reason>` words it, with `facts` as its placeholders.
    """

    def __init__(self, code: Code, reason: str, /, **facts: Any) -> None:
        super().__init__(code, reason)
        self.code: Code = code
        self.reason = reason
        self.facts = facts
