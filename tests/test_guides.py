"""The guides' `chat` blocks are played, in order, as they are written."""

import re
from pathlib import Path

import pytest

from tests.support.table import Chat

DOCS = Path(__file__).parent.parent / "docs"
GUIDES = sorted(DOCS.glob("*-guide*.md"))
PAGES = sorted([*DOCS.glob("*.md"), *DOCS.parent.glob("README*.md")])


def rolls_for(line):
    """The guides' fights go in the order of the units, and every attack in them hits."""
    if re.fullmatch("!(start|開始)", line):
        return range(90, 0, -5)
    return [1] if re.search("attack|shoot|攻撃|射撃", line) else []


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
async def test_every_line_of_a_guide_is_carried_out(guide):
    blocks = re.findall(r"```chat\n(.*?)```", guide.read_text(encoding="utf-8"), re.DOTALL)
    # An indented line goes on with the message above it.
    messages = (text for block in blocks for text in re.split(r"\n(?! )", block.strip()))
    lines = [re.sub(r"\n +", "\n", text).split("> ", 1) for text in messages]
    assert len(lines) > 20
    async with Chat(lang="ja" if guide.name.endswith(".ja.md") else "en") as chat:
        for user, line in lines:
            heard = await chat.say(line, user, rolls=rolls_for(line))
            assert heard.status in ("ok", "asked") and heard.reply.posts, (line, heard)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
