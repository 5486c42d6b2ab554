"""The signals that stop the bot. SIGBREAK is Windows's Ctrl-Break."""

import signal

STOP_SIGNALS = tuple(one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGBREAK"))


def leave_stopping_to_parent() -> None:
    """The signals reach a whole process group, and the bot has work to finish as it stops."""
    for one in STOP_SIGNALS:
        signal.signal(one, signal.SIG_IGN)
