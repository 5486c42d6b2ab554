"""Draws boards away from the event loop. In a thread, that would still share its core."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from bot.render import picture, worker
from bot.render.photos import Images
from bot.render.picture import Picture
from bot.render.window import window_of
from bot.scene import Scene

log = logging.getLogger(__name__)

PATIENCE = 30.0
"""Seconds on one picture, after which its process is taken to be stuck."""
_BUFFER_BYTES = 2**20
_KEEP_HEAP = {"MALLOC_MMAP_THRESHOLD_": str(4 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(8 * 2**20)}
"""Or glibc hands each picture's memory back to the system, and faults it in again for the next."""
_HEAVY_NICENESS = 5
"""On a busy machine, a heavy picture gives way to every other table's replies."""
_LIGHT_CELLS = 1000
_LIGHT_UNITS = 50
_LIGHT_FOOTPRINT = 4
_LIGHT_PHOTO_BYTES = 2**19


class Painters:
    """With no processes, it draws in threads. With any, heavy pictures get one more."""

    def __init__(self, processes: int) -> None:
        self._painters = [_Painter() for _ in range(processes)]
        self._for_heavy = _Painter(_HEAVY_NICENESS)

    async def draw(self, scene: Scene, images: Images) -> Picture:
        if not self._painters:
            return await asyncio.to_thread(picture.draw, scene, images)
        # A map keeps to one process, whose caches hold its terrain.
        usual = self._painters[hash(scene.battle.board) % len(self._painters)]
        painter = self._for_heavy if _is_heavy(scene, images) else usual
        # Shielded, or an answer that nobody read would be taken for the next one.
        answer = await asyncio.shield(painter.ask(worker.framed((scene, dict(images)))))
        if isinstance(answer, str):
            raise RuntimeError(f"The drawing process reports:\n{answer}")
        return answer

    async def close(self) -> None:
        for painter in (*self._painters, self._for_heavy):
            await painter.stop()


def _is_heavy(scene: Scene, images: Images) -> bool:
    """Whether the pictures queued behind it would wait noticeably."""
    board, units, overlay = scene.battle.board, scene.battle.units, scene.overlay
    if len(units) > _LIGHT_UNITS or any(unit.width > _LIGHT_FOOTPRINT for unit in units):
        return True
    if sum(map(len, images.values())) > _LIGHT_PHOTO_BYTES:
        return True
    if board.width * board.height <= _LIGHT_CELLS:
        return False
    marked = (overlay.walk, overlay.run, overlay.threat, *overlay.bands)
    return sum(map(len, marked)) > _LIGHT_CELLS or window_of(scene).span ** 2 > _LIGHT_CELLS


class _Painter:
    """One process, started when it is first needed and again whenever it dies."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._process: Process | None = None
        self._starting, self._reading = asyncio.Lock(), asyncio.Lock()

    async def ask(self, request: bytes) -> Picture | str:
        try:
            return await self._exchange(request)
        except (EOFError, TimeoutError) as error:
            log.warning("The drawing process is started again: %s", type(error).__name__)
            return await self._exchange(request)

    async def _exchange(self, request: bytes) -> Picture | str:
        """Requests do not wait for earlier answers, which are read in the same order."""
        process = await self._running()
        assert process.stdin and process.stdout
        process.stdin.write(request)
        async with self._reading:
            try:
                if process is not self._process:
                    raise EOFError
                async with asyncio.timeout(PATIENCE):
                    head = await process.stdout.readexactly(worker.LENGTH.size)
                    data = await process.stdout.readexactly(*worker.LENGTH.unpack(head))
            except (EOFError, TimeoutError):
                if process is self._process:
                    await self.stop()
                raise
        return worker.ANSWER.decode(data)

    async def _running(self) -> Process:
        async with self._starting:
            # -P keeps the current folder, which may hold anything, out of the import path.
            self._process = self._process or await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", worker.__name__, str(self._niceness)),
                stdin=PIPE,
                stdout=PIPE,
                limit=_BUFFER_BYTES,
                env=_KEEP_HEAP | dict(os.environ),
            )
            return self._process

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
