"""Runs a coroutine for a slice of time, and pauses it wherever it has got to.

It has a stack of its own (a greenlet) on the event loop's thread, so a quick command pays for no
thread, and slow ones never compete with the loop for the GIL. When a slice is over, a watching
thread has Python call a signal handler, which switches back to the loop. No real signal is sent.
"""

import _thread
import gc
import signal
import sys
import threading
import time
from collections.abc import Coroutine
from functools import cache
from types import FrameType
from typing import Any, Generic, TypeVar

import greenlet

from bot.budget import Budget, Paced

T = TypeVar("T")

PAUSED = object()

_SIGNAL = getattr(signal, "SIGURG", signal.SIGFPE)
"""One that nothing else uses. Windows has few to choose from."""
_RETRY = 0.001
"""Seconds until the watcher asks again, and the longest that any thread waits for the GIL."""
_UNBROKEN = (
    *("asyncio", "cachetools", "concurrent", "importlib", "logging", "multiprocessing"),
    *("threading", "weakref", "bot.storage", __name__),
)
"""Modules that hold a lock or change what all tables share, and so are never paused."""


class Job(Paced, Generic[T]):
    """`advance` it until it is `dead`. Then it has its `result`."""

    result: T

    def __init__(self, work: Coroutine[Any, Any, T], budget: Budget) -> None:
        super().__init__()
        self.gr_context = greenlet.getcurrent().gr_context
        self.budget = budget
        self.deadline = 0.0
        self._work = work

    def advance(self, seconds: float, error: BaseException | None = None) -> object:
        """Gives `PAUSED`, or what it awaits. An `error` is raised in it, where it stands."""
        began, watcher = time.thread_time(), _watcher()
        self.deadline = time.perf_counter() + seconds
        watcher.watch(self)
        try:
            return self.switch() if error is None else self.throw(error)
        finally:
            watcher.job = None
            self.budget.spent += time.thread_time() - began

    def run(self) -> None:
        try:
            awaited = self._work.send(None)
            while True:
                try:
                    self.wait(awaited)
                except BaseException as error:
                    awaited = self._work.throw(error)
                else:
                    awaited = self._work.send(None)
        except StopIteration as stop:
            self.result = stop.value


class _Watcher:
    """One for the process, made on the main thread: only there does Python handle signals."""

    def __init__(self) -> None:
        self.job: Job[Any] | None = None
        self._wanted = threading.Event()
        self._collecting_since: float | None = None
        signal.signal(_SIGNAL, self._pause)
        sys.setswitchinterval(_RETRY)
        gc.callbacks.append(self._note_collection)
        threading.Thread(target=self._keep_time, name="watcher", daemon=True).start()

    def watch(self, job: Job[Any]) -> None:
        self.job = job
        if not self._wanted.is_set():
            self._wanted.set()

    def _keep_time(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            while (left := self._time_left()) is not None:
                if left <= 0:
                    _thread.interrupt_main(_SIGNAL)
                time.sleep(max(left, _RETRY))

    def _time_left(self) -> float | None:
        job = self.job
        return None if job is None else job.deadline - time.perf_counter()

    def _note_collection(self, phase: str, _: object) -> None:
        """The collector keeps its lists on the stack, so a finalizer must not be paused.

        Nor does a collection use up the slice of whichever job it falls on.
        """
        now, since = time.perf_counter(), self._collecting_since
        if since and (job := self.job):
            job.deadline += now - since
        self._collecting_since = now if phase == "start" else None

    def _pause(self, _: int, frame: FrameType | None) -> None:
        job = self.job
        if job is None or job is not greenlet.getcurrent() or self._collecting_since:
            return
        if time.perf_counter() >= job.deadline and _can_pause(frame):
            job.wait(PAUSED)


_watcher = cache(_Watcher)


def _can_pause(frame: FrameType | None) -> bool:
    """The outermost frame is `Job.run`, which is only ever between two steps."""
    if frame is None or frame.f_back is None:
        return False
    while frame.f_back is not None:
        module = frame.f_globals.get("__name__", "")
        if module.startswith(_UNBROKEN) or frame.f_code is Paced.wait.__code__:
            return False
        frame = frame.f_back
    return True
