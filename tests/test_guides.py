"""The guides' `chat` blocks are played, in order, as they are written."""

import re
from pathlib import Path

import pytest

from tests.support.table import Chat

DOCS = Path(__file__).parent.parent / "docs"
GUIDES = sorted(DOCS.glob("*-guide*.md"))
PAGES = sorted([*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")])


def rolls_for(line):
    """The guides' fights go in the order of the units, and every attack in them hits."""
    if re.fullmatch("!(start|開始)", line):
        return range(20, 0, -1)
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


@pytest.mark.parametrize(("name", "lang"), [("README.md", "en"), ("README.ja.md", "ja")])
async def test_the_readme_opens_with_a_true_exchange(name, lang):
    page = (DOCS.parent / name).read_text(encoding="utf-8")
    lines = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1].splitlines()
    player = lines[0].split()[0]
    async with Chat(lang=lang) as chat:
        await chat.say("!demo")
        await chat.say("!claim Alice", player)
        await chat.say("!start", rolls=[90, 20, 50, 70])
        for speaker, text in (re.split(" +", line, maxsplit=1) for line in lines):
            if speaker == player:
                heard = await chat.say(text, player, rolls=[42, 88, 4, 5])
            else:
                assert text in heard.text.splitlines()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), (path, anchor)


def test_the_readmes_list_every_page():
    pages = {f"docs/{page.name}" for page in DOCS.glob("*.md")}
    english, japanese = (
        set(re.findall(r"docs/[\w.-]+\.md", (DOCS.parent / name).read_text(encoding="utf-8")))
        for name in ("README.md", "README.ja.md")
    )
    assert english == pages
    assert japanese == {page for page in pages if page.replace(".md", ".ja.md") not in pages}
