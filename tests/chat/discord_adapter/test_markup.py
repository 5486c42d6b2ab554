import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.discord.markup import code_block, escape, lines_of, pages_of

AWKWARD = st.text(st.sampled_from("\\*_~`|<>@#-+:/[]()1. aあ\n"), max_size=80)


def shown(markdown):
    """What Discord displays of text with no markup left in it."""
    return re.sub(r"\\([^0-9A-Za-z\s])", r"\1", markdown)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**a** _b_ ~~c~~ ||d|| `e`", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
        ("<@1> <@&2> <#3> <:x:4> <t:5> </y:6>", r"\<@1> \<@&2> \<#3> \<\:x:4> \<t:5> \</y:6>"),
        ("@everyone @here", "@\u200beveryone @\u200bhere"),
        ("[a](https://b.example)", r"[a]\(https\://b.example)"),
        ("# a\n-# b\n> c\n  - d\n12. e", "\\# a\n\\-# b\n\\> c\n  \\- d\n12\\. e"),
        (":smile:", r"\:smile:"),
        ("a\\", "a\\\\"),
    ],
)
def test_markup_becomes_text(text, expected):
    assert escape(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "AP不足：歩行1＋近接2＝3、残り2",
        "2D6+1 > 7[3,4]+1 > 8",
        "Alice (HP 20/30): walk E3, 1.5 AP - done #1",
        "-3 HP",
    ],
)
def test_a_usual_reply_is_left_as_it_is(text):
    assert escape(text) == text


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_any_text_shows_as_written(text):
    escaped = escape(text)
    assert shown(escaped) == text
    assert not re.search(r"[*_~`|]|<\S|\]\(", re.sub(r"\\.", " ", escaped))
    assert len(escaped) <= 2 * len(text)


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_pages_fit_and_lose_nothing(text):
    pages = pages_of(lines_of(text, 20), 20)
    assert all(len(page) <= 20 and page.strip() for page in pages)
    assert "".join("".join(map(shown, pages)).split()) == "".join(text.split())


def test_a_name_cannot_end_a_code_block():
    assert code_block("a ``` @everyone").count("`") == 6
