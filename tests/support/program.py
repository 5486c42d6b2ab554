"""The `gunbai` program, in this process or as a process of its own."""

import json
import logging
import signal
import sys
from unittest import mock

from click.testing import CliRunner

from bot.cli import main

COMMAND = [sys.executable, "-c", "from bot.cli import main; main()"]


def gunbai(*arguments, input=None, **environment):
    """Gives click's result, and puts back the handlers that the program replaces."""
    environment = {"LC_ALL": "C", "DISCORD_TOKEN": None} | environment
    interrupt = signal.getsignal(signal.SIGINT)
    with (
        mock.patch.multiple(logging.root, handlers=[], level=logging.root.level),
        mock.patch("sys.excepthook"),
    ):
        try:
            return CliRunner().invoke(
                main, list(map(str, arguments)), input, environment, catch_exceptions=False
            )
        finally:
            logging.captureWarnings(False)
            signal.signal(signal.SIGINT, interrupt)


def json_line(message):
    """Bytes stand as they are. Text is the GM's message."""
    if isinstance(message, bytes):
        return message + b"\n"
    fields = {"text": message} if isinstance(message, str) else message
    return json.dumps({"user": "gm", "channel": "main"} | fields, default=str).encode() + b"\n"


def play_json(messages, *options):
    lines = b"".join(map(json_line, messages))
    result = gunbai("play", "--json", "--seed", 1, "--lang", "en", *options, input=lines)
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]
