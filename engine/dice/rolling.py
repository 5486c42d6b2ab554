"""Where the faces of dice come from."""

import copy
import random
from collections import deque
from collections.abc import Callable, Iterable

from engine.refusal import Refusal


class Dice:
    """Gives the `faces` that the table rolled itself first, then random ones.

    With no seed, they come from the operating system.
    """

    def __init__(self, seed: int | str | None = None, faces: Iterable[int] = ()) -> None:
        self._open = random.SystemRandom() if seed is None else random.Random(seed)
        self._secret = self._open if seed is None else random.Random(f"secret {seed}")
        self._faces = deque(faces)
        self.rolled = self.rolled_openly = 0

    def with_faces(self, faces: Iterable[int]) -> "Dice":
        """Dice for one message: its own faces and count, over the same random streams."""
        dice = copy.copy(self)
        dice._faces, dice.rolled, dice.rolled_openly = deque(faces), 0, 0
        return dice

    def bookmark(self) -> Callable[[], None]:
        """Gives a way to put a seeded game's streams back to where they are now."""
        if self._open is self._secret:
            return lambda: None
        states = [(stream, stream.getstate()) for stream in (self._open, self._secret)]

        def rewind() -> None:
            for stream, state in states:
                stream.setstate(state)

        return rewind

    def roll_digit(self, *, secret: bool = False) -> int:
        """A d10 read as 0 to 9. The table may give its tenth face as 10 or, as printed, as 0."""
        if self._faces and self._faces[0] == 0:
            self._faces[0] = 10
        return self.roll(10, secret=secret) % 10

    def roll(self, sides: int, *, secret: bool = False) -> int:
        """A hidden unit's dice are `secret`: they leave a seeded game's open dice as they were."""
        self.rolled += 1
        self.rolled_openly += not secret
        if not self._faces:
            return (self._secret if secret else self._open).randint(1, sides)
        face = self._faces.popleft()
        if not 1 <= face <= sides:
            raise Refusal("not_understood", "face_off_die", face=face, sides=sides)
        return face
