"""`gunbai run` under load, on disk, against a loopback Discord. Run with -s to see the figures.

The server is a process of its own, and the figures cover all of the bot's. A command's time runs
from when its gateway event was due until the server has read its text and a board.
GUNBAI_LOAD="battles rate seconds" resizes it. GUNBAI_RELEASED names a checkout of the last release
with its `.venv`, to compare with.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

from tests.support.wire import PROGRAM, TOKEN

BATTLES, RATE, SECONDS = map(int, os.environ.get("GUNBAI_LOAD", "1000 100 300").split())
RELEASED = os.environ.get("GUNBAI_RELEASED")
MB = 10**6


class Run(NamedTuple):
    """The server's figures, and for each second the RSS, the stolen time and each process's CPU."""

    figures: dict
    memory: list
    stolen: list
    cpu: list

    @property
    def costs(self):
        """The ms of processor time for a command, in each of the bot's processes."""
        spent = (end - start for start, end in zip(self.cpu[0], self.cpu[-1], strict=True))
        return [one / len(self.figures["seconds"]) * 1000 for one in spent]

    @property
    def p99(self):
        return statistics.quantiles(self.figures["seconds"], n=100)[98]


@contextmanager
def process(*command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as running:
        try:
            yield running
        finally:
            running.kill()


def cpu_seconds(processes):
    return [sum(one.cpu_times()[:2]) for one in processes]


def stolen_seconds():
    """The processor time that a virtual machine's host has given to others."""
    return getattr(psutil.cpu_times(), "steal", 0)


def resident(main):
    """Of the bot and whatever processes it has now."""
    return sum(one.memory_info().rss for one in (main, *main.children(recursive=True)))


def measure(folder, *mix, rate=RATE, seconds=SECONDS, checkout=None):
    (config := folder / "config.toml").write_text(
        "database = 'load.db'\nlog_level = 'warning'", encoding="utf-8"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    crowd = [sys.executable, "-m", "tests.support.crowd", BATTLES, rate, seconds, *mix]
    program = [Path(checkout, ".venv/bin/python"), *PROGRAM[1:]] if checkout else PROGRAM
    with process(*crowd, **pipes) as server:
        command = [*program, server.stdout.readline().strip(), "run", "--config", config]
        with process(*command, env=os.environ | {"DISCORD_TOKEN": TOKEN}, cwd=checkout) as bot:
            assert server.stdout.readline() == "open\n"
            main = psutil.Process(bot.pid)
            watched, memory = [main, *main.children(recursive=True)], []
            cpu, stolen = [cpu_seconds(watched)], [stolen_seconds()]
            with ThreadPoolExecutor() as pool:
                figures = pool.submit(server.stdout.readline)
                while wait([figures], timeout=1).not_done:
                    memory.append(resident(main))
                    stolen.append(stolen_seconds())
                    cpu.append(cpu_seconds(watched))
            run = Run(json.loads(figures.result()), memory, stolen, cpu)
    report(run, rate)
    assert len(run.figures["seconds"]) == rate * seconds, "every command is answered by a board"
    return run


def p99_by_minute(seconds, rate):
    minutes = (seconds[first : first + 60 * rate] for first in range(0, len(seconds), 60 * rate))
    return [round(statistics.quantiles(minute, n=100)[98] * 1000) for minute in minutes]


def gains_by_minute(totals):
    marks = [*totals[:-30:60], totals[-1]]
    return [round(after - before, 1) for before, after in itertools.pairwise(marks)]


def dearest_by_minute(cpu, rate, span=10):
    """The ms of processor time for each command sent, in each minute's dearest `span` seconds.

    The work is even, so this shows a host that runs slowly without reporting stolen time.
    It understates the cost once the bot is behind.
    """
    totals = [sum(sample) for sample in cpu[::span]]
    costs = [(after - before) / span / rate * 1000 for before, after in itertools.pairwise(totals)]
    each = 60 // span
    return [round(max(costs[first : first + each]), 1) for first in range(0, len(costs), each)]


def second_half(memory):
    """The first fills the bounded caches."""
    return memory[len(memory) // 2 :]


def report(run, rate):
    figures, memory, stolen, cpu = run
    seconds, pictures = figures["seconds"], figures["pictures"]
    percentiles = statistics.quantiles(seconds, n=100)
    late = second_half(memory)
    trend = 60 * statistics.linear_regression(range(len(late)), late).slope
    costs = " + ".join(f"{one:.1f}" for one in run.costs)
    print(
        f"\n{BATTLES} battles, {len(seconds)} commands at {rate}/s,"
        f" {len(pictures)} pictures of {statistics.mean(pictures) / 1000:.0f} KB"
        f"\n{figures['requests'] / len(seconds):.2f} rate-limited requests a command"
        f"\np50 {percentiles[49] * 1000:.0f} ms, p99 {percentiles[98] * 1000:.0f} ms,"
        f" worst {max(seconds) * 1000:.0f} ms, CPU {costs} ms a command"
        f"\np99 by minute {p99_by_minute(seconds, rate)} ms"
        f"\nCPU a command at its dearest by minute {dearest_by_minute(cpu, rate)} ms"
        f"\nCPU stolen by minute {gains_by_minute(stolen)} s"
        f"\nRSS by minute {[round(size / MB) for size in memory[::60]]} MB"
        f"\nRSS {memory[0] / MB:.0f} MB at the start, {max(memory) / MB:.0f} MB at most,"
        f" {trend / MB:+.1f} MB a minute over the second half"
    )


def test_many_battles_are_answered_quickly_in_flat_memory(tmp_path):
    run = measure(tmp_path, "mixed")
    late = second_half(run.memory)
    assert run.p99 < 0.25
    assert max(run.memory) < 500 * MB
    assert max(late) - late[0] < 0.05 * late[0]


def test_the_slowest_commands_on_the_largest_battle_hold_up_nobody(tmp_path):
    run = measure(tmp_path, "mixed", "giant")
    print(f"{run.figures['slow']} slow commands")
    assert run.figures["slow"] >= SECONDS // 30 and not run.figures["giant_stuck"]
    assert run.p99 < 0.25


@pytest.mark.skipif(not RELEASED, reason="set GUNBAI_RELEASED")
def test_a_command_costs_half_what_it_did_in_the_release(tmp_path_factory):
    """Only what the release can play, and at half the rate, which both keep up with."""
    then, now = (
        measure(tmp_path_factory.mktemp("run"), "plain", rate=RATE // 2, seconds=60, checkout=where)
        for where in (RELEASED, None)
    )
    ratio = sum(now.costs) / sum(then.costs)
    print(f"{ratio:.2f} of the release's processor time")
    assert ratio <= 0.5
