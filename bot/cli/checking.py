"""Tells a config, a ruleset and a scenario apart, and finds what is wrong with each."""

from pathlib import Path

from bot.formats.documents import read_toml
from bot.formats.problems import each_of
from bot.formats.rulesets import load_ruleset
from bot.formats.scenario import scenario_problems
from bot.formats.text import fold
from bot.host.config import Config, load_config
from bot.host.files import read_file
from engine.refusal import Refusal

_CONFIG_KEYS = {fold(key) for key in Config.__struct_fields__}
_SCENARIO_KEYS = {"title", "ruleset", "rules", "map", "units"}


def problems_in(path: Path) -> list[Refusal]:
    try:
        data = read_file(path)
        keys = _keys(data)
        named = "config" in path.name.lower()
        if "extends" in keys:
            load_ruleset(data)
        elif not keys & _SCENARIO_KEYS and (named or keys & _CONFIG_KEYS or _holds_token(data)):
            load_config(path)
        else:
            return scenario_problems(data)
    except Refusal as refusal:
        return each_of(refusal)
    return []


def _keys(data: bytes) -> set[str]:
    """None of a file that is not TOML: its own reader says why."""
    try:
        return {fold(key) for key in read_toml(data)}
    except Refusal:
        return set()


def _holds_token(data: bytes) -> bool:
    """Even a broken config is read as one, because a scenario's errors quote their lines."""
    return any(line.lstrip(b"\xef\xbb\xbf \t").startswith(b"token") for line in data.splitlines())
