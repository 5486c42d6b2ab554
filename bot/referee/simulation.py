"""Playing a battle many times over, in a process of its own so that no table waits for it."""

import asyncio
import multiprocessing
import os
import secrets
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bot.formats.catalog import shipped_scenario
from bot.formats.scenario import load_scenario
from bot.formats.traits import playbook
from bot.host.files import is_path, read_file
from bot.host.signals import leave_stopping_to_parent
from bot.model import shows
from bot.model.messages import Progress
from bot.words import Words
from engine.ai.playing import sides
from engine.ai.trial import Result, play_out
from engine.battle import Battle
from engine.refusal import Refusal
from engine.systems.registry import system_of

_BATCH_SECONDS = 2
_NICENESS = 10


def check_simulable(battle: Battle) -> None:
    if not system_of(battle.rules).profile.settles_attacks:
        raise Refusal("cannot", "npc.no_damage_rules", ruleset=battle.rules.name)
    if len(sides(battle)) < 2:
        raise Refusal("not_now", "npc.needs_two_sides")


async def simulate(
    battle: Battle, runs: int, seconds: float, seed: int, words: Words, progress: Progress
) -> shows.Odds:
    """As many of the runs as fit in the time."""
    deadline = time.monotonic() + seconds
    results: list[Result] = []
    # A forked child would inherit the database's threads and locks.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _give_way)
    try:
        while len(results) < runs and (left := deadline - time.monotonic()) > 0:
            if results:
                await progress(words("simulate.progress", done=len(results), runs=runs))
            batch = pool.submit(play_batch, battle, seed, range(len(results), runs), left)
            results += await asyncio.wrap_future(batch)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if not results:
        raise Refusal("too_big", "npc.too_slow", seconds=seconds)
    return shows.Odds(battle, results, runs)


def _give_way() -> None:
    """The tables come first for the processor."""
    leave_stopping_to_parent()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def _end_with_parent() -> None:
    """A pool's process whose parent is killed would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def play_batch(battle: Battle, seed: int, numbers: range, seconds: float) -> list[Result]:
    """Stops after a moment so that progress can be shown, and in mid-battle at the time limit."""
    began, results = time.monotonic(), list[Result]()

    def late() -> bool:
        return time.monotonic() - began > seconds

    for number in numbers:
        if result := play_out(battle, playbook(), f"{seed} {number}", late):
            results.append(result)
        if result is None or time.monotonic() - began > _BATCH_SECONDS:
            break
    return results


async def simulate_scenario(
    scenario: str, runs: int, seconds: int, seed: int | None, words: Words, progress: Progress
) -> shows.Odds:
    """For the command line: a file, or a shipped scenario by name."""
    battle = _scenario(scenario, words)
    check_simulable(battle)
    seed = secrets.randbits(32) if seed is None else seed
    return await simulate(battle, runs, seconds, seed, words, progress)


def _scenario(name: str, words: Words) -> Battle:
    if is_path(name):
        return load_scenario(read_file(Path(name)), words.lang)
    return shipped_scenario(name, words.lang)
