"""The command reference says what the registry and the locale files say."""

import pytest

from bot.commands.registry import COMMANDS
from tests.support.command_reference import NARROWER, PAGES, REMAKE, page


@pytest.mark.parametrize("lang", PAGES)
def test_the_reference_is_current(lang):
    assert PAGES[lang].read_text(encoding="utf-8") == page(lang), f"Remake it: {REMAKE}"


def test_only_real_and_open_commands_are_said_to_ask_for_more():
    names = [name for names in NARROWER.values() for name in names]
    assert {COMMANDS[name].authority for name in names} <= {"anyone", "answer"}
