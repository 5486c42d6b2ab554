"""Logs on standard error, as text or as JSON lines. No token is ever written to them."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

_TOKEN = re.compile(r"(?<![\w-])[\w-]{23,}+\.[\w-]{6,7}\.[\w-]{27,}", re.ASCII)
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class Formatter(logging.Formatter):
    """Redacts the finished line, so that arguments and tracebacks are covered too."""

    def __init__(self, style: str, token: str) -> None:
        super().__init__()
        self._json = style == "json"
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
        facts = {key: str(value) for key, value in vars(record).items() if key not in _STANDARD}
        trace = {"traceback": self.formatException(record.exc_info)} if record.exc_info else {}
        if self._json:
            fields = head | {"message": record.getMessage()} | facts | trace
            return json.dumps({key: self._redact(value) for key, value in fields.items()})
        line = " ".join([*head.values(), record.getMessage(), *map("=".join, facts.items())])
        return self._redact("\n".join([line, *trace.values()]))

    def _redact(self, text: str) -> str:
        return _TOKEN.sub("***", text.replace(self._token, "***") if self._token else text)


def set_up_logs(level: str = "warning", style: str = "text", token: str = "") -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Formatter(style, token))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: logging.critical("Stopped by an error", exc_info=error)
    # At the debug level these write out all that users say and all that is stored.
    for chatty in ("aiosqlite", "discord", "PIL"):
        logging.getLogger(chatty).setLevel(max(logging.INFO, logging.getLogger().level))
