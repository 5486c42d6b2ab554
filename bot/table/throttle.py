"""Keeps one user's flood from taking the bot's time."""

from typing import Literal

from cachetools import LRUCache

from bot.host.config import Throttle

_USERS = 10_000


class Allowances:
    """A token bucket a user. A flood is warned once, since each warning costs a request too."""

    def __init__(self, throttle: Throttle | None) -> None:
        self._throttle = throttle or Throttle(per_minute=0)
        self._users: LRUCache[str, tuple[float, float, bool]] = LRUCache(_USERS)

    def left(self, user: str, now: float) -> float:
        burst, rate = self._throttle.burst, self._throttle.per_minute / 60
        left, then, _ = self._users.get(user, (burst, now, False))
        return min(burst, left + max(0, now - then) * rate)

    def spend(self, user: str, now: float) -> Literal["allow", "warn", "drop"]:
        if not self._throttle.per_minute:
            return "allow"
        left, warned = self.left(user, now), user in self._users and self._users[user][2]
        if left >= 1:
            self._users[user] = (left - 1, now, warned and left < min(2, self._throttle.burst))
            return "allow"
        self._users[user] = (left, now, True)
        return "drop" if warned else "warn"
