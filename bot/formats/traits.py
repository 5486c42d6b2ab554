"""The shipped traits, read here because the engine opens no file."""

import tomllib
from functools import cache

import msgspec

import assets
from engine.ai.playbook import Playbook


@cache
def playbook() -> Playbook:
    text = (assets.ROOT / "traits.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), Playbook)
