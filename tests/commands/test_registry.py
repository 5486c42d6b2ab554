import inspect
from pathlib import Path

from bot.commands import everything


def test_every_module_of_commands_is_listed():
    files = Path(everything.__file__).parent.glob("*/*.py")
    with_commands = {file for file in files if "\n@command(" in file.read_text(encoding="utf-8")}
    listed = {Path(each.__file__) for _, each in inspect.getmembers(everything, inspect.ismodule)}
    assert with_commands and with_commands <= listed
