import json
import logging

import pytest

from bot.host.logs import Formatter

SHAPED = f"{'M' * 26}.{'G' * 6}.{'x' * 38}"


def formatted(style):
    try:
        raise ValueError(f"Bot hunter2 and {SHAPED}")
    except ValueError as error:
        failure = (ValueError, error, error.__traceback__)
    fields = {"name": "bot", "levelname": "ERROR", "msg": "login %s", "args": ("hunter2",)}
    record = logging.makeLogRecord(fields | {"exc_info": failure, "channel": "42"})
    return Formatter(style, "hunter2").format(record)


@pytest.mark.parametrize("style", ["text", "json"])
def test_no_token_is_logged_even_in_a_traceback(style):
    assert "ValueError: Bot *** and ***" in formatted(style)
    assert "hunter2" not in formatted(style)


def test_a_json_record_is_one_line_with_its_facts():
    (line,) = formatted("json").splitlines()
    record = json.loads(line)
    assert (record["level"], record["message"], record["channel"]) == ("error", "login ***", "42")
    assert record["traceback"].startswith("Traceback")
