"""`gunbai run` under load, on disk, against a loopback Discord. Run with -s to see the figures.

The server is a process of its own, and the figures cover all of the bot's. A command's time runs
from when its gateway event was due until the server has read its text and a board.
GUNBAI_LOAD="battles rate seconds" resizes it.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import psutil

from tests.support.wire import PROGRAM, TOKEN

BATTLES, RATE, SECONDS = map(int, os.environ.get("GUNBAI_LOAD", "1000 100 300").split())
MB = 10**6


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


def measure(folder):
    """The server's figures, and for each second the RSS, the stolen time and each process's CPU."""
    (config := folder / "config.toml").write_text(
        "database = 'load.db'\nlog_level = 'warning'", encoding="utf-8"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    crowd = [sys.executable, "-m", "tests.support.crowd", BATTLES, RATE, SECONDS]
    with process(*crowd, **pipes) as server:
        command = [*PROGRAM, server.stdout.readline().strip(), "run", "--config", config]
        with process(*command, env=os.environ | {"DISCORD_TOKEN": TOKEN}) as bot:
            assert server.stdout.readline() == "open\n"
            main = psutil.Process(bot.pid)
            watched, memory = [main, *main.children(recursive=True)], []
            cpu, stolen = [cpu_seconds(watched)], [stolen_seconds()]
            with ThreadPoolExecutor() as pool:
                figures = pool.submit(server.stdout.readline)
                while wait([figures], timeout=1).not_done:
                    memory.append(sum(one.memory_info().rss for one in watched))
                    stolen.append(stolen_seconds())
                    cpu.append(cpu_seconds(watched))
            return json.loads(figures.result()), memory, stolen, cpu


def p99_by_minute(seconds):
    minutes = (seconds[first : first + 60 * RATE] for first in range(0, len(seconds), 60 * RATE))
    return [round(statistics.quantiles(minute, n=100)[98] * 1000) for minute in minutes]


def gains_by_minute(totals):
    marks = [*totals[:-30:60], totals[-1]]
    return [round(after - before, 1) for before, after in itertools.pairwise(marks)]


def dearest_by_minute(cpu, span=10):
    """The ms of processor time for each command sent, in each minute's dearest `span` seconds.

    The work is even, so this shows a host that runs slowly without reporting stolen time.
    It understates the cost once the bot is behind.
    """
    totals = [sum(sample) for sample in cpu[::span]]
    costs = [(after - before) / span / RATE * 1000 for before, after in itertools.pairwise(totals)]
    each = 60 // span
    return [round(max(costs[first : first + each]), 1) for first in range(0, len(costs), each)]


def test_many_battles_are_answered_quickly_in_flat_memory(tmp_path):
    figures, memory, stolen, cpu = measure(tmp_path)
    seconds, pictures = figures["seconds"], figures["pictures"]
    percentiles = statistics.quantiles(seconds, n=100)
    # The first half of the run fills the bounded caches.
    late = memory[len(memory) // 2 :]
    trend = 60 * statistics.linear_regression(range(len(late)), late).slope
    spent = (end - start for start, end in zip(cpu[0], cpu[-1], strict=True))
    costs = " + ".join(f"{one / len(seconds) * 1000:.1f}" for one in spent)
    print(
        f"\n{BATTLES} battles, {len(seconds)} commands at {RATE}/s,"
        f" {len(pictures)} pictures of {statistics.mean(pictures) / 1000:.0f} KB"
        f"\n{figures['requests'] / len(seconds):.2f} rate-limited requests a command"
        f"\np50 {percentiles[49] * 1000:.0f} ms, p99 {percentiles[98] * 1000:.0f} ms,"
        f" worst {max(seconds) * 1000:.0f} ms, CPU {costs} ms a command"
        f"\np99 by minute {p99_by_minute(seconds)} ms"
        f"\nCPU a command at its dearest by minute {dearest_by_minute(cpu)} ms"
        f"\nCPU stolen by minute {gains_by_minute(stolen)} s"
        f"\nRSS by minute {[round(size / MB) for size in memory[::60]]} MB"
        f"\nRSS {memory[0] / MB:.0f} MB at the start, {max(memory) / MB:.0f} MB at most,"
        f" {trend / MB:+.1f} MB a minute over the second half"
    )
    assert len(seconds) == RATE * SECONDS, "every command is answered by a board"
    assert percentiles[98] < 0.25
    assert max(memory) < 500 * MB
    assert max(late) - late[0] < 0.05 * late[0]
