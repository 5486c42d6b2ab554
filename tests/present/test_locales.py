import ast
import string
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import assets
import bot.table.dispatch  # noqa: F401  (registers the commands)
from bot.commands.registry import COMMANDS
from bot.language.text import fold
from bot.words import LANGS, _flatten, words_for
from engine.refusal import Refusal

ROOT = Path(assets.ROOT).parent
SOURCES = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("bot/**/*.py")]


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def test_both_languages_hold_the_same_keys_and_placeholders():
    ja, en = (words_for(lang).entries for lang in LANGS)
    assert ja.keys() == en.keys()
    assert [key for key in ja if placeholders(ja[key]) != placeholders(en[key])] == []


@pytest.mark.parametrize("lang", LANGS)
def test_no_key_is_in_two_files(lang):
    files = (assets.ROOT / "locales" / lang).glob("*.toml")
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    counts = Counter(key for table in tables for key, _ in _flatten(table))
    assert [key for key, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("lang", LANGS)
def test_an_economy_s_own_term_replaces_a_real_one_and_needs_no_new_fact(lang):
    entries = words_for(lang).entries
    own = {key: key.split(".", 2)[2] for key in entries if key.startswith("under.")}
    assert own
    for key, replaced in own.items():
        assert placeholders(entries[key]) <= placeholders(entries[replaced]), key


def refusals_in_source():
    for file in SOURCES:
        source = file.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)) if "Refusal(" in source else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal":
                reason = node.args[1]
                options = (
                    [reason.body, reason.orelse] if isinstance(reason, ast.IfExp) else [reason]
                )
                for option in options:
                    if isinstance(option, ast.Constant):
                        yield option.value, {keyword.arg for keyword in node.keywords}


def test_every_refusal_is_worded_and_given_its_facts():
    entries, found = words_for("en").entries, list(refusals_in_source())
    assert len(found) > 100
    assert [reason for reason, _ in found if f"refusal.{reason}" not in entries] == []
    lacking = [
        reason
        for reason, facts in found
        if None not in facts and not placeholders(entries[f"refusal.{reason}"]) <= facts
    ]
    assert lacking == []


def test_command_names_are_unique_after_folding():
    owners = {}
    for command in COMMANDS.values():
        for name in (command.name, *(name for lang in LANGS for name in command.names(lang))):
            assert owners.setdefault(fold(name), command.name) == command.name, name


def test_a_name_with_braces_stays_as_typed():
    refusal = Refusal("not_understood", "name_taken", name="{prefix}{0.__class__}")
    assert "{prefix}{0.__class__}" in words_for("en").refusal(refusal)


@pytest.mark.parametrize(("seats", "ending"), [(0, "0 seats"), (1, "1 seat"), (11, "11 seats")])
def test_a_count_chooses_its_form(seats, ending):
    key = next(key for key in words_for("en").entries if key.endswith(".no_seat"))
    assert words_for("en")(key, name="Cart", seats=seats).endswith(ending)
    assert str(seats) in words_for("ja")(key, name="Cart", seats=seats)


@pytest.mark.parametrize("lang", LANGS)
def test_both_forms_of_an_entry_take_the_fact_that_chooses(lang):
    for key, entry in words_for(lang).entries.items():
        if hasattr(entry, "one"):
            assert entry.by in placeholders(entry), key
            assert placeholders(entry.one) <= placeholders(entry), key
