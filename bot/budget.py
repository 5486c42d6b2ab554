"""The processor time that one command may take, and what its code may do about that."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from typing import ParamSpec, TypeVar

import greenlet

P = ParamSpec("P")
T = TypeVar("T")

SECONDS = 5

_thread = ThreadPoolExecutor(1, "pictures")
"""Only one, since the largest picture takes hundreds of MB to shrink."""


class Overtime(BaseException):
    """Raised wherever a command is when its time is up. `except Exception` must not hide it."""


@dataclass
class Budget:
    """In seconds of work. Waiting, for storage or for other tables, is free."""

    limit: float
    spent: float = 0

    @property
    def exhausted(self) -> bool:
        return self.spent >= self.limit


class Paced(greenlet.greenlet):
    """The stack of one command. `bot.table.pacing` switches to it, and awaits what comes back."""

    budget: Budget

    def wait(self, awaited: object) -> None:
        assert self.parent is not None
        self.parent.switch(awaited)


def current() -> Budget:
    """That of the running command. Outside one, nothing is held to it."""
    command = greenlet.getcurrent()
    return command.budget if isinstance(command, Paced) else Budget(SECONDS)


@contextmanager
def keeping(share: float) -> Iterator[None]:
    """`Overtime` comes early in this block, leaving a share of the command's time to finish in."""
    budget = current()
    whole = budget.limit
    try:
        budget.limit = whole * (1 - share)
        yield
    finally:
        budget.limit = whole


def in_thread(work: Callable[P, T]) -> Callable[P, T]:
    """For bounded work in one long call to C, such as decoding a picture, which cannot be paused.

    It is called like any function. Within a command, other tables are served while it runs.
    """

    @wraps(work)
    def moved(*args: P.args, **named: P.kwargs) -> T:
        command = greenlet.getcurrent()
        if not isinstance(command, Paced):
            return work(*args, **named)
        return _wait_for_thread(command, partial(work, *args, **named))

    return moved


def _wait_for_thread(command: Paced, work: Callable[[], T]) -> T:
    def charged() -> T:
        began = time.thread_time()
        try:
            return work()
        finally:
            command.budget.spent += time.thread_time() - began

    done = asyncio.get_running_loop().run_in_executor(_thread, charged)
    for awaited in done.__await__():
        command.wait(awaited)
    return done.result()
